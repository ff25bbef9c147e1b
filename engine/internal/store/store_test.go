package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored makes a store that holds one fact, and returns its file.
func stored(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "자료 100%? #1")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	db := must(Open(t.Context(), dir, func() {}))
	if err := errors.Join(db.Write(func(tx *Tx) error { tx.PutFact("kept", "yes"); return nil }), db.Close()); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, File)
}

// upgrade opens the file as an Oriel with one more migration would.
func upgrade(t *testing.T, path, statements string) error {
	t.Helper()
	later := fstest.MapFS{"migrations/00099_later.sql": {Data: []byte("-- +goose Up\n" + statements)}}
	for _, name := range must(fs.Glob(migrations, "migrations/*")) {
		later[name] = &fstest.MapFile{Data: must(migrations.ReadFile(name))}
	}
	reads, writes := connect(path, readPragmas), connect(path, writePragmas)
	return errors.Join(migrate(t.Context(), path, reads, writes, later), reads.Close(), writes.Close())
}

func facts(t *testing.T, path string) (all string) {
	t.Helper()
	db := connect(path, readPragmas)
	if err := errors.Join(db.Get(&all, `SELECT group_concat(key || '=' || value) FROM facts`), db.Close()); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestAnOlderFormatIsBackedUpThenMigrated(t *testing.T) {
	path := stored(t)
	if err := upgrade(t, path, `UPDATE facts SET value = 'migrated';`); err != nil {
		t.Fatal(err)
	}
	backups := must(fs.Glob(os.DirFS(filepath.Dir(path)), File+".format*"))
	if len(backups) != 1 {
		t.Fatalf("the backups are %q", backups)
	}
	backup := filepath.Join(filepath.Dir(path), backups[0])
	if before, after := facts(t, backup), facts(t, path); before != "kept=yes" || after != "kept=migrated" {
		t.Errorf("the backup holds %s and the store %s", before, after)
	}
	if mode := must(os.Stat(backup)).Mode(); mode != 0o600 {
		t.Errorf("the backup's mode is %v", mode)
	}
}

func TestAMigrationThatFailsChangesNothing(t *testing.T) {
	path := stored(t)
	if err := upgrade(t, path, "DELETE FROM facts;\nSELECT * FROM nowhere;"); err == nil {
		t.Fatal("the migration passed")
	}
	if copies := must(fs.Glob(os.DirFS(filepath.Dir(path)), File+".format*")); len(copies) > 0 {
		t.Errorf("it left %q", copies)
	}
	db := must(Open(t.Context(), filepath.Dir(path), func() {}))
	defer db.Close()
	if kept := must(db.Fact("kept")); kept != "yes" {
		t.Errorf("the fact is now %q", kept)
	}
}

func TestWhatCannotBeReadIsRefusedUntouched(t *testing.T) {
	for want, spoil := range map[string]func(path string) error{
		"newer Oriel":    func(path string) error { return upgrade(t, path, `CREATE TABLE later (x);`) },
		"not a database": func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("notes\n"), 999), 0o600) },
	} {
		path := stored(t)
		if err := spoil(path); err != nil {
			t.Fatal(err)
		}
		before := must(os.ReadFile(path))
		if _, err := Open(t.Context(), filepath.Dir(path), func() {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestVerifyFindsDamage(t *testing.T) {
	path := stored(t)
	if err := Verify(t.Context(), filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	damaged := must(os.ReadFile(path))
	clear(damaged[len(damaged)/2:])
	if err := os.WriteFile(path, damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	if Verify(t.Context(), filepath.Dir(path)) == nil {
		t.Error("a file that is half zeros passed")
	}
}
