package handlers

import (
	"cmp"
	"slices"
	"strings"

	"oriel/engine"
	"oriel/engine/info"
)

func readSaying(f form) (engine.Saying, error) {
	minutes, badMinutes := f.number("minutes")
	whole, badTick := f.tick(wholeController)
	record, badRecord := f.tick("record")
	saying := engine.Saying{
		Text: f.get("text"), Allows: f.word("allows"), Console: f.get("console"), Title: f.get("title"), WholeController: whole,
		Eye: f.get("eye"), Record: record,
	}
	if minutes != nil {
		saying.Minutes = *minutes
	}
	if minutes != nil && *minutes == 0 && saying.Allows != "" { // the engine would read it as left out
		badMinutes = badArgs("minutes takes 1 or more, or nothing.")
	}
	return saying, cmp.Or(badMinutes, badTick, badRecord)
}

func (p *Page) say(by engine.Actor, f form) (engine.Result, error) {
	saying, err := readSaying(f)
	if err != nil {
		return engine.Result{}, err
	}
	return p.engine.Say(by, saying)
}

// sayOrAsk is say for the page, where Enter in any field presses Say. If fields that allow something
// were filled in, it asks what was meant, and does not drop them.
func (p *Page) sayOrAsk(by engine.Actor, f form) (engine.Result, error) {
	saying, err := readSaying(f)
	switch {
	case err != nil:
	case saying.Allows == "" && saying.Record:
		return engine.Result{}, badArgs("Did you mean to allow recording? Nothing was sent. " +
			"Press “Say and allow eyes”, or for coaching clear the tick, and press Say.")
	case saying.Allows == "eyes" && f.PostForm.Has("eye") && f.word("eye") == "" && len(p.engine.State().Eyes) > 1:
		return engine.Result{}, badArgs("Which camera? Nothing was sent. Choose one, and press “Say and allow eyes” again.")
	case saying.Allows == "" && (f.word("minutes") != "" || f.word("title") != "" || saying.WholeController):
		return engine.Result{}, badArgs("Did you mean to allow play? Nothing was sent. " +
			"Press “Say and allow play”, or for coaching clear the game, the minutes and the tick, and press Say.")
	}
	return p.say(by, f)
}

// pendingMessages are the ids of the words that can still be used, and of the coaching that can still
// be heard.
func pendingMessages(state info.State) (ids []int64) {
	for _, word := range state.Words {
		ids = append(ids, word.ID)
	}
	for _, coaching := range state.Unheard {
		ids = append(ids, coaching.ID)
	}
	return ids
}

// AsItStands is a message with what it allows now, which a change of a camera or a limit may have
// altered.
func (s *scene) AsItStands(m info.Message) info.Message {
	for _, w := range s.Words {
		if w.ID == m.ID {
			m.Minutes, m.Eye = w.Minutes, cmp.Or(w.Eye, strings.Join(w.Eyes, ", "))
		}
	}
	return m
}

// Standing says where a message stands: "usable", "used" or "lapsed"; "unheard", "sent", "heard" or
// "never_heard"; or "withdrawn".
func (s *scene) Standing(m info.Message) string {
	switch {
	case m.Dropped != "":
		return m.Dropped
	case !m.HeardAt.IsZero():
		return "heard"
	case !m.SentAt.IsZero():
		return "sent"
	case m.Allows == "":
		return "unheard"
	case !m.SpentAt.IsZero():
		return "used"
	case slices.ContainsFunc(s.Words, func(w info.Word) bool { return w.ID == m.ID }):
		return "usable"
	}
	return "lapsed"
}
