package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// lived returns an open store with two rows, and a backup and a plain copy that each have only the first.
func lived(t *testing.T) (db *DB, path, backup, copied string) {
	t.Helper()
	dir, elsewhere := t.TempDir(), t.TempDir()
	db, path, backup, copied = open(t, dir), filepath.Join(dir, File), filepath.Join(elsewhere, "backup"), filepath.Join(elsewhere, "copy")
	check(t, write(db, say("first")), Backup(t.Context(), dir, backup), db.Close(), copyFile(path, copied))
	db = open(t, dir)
	check(t, write(db, func(tx *Tx) { tx.PutFact("between", "yes") }), db.Close())
	db = open(t, dir)
	check(t, write(db, say("second")))
	return db, path, backup, copied
}

func overwrite(path, with string) error { return os.WriteFile(path, must(os.ReadFile(with)), 0o600) }

func TestAStartRefusesSpoiledFilesAndRestoreMendsThem(t *testing.T) {
	_, path, backup, copied := lived(t)
	for _, c := range []struct {
		want  string
		spoil func(path string) error
	}{
		{"is empty", func(path string) error { return os.Truncate(path, 0) }},
		{"is missing", os.Remove},
		{"of another database", func(path string) error { return overwrite(path, backup) }},
		{"of another database", func(path string) error { return overwrite(path, copied) }},
		{"cannot be used", func(path string) error {
			b := must(os.ReadFile(path))
			clear(b[len(b)/2:])
			return errors.Join(os.WriteFile(path, b, 0o600), os.Remove(path+walSuffix))
		}},
	} {
		dir := crashed(t, filepath.Dir(path))
		check(t, c.spoil(filepath.Join(dir, File)))
		content := func(dir string) []byte {
			db, _ := os.ReadFile(filepath.Join(dir, File))
			wal, _ := os.ReadFile(filepath.Join(dir, File+walSuffix))
			return append(db, wal...)
		}
		before := content(dir)
		if _, err := Open(t.Context(), dir, func() {}); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "oriel restore") {
			t.Fatalf("got %v, want %q and the remedy", err, c.want)
		}
		_ = Verify(t.Context(), dir) // nor may the doctor do harm
		if kept := must(Restore(t.Context(), dir, backup)); !bytes.Equal(before, content(kept)) {
			t.Errorf("%s: the files were changed", c.want)
		}
		if got := told(t, open(t, dir)); !slices.Equal(got, []string{"first", "restored"}) {
			t.Errorf("%s: the restored rows are %q", c.want, got)
		}
	}
}

func TestWhatACrashLeavesOpensAtEveryStageOfTheLog(t *testing.T) {
	db, path, _, _ := lived(t)
	for i := range 9 {
		if i%3 == 0 {
			db.writes.MustExec(`PRAGMA wal_checkpoint`)
		} else {
			check(t, write(db, say("more")))
		}
		if got, want := told(t, open(t, crashed(t, filepath.Dir(path)))), told(t, db); !slices.Equal(got, want) {
			t.Fatalf("step %d left %q, want %q", i, got, want)
		}
	}
}

func TestNothingIsSavedToAFileThatIsGone(t *testing.T) {
	for name, spoil := range map[string]func(path, backup string) error{
		"deleted":     func(path, _ string) error { return os.Remove(path) },
		"log deleted": func(path, _ string) error { return os.Remove(path + walSuffix) },
		"replaced":    func(path, backup string) error { return os.Rename(backup, path) },
	} {
		db, path, backup, _ := lived(t)
		check(t, spoil(path, backup))
		err := write(db, say("lost"))
		rescued := must(filepath.Glob(path + ".rescued-*"))
		if err == nil || len(rescued) != 1 || !strings.Contains(err.Error(), rescued[0]) {
			t.Fatalf("%s: the write gave %v, and the copies are %q", name, err, rescued)
		}
		check(t, db.Close())
		must(Restore(t.Context(), filepath.Dir(path), rescued[0]))
		if got := told(t, open(t, filepath.Dir(path))); !slices.Equal(got, []string{"first", "second", "restored"}) {
			t.Errorf("%s: the rescued rows are %q", name, got)
		}
	}
}

func TestAFileCopiedOverTheOpenOneIsLeftAlone(t *testing.T) {
	for i := range 2 {
		db, path, backup, copied := lived(t)
		with := []string{backup, copied}[i]
		check(t, overwrite(path, with))
		if err := write(db, say("lost")); err == nil || !strings.Contains(err.Error(), "overwritten") {
			t.Errorf("the write gave %v", err)
		}
		check(t, db.Close())
		if !bytes.Equal(must(os.ReadFile(path)), must(os.ReadFile(with))) {
			t.Errorf("the %s was changed", filepath.Base(with))
		}
	}
}

func TestDamageInALargeDatabaseEndsWritingSoonAfterTheStart(t *testing.T) {
	db, path, _, _ := lived(t)
	db.writes.MustExec(`INSERT INTO sign_ins VALUES ('', zeroblob(?), 0)`, checkedAtStart)
	check(t, db.Close())
	f := must(os.OpenFile(path, os.O_WRONLY, 0))
	must(f.WriteAt(make([]byte, 8192), checkedAtStart/2))
	check(t, f.Close())
	db = open(t, filepath.Dir(path))
	eventually(t, "a warning", func() bool { return db.Trouble() != nil })
	if err := write(db, say("lost")); err == nil || !strings.Contains(err.Error(), "damaged") || !strings.Contains(err.Error(), "oriel restore") {
		t.Errorf("the write gave %v", err)
	}
}

func TestRestoreTakesOnlyASoundDatabaseOfOriels(t *testing.T) {
	db, path, backup, _ := lived(t)
	dir, files := filepath.Dir(path), t.TempDir()
	withLog := filepath.Join(crashed(t, dir), File)
	sound := must(os.ReadFile(backup))
	check(t, db.Close())
	for name, content := range map[string][]byte{"empty": nil, "text": []byte("notes"), "cut": sound[:len(sound)/2], "foreign": nil, "newer": sound} {
		check(t, os.WriteFile(filepath.Join(files, name), content, 0o600))
	}
	for name, statement := range map[string]string{"foreign": `CREATE TABLE t (x)`, "newer": `UPDATE goose_db_version SET version_id = 999`} {
		other := connect(filepath.Join(files, name), writePragmas)
		other.MustExec(statement)
		check(t, other.Close())
	}
	before := must(os.ReadFile(path))
	for _, name := range []string{"empty", "text", "cut", "foreign", "newer", "missing", "."} {
		if _, err := Restore(t.Context(), dir, filepath.Join(files, name)); err == nil || !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Fatalf("%s was restored (%v)", name, err)
		}
	}
	must(Restore(t.Context(), dir, withLog))
	if got := told(t, open(t, dir)); !slices.Equal(got, []string{"first", "second", "restored"}) {
		t.Errorf("a database with its log gave %q", got)
	}
}
