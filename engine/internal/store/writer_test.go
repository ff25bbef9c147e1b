package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func open(t testing.TB, dir string) *DB {
	t.Helper()
	db, err := Open(t.Context(), dir, func() {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = db.Close() // a test that minds has closed it itself
	})
	return db
}

func say(detail string) func(*Tx) {
	return func(tx *Tx) {
		tx.AddActivity(Activity{At: Now(), Actor: "dad", Who: "dad", Kind: "word", Detail: detail})
	}
}

func write(db *DB, change func(*Tx)) error {
	return db.Write(func(tx *Tx) error { change(tx); return nil })
}

// told lists each row's code, or its detail where it has none, oldest first.
func told(t *testing.T, db *DB) (all []string) {
	t.Helper()
	rows, _, err := db.ActivityPage(Filter{}, 0, 1000)
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range slices.Backward(rows) {
		if row.Code != "" {
			row.Detail = row.Code
		}
		all = append(all, row.Detail)
	}
	return all
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

// crashed copies a folder as it is, which is what a SIGKILL would leave.
func crashed(t *testing.T, dir string) string {
	t.Helper()
	left := t.TempDir()
	if err := os.CopyFS(left, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return left
}

func TestABadQueuedWriteFailsAlone(t *testing.T) {
	for name, bad := range map[string]func(*Tx){
		"a broken link":  func(tx *Tx) { tx.AddInput(999, 999) },
		"a wrong type":   func(tx *Tx) { tx.exec(`INSERT INTO polls VALUES ('', '', 'many', 0)`) },
		"its own reason": func(tx *Tx) { tx.Fail(errors.New("no")) },
	} {
		db := open(t, t.TempDir())
		db.turn <- struct{}{} // so that they share a transaction
		db.Queue(say("before"))
		db.QueueFacts(map[string]string{"manual": "on"}, func(tx *Tx) {
			say("half")(tx)
			tx.OnCommit(func() { t.Errorf("%s counted as committed", name) })
			bad(tx)
		})
		db.Queue(say("after"))
		<-db.turn
		if err := write(db, say("later")); err != nil || db.Trouble() != nil {
			t.Fatalf("after %s the store fails: %v", name, err)
		}
		if got := told(t, db); !slices.Equal(got, []string{"before", "write_lost", "after", "later"}) || must(db.Fact("manual")) != "on" {
			t.Errorf("after %s the rows are %q, or its fact is lost", name, got)
		}
	}
}

func TestSavedFactsOutliveACrashWithTheDatabaseLocked(t *testing.T) {
	dir := t.TempDir()
	db, other := open(t, dir), connect(filepath.Join(dir, File), writePragmas)
	defer other.Close()
	lock := other.MustBegin()
	want := map[string]string{"manual": "on", "on_air": "off"}
	db.QueueFacts(map[string]string{"on_air": "on"}, say("on air"))
	db.QueueFacts(maps.Clone(want), say("stop"))
	if err := db.SaveFacts(); err != nil {
		t.Fatal(err)
	}
	next := open(t, crashed(t, dir))
	for key, value := range want {
		if got := must(next.Facts())[key]; got != value {
			t.Errorf("after the crash %s is %q", key, got)
		}
	}
	<-next.Flushed()
	if got := told(t, next); !slices.Equal(got, []string{"kept_over_restart", "kept_over_restart"}) {
		t.Errorf("the rows are %q", got)
	}

	if err := errors.Join(lock.Rollback(), write(db, func(tx *Tx) { tx.PutFact("manual", "off") })); err != nil {
		t.Fatal(err)
	}
	if next := open(t, crashed(t, dir)); must(next.Facts())["manual"] != "off" || !slices.Equal(told(t, next), []string{"on air", "stop"}) {
		t.Errorf("a stop that was lifted came back, or the rows are %q", told(t, next))
	}
}
