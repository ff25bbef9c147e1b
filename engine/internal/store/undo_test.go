package store

import "testing"

func TestTheOldestWaysBackGo(t *testing.T) {
	db, err := Open(t.Context(), t.TempDir(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var rows []int64
	err = db.Write(func(tx *Tx) error {
		for range 5 {
			rows = append(rows, tx.AddActivity(Activity{}))
			tx.AddUndo(rows[len(rows)-1], "game", "{}")
			tx.exec(`UPDATE undo SET total = total + ? WHERE activity = ?`, MaxUndoBytes/2-1000, rows[len(rows)-1]) // as if it were that large
		}
		return nil
	})
	kept, _ := db.Undoable("game", 10)
	if err != nil || len(kept) != 4 || kept[0].ID != rows[4] || kept[3].ID != rows[1] {
		t.Errorf("of %v, it kept %+v (%v)", rows, kept, err)
	}
}
