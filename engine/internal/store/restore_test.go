package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func leftovers(dir string) []string { return must(filepath.Glob(filepath.Join(dir, ".oriel-*"))) }

func TestARestoreKilledAtAnyPointLeavesTheOldDataOrTheRestored(t *testing.T) {
	_, path, backup, _ := lived(t)
	dir := crashed(t, filepath.Dir(path)) // its last row is only in the write-ahead log
	var killed []string
	must(restore(t.Context(), dir, backup, func(from, to string) error {
		killed = append(killed, crashed(t, dir), crashed(t, dir))
		return os.Rename(from, to)
	}))
	old, restored := []string{"first", "second"}, []string{"first", "restored"}
	for i, left := range append(killed, dir) {
		want := restored
		if i%2 == 1 { // he restores again, in place of starting
			must(Restore(t.Context(), left, backup))
		} else if i == 0 {
			want = old
		}
		if got := told(t, open(t, left)); !slices.Equal(got, want) || len(leftovers(left)) > 0 {
			t.Errorf("killed before rename %d, the rows are %q, beside %q", i/2+1, got, leftovers(left))
		}
		if i == 0 {
			continue
		}
		if got := told(t, open(t, must(filepath.Glob(filepath.Join(left, "replaced-*")))[0])); !slices.Equal(got, old) {
			t.Errorf("killed before rename %d, what was set aside has %q", i/2+1, got)
		}
	}
}

func TestOnlyAbandonedScratchFoldersAreSwept(t *testing.T) {
	_, path, _, _ := lived(t)
	dir := t.TempDir()
	his := filepath.Join(dir, ".oriel-backup-mine")
	check(t, inScratch(dir, "backup", func(live string) error {
		check(t, os.MkdirAll(filepath.Join(dir, ".oriel-backup-123", File), 0o700), os.Mkdir(his, 0o700))
		check(t, Backup(t.Context(), filepath.Dir(path), filepath.Join(dir, "next.db")))
		if got := leftovers(dir); !slices.Equal(got, []string{live, his}) {
			t.Errorf("there are %q", got)
		}
		return nil
	}))
}
