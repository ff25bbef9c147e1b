package wiring

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
)

func TestStoredWiringOpensWhole(t *testing.T) {
	const stored = `{"on_air":{"source":"obs","url":"u","secret":"s"},"stop_switch":{"source":"home_assistant","entity":"e"},"alerts":{"url":"a","format":"text"},
		"eyes":[{"name":"1","input":"2","format":"3","park_url":"4","size":"5","rate":"6","pixel_format":"7","sound":"8","sound_format":"9"}]}`
	want := Plan{
		OnAir: signals.Config{Source: "obs", URL: "u", Secret: "s"}, StopSwitch: signals.Config{Source: "home_assistant", Entity: "e"}, Alerts: alerts.Config{URL: "a", Format: "text"},
		Eyes: []eyes.Source{{Name: "1", Input: "2", Format: "3", ParkURL: "4", Size: "5", Rate: "6", PixelFormat: "7", Sound: "8", SoundFormat: "9"}},
	}
	var got Plan
	if err := json.Unmarshal([]byte(stored), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestADiscordAddressThatWasStoredAsTextIsMended(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var w Wiring
	err = db.Write(func(tx *store.Tx) error {
		tx.PutFact(fact, `{"alerts":{"url":"https://discord.com/api/v10/webhooks/1/x","format":"text"}}`)
		return nil
	})
	if err = errors.Join(err, w.load(db)); err != nil || w.inForce().Alerts.Format != alerts.Discord {
		t.Errorf("got %v (%v)", w.inForce().Alerts, err)
	}
}

func TestOnlyAnAddressesHostIsShown(t *testing.T) {
	for address, want := range map[string]string{
		"": "", "127.0.0.1:4455": "127.0.0.1:4455", "http://home.example:8123/": "http://home.example:8123",
		"https://a.example/secret": "https://a.example/…", "https://a.example?secret": "https://a.example/…", "https://a.example#secret": "https://a.example/…",
		"https://me:secret@a.example": "https://a.example/…", "http://me:12/34@a.example": "http://…", "http://me:se/cret@a.example": "http://…",
	} {
		if got := shorten(address); got != want {
			t.Errorf("%q is shown as %q, want %q", address, got, want)
		}
	}
}
