package wording

import (
	"fmt"

	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// Edits are what one change does to a game: to its entries, by name, and to its notes.
type Edits struct {
	Added, Replaced, Removed []string
	Notes                    bool
}

func (e Edits) String() string {
	did := func(verb string, names []string) string {
		return when(names != nil, verb+" "+text.Clip(list(names), 150))
	}
	return joined("; ", []string{did("added", e.Added), did("replaced", e.Replaced), did("removed", e.Removed), when(e.Notes, "changed the notes")})
}

func ChangedPlaybook(title string, edits Edits) string {
	return "Changed the playbook of “" + title + "”: " + edits.String() + "."
}

// KeptPixels follows another sentence.
func KeptPixels(names []string) string {
	return when(names != nil, " The patches that you sent again for "+text.Clip(list(names), 150)+" keep their pixels; to replace one, look and crop that picture.")
}

// Imported follows another sentence.
func Imported(notes bool, unplayable error) string {
	told := when(notes, " The notes were merged.")
	if unplayable != nil {
		told += " It was imported whole, but " + unplayable.Error()
	}
	return told
}

func GamesBusy() *Refusal {
	return say("Too many changes to notes and playbooks are under way. Send it again in a moment.").refusal(code.SlowDown)
}

const Importing Attempt = "importing a playbook"

func Undoing(row int64) Attempt { return Attempt(fmt.Sprint("undoing row ", row)) }

func Undid(title string, edits Edits) string {
	if did := edits.String(); did != "" {
		return "Undone in " + quote(title) + ": " + did + "."
	}
	return "That is undone already."
}

func NoSuchRow() *Refusal { return say("There is no such row.").refusal(code.NotFound) }

func NothingToUndo() *Refusal {
	return say("Only a change to a setting, to notes or to a playbook can be undone.").refusal(code.BadArgs)
}

func UndoGone() *Refusal {
	return say("That change is too old to undo: what it replaced is no longer kept.").refusal(code.NotFound)
}

// ChangedSince takes the later change's entries as Replaced.
func ChangedSince(later Edits) *Refusal {
	what := joined(" and ", []string{text.Clip(list(later.Replaced), 300), when(later.Notes, "the notes")})
	return say("Nothing was undone: it would replace a later change to %s. Undo that one first.", what).refusal(code.PlaybookChanged)
}

func UndoBreaks(why error) *Refusal {
	return say("Nothing was undone, since a later change stands in the way; undo that one first. The playbook would be left with this fault: %s", why).refusal(code.PlaybookChanged)
}
