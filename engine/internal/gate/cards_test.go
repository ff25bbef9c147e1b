package gate

import (
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/settings"
)

func (f *fixture) answer(id int64, state, wanted string) {
	f.Helper()
	_, err := f.gate.AnswerCard(id, state)
	f.want(err, wanted)
}

func TestACardWaitsForTenMinutes(t *testing.T) {
	withGate(t, func(f *fixture) {
		left, approved := f.raise(Card{}), f.raise(Card{})
		time.Sleep(10 * time.Minute)
		same(f, "the card at its limit", f.card(left).State, CardOpen)
		f.answer(approved, CardApproving, "")
		time.Sleep(time.Nanosecond)
		same(f, "the card past its limit", f.card(left).State, CardExpired)
		f.admit(f.pressing(approved), "")

		f.set(func(v *settings.Values) { v.WordMinutes = 60 })
		f.answer(left, CardApproving, code.NotFound)
	})
}

func TestACardIsAnsweredOnce(t *testing.T) {
	for _, first := range []string{CardApproving, CardDeclined} {
		withGate(t, func(f *fixture) {
			id := f.raise(Card{})
			same(f, "the answer is announced", f.announces(func() { f.answer(id, first, "") }), true)
			f.answer(id, CardApproving, code.NotFound)
			f.answer(id, CardDeclined, code.NotFound)
			same(f, "its state", f.card(id).State, first)
		})
	}
}

func TestAnApprovedCardTellsWhatItOpened(t *testing.T) {
	withGate(t, func(f *fixture) {
		id := f.raise(Card{By: "pippa", Conversation: "evening", WholeController: true})
		f.admit(f.pressing(id), code.Stopped)
		f.answer(id, CardApproving, "")
		o := f.pressing(id)
		o.Minutes = 15
		grant := f.admit(o, "")
		same(f, "grounds", grant.Grounds, consent.Grounds{Kind: consent.OnApproval, AskedBy: "pippa"})
		same(f, "asker", grant.Asker, "evening")

		f.locked.Spend(grant, "7")
		if c := f.card(id); c.State != CardApproved || c.Opened != "7" || c.Minutes != 15 || c.WholeController {
			f.Errorf("got %+v, want it approved as it was granted", c)
		}
		f.admit(o, code.Stopped)
	})
}

func TestACardThatOpenedNothingWaitsForAnotherTry(t *testing.T) {
	withGate(t, func(f *fixture) {
		id, why := f.raise(Card{}), code.Explanation{Code: code.ConsoleBusy}
		f.answer(id, CardApproving, "")
		f.locked.ReopenCard(id, why)
		same(f, "the reason", *f.card(id).Refusal, why)
		same(f, "it is news", f.card(id).RefusalIsNews, true)
		f.locked.RefusalTold(id)
		same(f, "it is news once told", f.card(id).RefusalIsNews, false)

		f.answer(id, CardApproving, "")
		same(f, "the reason at the next try", f.card(id).Refusal, nil)
		f.locked.Void()
		f.locked.ReopenCard(id, why)
		same(f, "approved after a stop", f.locked.ApproveCard(id, "7"), false)
		same(f, "its state after a stop", f.card(id).State, CardVoid)
	})
}

func TestTheEndOfASessionVoidsOnlyTheCardsAboutIt(t *testing.T) {
	withGate(t, func(f *fixture) {
		waiting, approved, other := f.raise(Card{InSession: 7}), f.raise(Card{InSession: 7}), f.raise(Card{})
		f.answer(approved, CardApproving, "")
		same(f, "approved", f.locked.ApproveCard(approved, "7"), true)
		f.locked.VoidSessionCards()
		same(f, "states", [3]string{f.card(waiting).State, f.card(approved).State, f.card(other).State},
			[3]string{CardVoid, CardApproved, CardOpen})
	})
}

func TestFiveCardsMayWait(t *testing.T) {
	withGate(t, func(f *fixture) {
		for range 5 {
			f.want(f.gate.RoomForCard(), "")
			f.raise(Card{})
		}
		f.answer(1, CardApproving, "")
		f.want(f.gate.RoomForCard(), code.TooMany)
		f.answer(2, CardDeclined, "")
		f.want(f.gate.RoomForCard(), "")
	})
}

func TestTenCardsAreKeptAndNoWaitingOneGivesWay(t *testing.T) {
	withGate(t, func(f *fixture) {
		waiting := f.raise(Card{By: "pippa"})
		for range 9 {
			f.answer(f.raise(Card{By: "pippa"}), CardDeclined, "")
		}
		same(f, "the oldest answered card, of ten", f.card(2).State, CardDeclined)
		f.raise(Card{By: "another"})
		same(f, "states, after an eleventh", [3]string{f.card(waiting).State, f.card(2).State, f.card(3).State},
			[3]string{CardOpen, "", CardDeclined})
		latest, _ := f.gate.Card(0, "pippa")
		same(f, "the asker's latest", latest.ID, 10)
	})
}

func TestACardFollowsItsCamera(t *testing.T) {
	withGate(t, func(f *fixture) {
		desk := consent.NewCamera("desk")
		waiting, approved := f.raise(Card{Eye: "desk", Camera: desk}), f.raise(Card{Eye: "desk", Camera: desk})
		desk.Rename("study")
		same(f, "what it asks", f.card(waiting).What(), "look through study")

		f.answer(approved, CardApproving, "")
		o := f.pressing(approved)
		o.Ask = consent.Ask{Allows: consent.Eyes, Camera: desk}
		f.admit(o, "")
		desk.Retire()
		o.Camera = consent.NewCamera("study")
		f.admit(o, code.EyeUnavailable)
		same(f, "the waiting card", f.card(waiting).State, CardVoid)
	})
}
