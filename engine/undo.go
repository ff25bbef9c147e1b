package engine

import (
	"oriel/engine/internal/games"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

// Undo takes back the change that a row of the log tells of, unless that would replace a later one. It is itself a change, which can be undone.
func (e *Engine) Undo(by Actor, id int64) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	row, found, err := e.record.ActivityRow(id)
	switch {
	case err != nil:
		return Result{}, wording.StoreFault(err)
	case !found:
		return Result{}, wording.NoSuchRow()
	case !CanUndo(row.Kind):
		return Result{}, wording.NothingToUndo()
	case row.Kind == kind.Setting:
		return e.ReplaceSetting(by, row.Subject, row.Old, row.New)
	}
	return e.revise(by, wording.Undoing(id), func(t games.Turn) (games.Write, error) { return t.Undo(row) })
}

// CanUndo reports whether rows of a kind have Undo.
func CanUndo(rowKind string) bool {
	return rowKind == kind.Setting || rowKind == kind.Notes || rowKind == kind.Playbook
}
