package wording

import (
	"fmt"

	"oriel/engine/code"
)

func ChangingNotes(title string) Attempt { return Attempt("changing the notes on " + quote(title)) }
func ChangedNotes(title string) string   { return "Changed the notes on “" + title + "”." }
func SavedNotes(title string) string     { return "Saved the notes on " + quote(title) + "." }

func NotesOn(title string, none bool, next int) string {
	if none {
		return "There are no notes on " + quote(title) + " yet."
	}
	return sentences("The notes on "+quote(title)+".", moreNotes(next))
}

func moreNotes(next int) string {
	return when(next > 0, fmt.Sprintf(`Read the rest with get_notes and "cursor": "%d".`, next))
}

func NotesChanged(title string, emptied bool, next int) *Refusal {
	if emptied {
		return say("Nothing was saved: the notes on %s have been emptied, which you had not seen.", quote(title)).
			toAgent("Write only what should still be there, and call again with a new request_id.").
			toOwner("Save again to keep yours.").refusal(code.NotesChanged)
	}
	return say("Nothing was saved: it would replace unread notes on %s.", quote(title)).
		toAgent("%s", sentences("They are in text.", moreNotes(next), "Merge them with yours, and call again with a new request_id.")).
		toOwner("Both texts are shown.").refusal(code.NotesChanged)
}

func TooManyNotes(most int) *Refusal {
	return say("There are notes on %d games already. Empty some first.", most).refusal(code.TooMany)
}
