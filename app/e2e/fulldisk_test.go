package e2e

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"oriel/app/internal/rig"
	"oriel/hands/need"
)

func TestOnAFullDiskTheOwnerSignsInAndDeletesARecording(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	o := rig.New(t, rig.Options{Dir: disk.dir, Under: disk.enter()})
	disk.copyIn("oriel.toml")
	o.Serve()
	o.Shutdown()
	blank, err := os.ReadFile(disk.path("oriel.db"))
	if err := errors.Join(err, os.WriteFile(filepath.Join(disk.dir, "oriel.db"), blank, 0o600)); err != nil {
		t.Fatal(err)
	}
	// The first was cut by a crash, so the store is also owed its end.
	db := openStoreFile(t, disk.dir)
	_, err = db.Exec(`INSERT INTO recordings (kind, eye, file, made_by, words, started_at, ended_at, end_reason, seconds)
		VALUES ('watch', 'desk', '1.mp4', 'dad', '', 1, 0, '', 0), ('watch', 'desk', '2.mp4', 'dad', '', 1, 2, 'closed', 1), ('watch', 'desk', '3.mp4', 'dad', '', 1, 2, 'closed', 1)`)
	if err := errors.Join(err, db.Close(), os.Mkdir(disk.path("recordings"), 0o700)); err != nil {
		t.Fatal(err)
	}
	disk.copyIn("oriel.db")
	for _, name := range []string{"1.mp4", "2.mp4", "3.mp4"} {
		if err := os.WriteFile(disk.path("recordings/"+name), make([]byte, 1<<20), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fill := func() {
		f, _ := os.CreateTemp(disk.path(""), "filler") // without it the write fails otherwise
		defer f.Close()
		if _, err := f.Write(make([]byte, 8<<20)); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
	}
	for i, id := range []string{"1", "2", "3"} {
		fill()
		switch i {
		case 0: // it filled while Oriel was shut down
			o.Serve()
			fill()
		case 2:
			o.Kill()
			o.Serve()
		}
		o.Press("/signout")
		if got := o.Post("/signin", "pin", "not the PIN"); got.OK() || o.Post("/recordings/"+id+"/delete").Status != http.StatusUnauthorized {
			t.Fatalf("a wrong PIN got %d", got.Status)
		}
		o.Press("/signin", "pin", rig.PIN)
		if o.Post("/settings/word_minutes", "value", "20").OK() {
			t.Fatal("the disk is not full")
		}
		if !strings.Contains(o.Get("/eyes").Body, "/recordings/"+id+"/delete") {
			t.Fatalf("recording %s has no Delete", id)
		}
		o.Press("/recordings/" + id + "/delete")
		if _, err := os.Stat(disk.path(filepath.Join("recordings", id+".mp4"))); !errors.Is(err, os.ErrNotExist) {
			t.Fatalf("its file stays: %v", err)
		}
		need.Eventually(t, "the record catches up", func() bool { return strings.Count(o.Get("/activity.csv").Body, "Signed in.") == i+1 })
	}
	fill()
	need.Eventually(t, "guesses are slowed", func() bool { return o.PostSignedOut("/signin", "pin", "guess").Status == http.StatusTooManyRequests })
}

func TestAnUpgradeOnAFullDiskSaysWhyAndLosesNothing(t *testing.T) {
	t.Parallel()
	disk := newSmallDisk(t)
	o := rig.New(t, rig.Options{Dir: disk.dir, Under: disk.enter()})
	disk.copyIn("oriel.toml")
	released, err := os.ReadFile("testdata/format8.db")
	if err := errors.Join(err, os.WriteFile(disk.path("oriel.db"), released, 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(disk.path("filler"), make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	said, status := o.Run("", "serve", "--listen", strings.TrimPrefix(o.Page, "http://"), "--door", strings.TrimPrefix(o.Door, "http://"))
	if left, _ := os.ReadFile(disk.path("oriel.db")); status == 0 || !strings.Contains(said, "make room") || !bytes.Equal(left, released) {
		t.Errorf("it ended with %d, left %d bytes and said: %s", status, len(left), said)
	}
}
