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
	{parts + "games/turn.go", gamesTests, []mutant{
		{"playbook: a removed entry is not written back unseen", "d.Now.Key(), !t.who.IsAgent()", `d.Now.Key(), d.Now.Text != "" && !t.who.IsAgent()`},
	}},
	{parts + "games/readers.go", gamesTests, []mutant{
		{"notes: emptied ones are not written back unseen", "may = read.shown && ", "may = "},
	}},
}
