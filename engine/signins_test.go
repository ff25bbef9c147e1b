package engine

import (
	"fmt"
	"testing"
	"time"

	"oriel/engine/kind"
)

func (h *house) signInAs(token string) {
	must(h.SignIns().Commit(token, []byte("dad"), time.Now().Add(time.Hour)))
}

func (h *house) wantSignedIn(token string, want bool) {
	h.t.Helper()
	if _, found, err := h.SignIns().Find(token); found != want || err != nil {
		h.t.Fatalf("%s is signed in: %t (%v)", token, found, err)
	}
}

func TestASignOutHoldsWithTheStoreDown(t *testing.T) {
	for leaving, otherStays := range map[int]bool{1: true, 6: true, 7: false} {
		inHouse(t, func(h *house) {
			h.signInAs("other")
			for i := range leaving {
				h.signInAs(fmt.Sprint(i))
			}
			h.breakTable("DELETE ON sign_ins")
			for i := range leaving {
				h.SignIns().SignOut(fmt.Sprint(i))
				h.SignIns().SignOut("made up")
			}
			want := func(otherStays bool) {
				h.t.Helper()
				for i := range leaving {
					h.wantSignedIn(fmt.Sprint(i), false)
				}
				h.wantSignedIn("other", otherStays)
			}
			want(true)
			for range 2 {
				_ = h.Close() // it fails, since the store is down
				h.boot()
				want(otherStays)
			}
			h.signInAs("new")
			h.mend()
			h.restart()
			want(otherStays)
			h.wantSignedIn("new", true)
		})
	}
}

func TestASignInWithTheStoreDownOpensNothingAndIsLoggedLater(t *testing.T) {
	inHouse(t, func(h *house) {
		h.breakTable("INSERT ON activity")
		h.signInAs("stays")
		h.signInAs("leaves")
		h.SignIns().SignOut("leaves")
		h.wantSignedIn("stays", true)
		h.wantSignedIn("leaves", false)
		h.want("store_failed", h.solo(5))
		h.mend()
		h.wantSignedIn("stays", true)
		h.wantSignedIn("leaves", false)
		if rows := h.rows(kind.SignIn); len(rows) != 3 {
			t.Errorf("the log says %+v", rows)
		}
		h.did(h.SetPIN(Dad(), "another one"))
		h.wantSignedIn("stays", false)
	})
}

func TestAStaleSaveOfAGuardReplacesNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.did(h.SetSetting(h.pippa, "blocked_buttons", "ps, create, cross"))
		h.want("setting_changed", answer(h.ReplaceSetting(Dad(), "blocked_buttons", "ps, create, l3", "create, ps")))
		h.did(h.ReplaceSetting(Dad(), "blocked_buttons", "ps, create, l3", "PS Cross create"))
	})
}
