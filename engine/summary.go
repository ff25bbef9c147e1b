package engine

import (
	"cmp"
	"fmt"
	"strings"

	"oriel/engine/info"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// These are the parts that the status lines of play, wait, look and status are made of.

const inManual = "in Manual until " + text.Owner + " hands back"

var screenPhrases = map[string]string{
	wire.ScreenChanged:   "screen changed",
	wire.ScreenUnchanged: "screen unchanged",
	wire.ScreenUnknown:   "cannot tell if this changed the screen",
}

// summary joins sentences for one reader.
func (e *Engine) summary(by Actor, sentences ...string) string {
	return text.Message{All: text.Sentences(sentences...)}.For(e.reader(by))
}

func holding(held pad.State, unconfirmed bool) string {
	if unconfirmed {
		return "WARNING: sent neutral, but the console has not confirmed it"
	}
	return "holding " + text.Clip(held.String(), 50)
}

// pausePhrase gives the pause in the page's words, and what to do next where that is in doubt.
// wanted says that the agent asked for a pause. The evidence is only in the data, to save tokens.
func pausePhrase(p *info.Pause, wanted bool) string {
	words := p.Words()
	switch {
	case words == "":
		return text.When(wanted, "NOT paused")
	case p.Is(wire.GamePaused):
		words += " until your next play"
	case p.Pending:
	case p.Is(wire.GameUnsure):
		words += ": check for the menu, and give your next play game_is"
	case wanted:
		words += ", NOT paused: play on, and end with pause again"
	}
	return strings.ToLower(words[:1]) + words[1:]
}

// standing says what the controller holds and whether the game is paused.
func standing(v session.View) string {
	return text.Join("; ", []string{pausePhrase(info.PauseOf(v), false), holding(v.Held, v.Unconfirmed)})
}

// opening begins the status line of play. An ending that a program comes to by itself says what to
// try next.
func (r account) opening() string {
	cue := r.Report.Decisive
	switch {
	case r.Presses.NotResumed:
		return `NOT resumed, so no step ran. Mend the macro resume, or send game_is: "running"`
	case r.Ending == wire.RanDone:
		return "Ran " + r.theRest() + r.brief()
	case r.Ending == session.StillRunning:
		return fmt.Sprintf("Running %s%s, at most %d ms to go", r.brief(), r.step(", in"), r.remainingMS())
	case r.Ending == wire.RanAborted && cue != nil:
		return fmt.Sprintf("Aborted %s: abort_if (%s) came true%s", r.place(), cue.Cue, text.When(cue.By() != "", " by "+cue.By()))
	case r.Ending == wire.RanTimedOut && cue != nil:
		return fmt.Sprintf("Timed out %s: %s never came true, reading %.2g to %.2g (check its box and threshold, or allow longer)",
			r.place(), cue.Cue, cue.Lowest, cue.Highest)
	case r.Ending == wire.RanTimedOut:
		return fmt.Sprintf("Timed out %s, before any frame was read", r.place())
	case r.Ending == wire.RanBlind:
		return fmt.Sprintf("Let go %s (blind): no trustworthy frame for 1 s, so look before you play on", r.place())
	}
	return fmt.Sprintf("Cut short %s (%s): %s", r.place(), r.Ending, r.brief())
}

func (r account) reflexes() string {
	return cmp.Or(r.fired(), text.When(r.Report.HasReflexes && r.Ending != session.StillRunning, "no reflex fired"))
}

// soFar tells a wait that returned for another reason how the caller's sequence stands.
func (r account) soFar() string {
	switch r.Ending {
	case "", wire.RanDone:
		return ""
	case session.StillRunning:
		return fmt.Sprintf("your sequence has run %d ms%s, with at most %d ms to go",
			r.Elapsed.Milliseconds(), r.step(", in"), r.remainingMS())
	}
	return fmt.Sprintf("your sequence ended %s (%s)", r.place(), r.Ending)
}
