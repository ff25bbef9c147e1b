package main

const (
	undoTests  = "-run ^TestUndo ./handlers"
	gamesTests = "./engine/internal/games"
)

var undoGroups = []group{
	{"engine/undo.go", undoTests, []mutant{
		{"undo: only the owner", "by.mustBeDad(); err != nil", "by.mustBeDad(); err != nil && false"},
		{"undo: a setting's later change stays", "row.Old, row.New)", `row.Old, "")`},
	}},
	{parts + "games/undo.go", undoTests, []mutant{
		{"undo: an entry's later change stays", "case laterNotes, later != nil:", "case laterNotes:"},
		{"undo: later notes stay", "laterNotes := r.changesNotes() &&", "laterNotes := false &&"},
	}},
	{parts + "notes/notes.go", gamesTests, []mutant{
		{"notes: emptied ones are not written back unseen", "may = read.shown && ", "may = "},
	}},
}
