package engine

import (
	"oriel/engine/internal/gate"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// The marks are the steps of setting Oriel up that have been taken. Each is a fact in the store
// under this name, on or off, so it outlives a restart.
const (
	agentCalled     = "agent_called"
	feedWatched     = "feed_seen"
	phoneOn         = "phone"
	phoneVisited    = "phone_visited"
	checklistHidden = "checklist_hidden"
)

var allMarks = []string{agentCalled, feedWatched, phoneOn, phoneVisited, checklistHidden}

func (e *Engine) marked(mark string) bool {
	value, _ := e.marks.Load(mark)
	return value == gate.On
}

// tick sets a mark the first time that something has worked. It writes the value that the mark
// has by then, so that a late write does not undo PhoneOff.
func (e *Engine) tick(mark string) {
	if was, _ := e.marks.Swap(mark, gate.On); was != gate.On {
		e.record.Queue(func(tx *store.Tx) {
			now, _ := e.marks.Load(mark)
			tx.PutFact(mark, now.(string))
		})
		e.changes.Notify()
	}
}

// setMark sets a mark by the owner's press, with a row.
func (e *Engine) setMark(by Actor, mark, detail string) (Result, error) {
	return e.manage(by, func(tx *store.Tx) (Result, error) {
		if !e.marked(mark) {
			tx.PutFact(mark, gate.On)
			tx.AddActivity(by.row(kind.Wiring, detail))
			tx.OnCommit(func() { e.marks.Store(mark, gate.On) })
		}
		return Result{Summary: detail}, nil
	})
}

// HideChecklist takes the checklist off the Now screen.
func (e *Engine) HideChecklist(by Actor) (Result, error) {
	return e.setMark(by, checklistHidden, "The checklist is off Now. It stays under Settings.")
}

// PhoneOn records that the page is to be on the home network. The page listens there only afterwards.
func (e *Engine) PhoneOn(by Actor) (Result, error) {
	return e.setMark(by, phoneOn, "Put the page on the home network.")
}

// PhoneOff records that the page has left the home network. It lasts even if the store fails.
func (e *Engine) PhoneOff(by Actor) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	const detail = "Took the page off the home network."
	return e.tightenAndWait(by, func(t *tightening) Result {
		if was, _ := e.marks.Swap(phoneOn, gate.Off); was == gate.On {
			e.marks.Store(phoneVisited, gate.Off)
			t.Write(func(tx *store.Tx) { tx.PutFact(phoneVisited, gate.Off) })
			t.log(kind.Wiring, detail)
		}
		t.Keep(phoneOn, gate.Off)
		return Result{Summary: detail}
	}), nil
}

// PhoneIsOn reports whether the page is to be on the home network.
func (e *Engine) PhoneIsOn() bool { return e.marked(phoneOn) }

// NotePhoneVisit notes that the owner is signed in on another device.
func (e *Engine) NotePhoneVisit() { e.tick(phoneVisited) }

// NotePhoneTrouble says why the page is not on the home network though it should be. "" clears it.
func (e *Engine) NotePhoneTrouble(why string) { e.phoneTrouble.Store(why) }

// PhoneTrouble is what NotePhoneTrouble was last told.
func (e *Engine) PhoneTrouble() string {
	why, _ := e.phoneTrouble.Load().(string)
	return why
}
