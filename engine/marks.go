package engine

import (
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// HideChecklist takes it off Now.
func (e *Engine) HideChecklist(by Actor) (Result, error) {
	return e.setMark(by, checkup.ChecklistHidden, "The checklist is off Now. It stays under Settings.")
}

func (e *Engine) setMark(by Actor, mark checkup.Mark, detail string) (Result, error) {
	return e.manage(by, func(tx *store.Tx) (Result, error) {
		if !e.marks.Has(mark) {
			tx.PutFact(string(mark), checkup.Stored(true))
			tx.AddActivity(by.row(kind.Wiring, detail))
			tx.OnCommit(func() { e.marks.Set(mark, true) })
		}
		return Result{Summary: detail}, nil
	})
}

// PhoneOn records that the page is to be on the home network. The page listens there only afterwards.
func (e *Engine) PhoneOn(by Actor) (Result, error) {
	return e.setMark(by, checkup.PhoneOn, "Put the page on the home network.")
}

// PhoneOff records that the page has left the home network. That tightens, so it lasts even if the store fails.
func (e *Engine) PhoneOff(by Actor) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	return e.tightenAndWait(by, func(t *tightening) Result {
		if t.marks.Set(checkup.PhoneOn, false) {
			t.marks.Set(checkup.PhoneVisited, false)
			t.Write(func(tx *store.Tx) { tx.PutFact(string(checkup.PhoneVisited), checkup.Stored(false)) })
			t.AddRow(by.row(kind.Wiring, phoneTurnedOff))
		}
		t.Keep(string(checkup.PhoneOn), checkup.Stored(false))
		return Result{Summary: phoneTurnedOff}
	}), nil
}

// NotePhoneVisit notes that the owner is signed in on another device.
func (e *Engine) NotePhoneVisit() { e.tick(checkup.PhoneVisited) }

// NotePhoneTrouble says why the page is not on the home network though it should be, or with "" that it is.
func (e *Engine) NotePhoneTrouble(why string) { e.marks.SetPhoneTrouble(why) }

const phoneTurnedOff = "Took the page off the home network."
