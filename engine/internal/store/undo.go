package store

// MaxUndoBytes is how much is kept for undoing changes to notes and playbooks.
const MaxUndoBytes = 64 << 20

// AddUndo keeps the way back from a row's change, and lets the oldest go that no longer fit.
func (t *Tx) AddUndo(row int64, game, wayBack string) {
	const perRow = 100 // bytes
	t.exec(`INSERT INTO undo (activity, game, total, way_back)
		VALUES (?, ?, ? + coalesce((SELECT total FROM undo ORDER BY activity DESC LIMIT 1), 0), ?)`, row, game, len(wayBack)+len(game)+perRow, wayBack)
	t.exec(`DELETE FROM undo WHERE activity < (SELECT activity FROM undo
		WHERE total > (SELECT total FROM undo WHERE activity = ?) - ? ORDER BY activity LIMIT 1)`, row, MaxUndoBytes)
}

// Undo reads the way back from a row's change.
func (r Reader) Undo(row int64) (string, bool, error) {
	return one[string](r, `SELECT way_back FROM undo WHERE activity = ?`, row)
}

// Undoable lists the rows of a game's latest changes, newest first.
func (r Reader) Undoable(game string, limit int) ([]Activity, error) {
	return all[Activity](r, `SELECT activity.* FROM undo JOIN activity ON activity.id = undo.activity WHERE game = ? ORDER BY undo.activity DESC LIMIT ?`, game, limit)
}

// ActivityRow reads one row of the log.
func (r Reader) ActivityRow(id int64) (Activity, bool, error) {
	return one[Activity](r, `SELECT * FROM activity WHERE id = ?`, id)
}
