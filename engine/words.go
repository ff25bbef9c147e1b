package engine

import (
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// Say adds a message from the owner. Whatever it says, it ends nothing.
func (e *Engine) Say(by Actor, saying Saying) (Result, error) {
	w, err := e.checkWord(by, saying)
	if err != nil {
		return Result{}, err
	}
	said, mark, room := e.clock(), e.gate.Mark(), e.gate.RoomForWord
	if w.Allows == "" {
		room = e.coaching.Room
	}
	during := e.knownTo(by).Session
	allowed := w.Clause(w.Cameras)
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		w.ID = tx.AddWord(w.Word)
		tx.AddActivity(by.sessionRow(e.play.OpenID(), kind.Word, "Said “"+w.Text+"”"+allowed+"."))
		tx.OnCommit(func() {
			if w.Allows == "" {
				e.tightenAsOriel(func(t *tightening) { t.addCoaching(w.Word, said, during) })
				e.play.Broadcast().Coach(w.ID, w.Text)
			} else {
				e.gate.With(func(g *gate.Locked) { g.AddWord(w.Word, w.Cameras, said, mark) })
			}
		})
		return Result{ID: record.ID(w.ID), Summary: "Said " + text.Quote(w.Text) + allowed + "."}, room()
	})
}

// addCoaching queues a message. If its session ended while it was being stored, it is dropped, so
// that the next session does not get it.
func (t *tightening) addCoaching(w store.Word, said time.Duration, during int64) {
	if during != 0 && during != t.play.OpenID() {
		t.logNeverHeard(during, []info.Coaching{{ID: w.ID, Text: w.Text}})
		return
	}
	t.coaching.Add(w, said)
}

// Withdraw takes back a word that is still usable, or coaching that no answer has carried yet.
// A word that is opening something at that moment is stopped as any stop would stop it.
func (e *Engine) Withdraw(by Actor, id int64) (Result, error) {
	if err := by.who.Must(access.Say); err != nil {
		return Result{}, err
	}
	refusal := code.Refusef(code.NotFound, "That message can no longer be withdrawn: it was heard or used, or it has lapsed.")
	result := e.tightenAndWait(by, func(t *tightening) Result {
		message, opening, found := t.gate.Withdraw(id)
		for _, unheard := range e.coaching.Withdraw(id) {
			message, found = unheard.Text, !unheard.Sent
			e.play.Broadcast().WithdrawCoaching(id)
			t.Keep(coaching.WithdrawnFact, record.ID(id))
			if unheard.Sent {
				refusal = code.Refusef(code.NotFound,
					"Too late to take back %s: the agent has been sent it. "+
						"It will not be sent again. Say so, if it no longer holds.", text.Quote(message))
				t.Write(unheard.Dropping(e.play.OpenID()))
			}
		}
		if !found {
			return Result{}
		}
		t.Write(func(tx *store.Tx) { tx.DropWord(id, store.Withdrawn) })
		result := t.log(kind.Withdrawn, "Withdrew "+text.Quote(message)+".")
		result.ID = record.ID(id)
		if opening {
			(&stop{tightening: t}).cancelOpenings()
			t.void()
		}
		return result
	})
	if result.ID == "" {
		return Result{}, refusal
	}
	return result, nil
}

// SendCoaching notes that an answer is about to carry these messages. It returns those that have not
// been withdrawn meanwhile.
func (e *Engine) SendCoaching(messages []info.Coaching) (going []info.Coaching) {
	e.tightenAsOriel(func(t *tightening) {
		going = e.coaching.Send(messages)
		for _, message := range going {
			if at := store.Now(); !message.Sent {
				t.Write(func(tx *store.Tx) { tx.SendWord(message.ID, at) })
			}
		}
	})
	return going
}

// Hear notes that the agent has heard these messages. Other ids are passed over.
func (e *Engine) Hear(by Actor, ids []int64) {
	e.tightenAsOriel(func(t *tightening) {
		for _, heard := range e.coaching.Hear(by.who.Conversation, e.player(), ids) {
			row := by.sessionRow(e.play.OpenID(), kind.Heard, "Heard "+text.Quote(heard.Text)+".")
			t.Write(func(tx *store.Tx) { tx.HearWord(heard.ID, row.At) })
			t.AddRow(row)
		}
	})
}

// lapseCoaching drops coaching that has waited for a session for longer than word_minutes.
func (t *tightening) lapseCoaching() { t.logNeverHeard(0, t.coaching.Lapse(t.gate.WordLife())) }

func (t *tightening) logNeverHeard(session int64, lost []info.Coaching) {
	for _, message := range lost {
		t.Write(message.Dropping(session))
	}
}
