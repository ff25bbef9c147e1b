package recordings

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnAgentsDraftsAreBounded(t *testing.T) {
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir, func() {})
	must(t, err)
	defer db.Close()
	f := &Files{Dir: dir, Store: db.Reader}
	must(t, f.makeRoom(Draft))
	add := func(n int, kind, madeBy string, size int64) {
		must(t, db.Write(func(tx *store.Tx) (err error) {
			for i := range n {
				r := store.Recording{Kind: Draft, File: fmt.Sprint(kind, madeBy, size, i), MadeBy: madeBy}
				err = errors.Join(err, os.WriteFile(f.Path(r), nil, 0o600), os.Truncate(f.Path(r), size)) // it takes no room
				r.Kind = kind
				tx.AddRecording(r)
			}
			return err
		}))
	}
	want := func(size int64, admitted bool) {
		t.Helper()
		if err := f.AdmitDraft(size); admitted && err != nil || !admitted && !code.Is(err, code.TooMany) {
			t.Errorf("a draft of %d bytes got %v", size, err)
		}
	}
	add(3, Draft, "dad", 1<<30)
	add(3, Draft, "dad (face desk)", 1<<30)
	add(3, Clip, "pippa", 1<<30)
	add(1, Draft, "pippa (conversation 1)", 1<<30)
	add(98, Draft, "daddy's helper", 0)
	want(1<<30, true)
	want(1<<30+1, false)
	add(1, Draft, "pippa", 0)
	want(1, false)
}

func TestAnAgentLeavesTheRecordingItsRoom(t *testing.T) {
	const mb, floor = 1 << 20, 1024
	f := &Files{SpaceFloor: floor * mb}
	for left, keptMB := range map[time.Duration]uint64{-time.Second: 256, 10 * time.Minute: 256 + 600, 8 * time.Hour: 256 + 3600} {
		free := (floor + keptMB + 40) * mb
		f.free = func(string) (uint64, error) { return free, nil }
		if err := f.SpareRecording("draft.mp4", 40*mb, mb, left); err != nil {
			t.Errorf("with %v to go: %v", left, err)
		}
		free--
		if err := f.SpareRecording("draft.mp4", 40*mb, mb, left); !code.Is(err, code.NoSpace) {
			t.Errorf("with %v to go and a byte too few: %v", left, err)
		}
	}
}
