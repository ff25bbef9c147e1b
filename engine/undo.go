package engine

import (
	"fmt"

	"oriel/engine/code"
	"oriel/engine/internal/games"
	"oriel/engine/kind"
)

// Undo takes back the change that a row of the log records, unless a later change came on top. It is
// itself a change, which can be undone.
func (e *Engine) Undo(by Actor, id int64) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	row, found, err := e.record.ActivityRow(id)
	switch {
	case err != nil:
		return Result{}, code.StoreFault(err)
	case !found:
		return Result{}, code.Refusef(code.NotFound, "There is no such row.")
	case !CanUndo(row.Kind):
		return Result{}, code.Refusef(code.BadArgs, "Only a change to a setting, to notes or to a playbook can be undone.")
	case row.Kind == kind.Setting:
		return e.ReplaceSetting(by, row.Subject, row.Old, row.New)
	}
	return e.revise(by, fmt.Sprint("undoing row ", id), func(t games.Turn) (games.Write, error) { return t.Undo(row) })
}

// CanUndo reports whether rows of a kind have Undo.
func CanUndo(rowKind string) bool {
	return rowKind == kind.Setting || rowKind == kind.Notes || rowKind == kind.Playbook
}
