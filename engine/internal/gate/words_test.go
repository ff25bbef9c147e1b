package gate

import (
	"fmt"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
)

func TestAWordIsUsableForTenMinutes(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.say(goOn)
		time.Sleep(10 * time.Minute)
		f.admit(f.quoting(goOn), "")
		same(f, "the stated expiry is now", f.locked.Words()[0].ExpiresAt.Equal(time.Now()), true)
		same(f, "dropping nothing is announced", f.announces(f.locked.DropStale), false)
		time.Sleep(time.Nanosecond)
		f.admit(f.quoting(goOn), code.WordStale)
		same(f, "words listed", len(f.locked.Words()), 0)
		same(f, "dropping it is announced", f.announces(f.locked.DropStale), true)
	})
}

func TestALongerLifeExtendsAUsableWordAndRevivesNone(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.say(goOn)
		time.Sleep(time.Nanosecond)
		f.say("Lantern, once more")
		time.Sleep(10 * time.Minute)
		f.set(func(v *settings.Values) { v.WordMinutes = 20 })
		time.Sleep(10 * time.Minute)
		f.admit(f.quoting("Lantern, once more"), "")
		same(f, "words listed", len(f.locked.Words()), 1)
		f.set(func(v *settings.Values) { v.WordMinutes = 60 })
		f.admit(f.quoting(goOn), code.WordNotFound)
	})
}

func TestOnlyTheWholeMessageIsTheWord(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.say(goOn)
		grant := f.admit(f.quoting("  go ON,  play lantern\r\n"), "")
		same(f, "grounds", grant.Grounds, consent.Grounds{Kind: consent.OnWord, Word: goOn})
		f.admit(f.quoting("Go on, play"), code.WordNotFound)
		f.admit(f.quoting(goOn+" all night"), code.WordNotFound)
	})
}

func TestAWordOpensOneThingAtATimeAndOnlyOnce(t *testing.T) {
	withGate(t, func(f *fixture) {
		said := f.say(goOn)
		grant := f.admit(f.quoting(goOn), "")
		f.locked.Reserve(grant)
		f.admit(f.quoting(goOn), code.AlreadyOpen)
		f.gate.Return(grant)

		grant = f.admit(f.quoting(goOn), "")
		f.locked.Reserve(grant)
		f.locked.Spend(grant, "1")
		f.gate.Return(grant)
		again := f.quoting(goOn)
		said.SpentAt, again.LastSaid = store.Now(), &said
		f.admit(again, code.WordSpent)
	})
}

func TestAMessageSaidTwiceOpensTwiceNewestFirst(t *testing.T) {
	withGate(t, func(f *fixture) {
		first, second := f.say(goOn), f.say(goOn)
		for _, said := range []store.Word{second, first} {
			same(f, "the first word listed", f.locked.Words()[0].ID, said.ID)
			grant := f.admit(f.quoting(goOn), "")
			same(f, "the word used", grant.WordID, said.ID)
			f.locked.Spend(grant, "1")
		}
		f.admit(f.quoting(goOn), code.WordNotFound)
	})
}

func TestAStoredWordThatTheGateLacksOpensNothing(t *testing.T) {
	withGate(t, func(f *fixture) {
		o := f.quoting(goOn)
		o.LastSaid = &store.Word{Text: goOn, Allowance: consent.Allowance{Allows: consent.Play, Minutes: 30}}
		f.admit(o, code.WordStale)
	})
}

func TestWithdrawingTellsWhetherTheWordIsOpeningSomething(t *testing.T) {
	withGate(t, func(f *fixture) {
		idle, busy := f.say("Lantern later"), f.say(goOn)
		f.locked.Reserve(f.admit(f.quoting(goOn), ""))
		for _, said := range []store.Word{idle, busy} {
			message, opening, found := f.locked.Withdraw(said.ID)
			same(f, "withdrawn", fmt.Sprint(message, opening, found), fmt.Sprint(said.Text, said == busy, true))
			f.admit(f.quoting(said.Text), code.WordNotFound)
			_, _, found = f.locked.Withdraw(said.ID)
			same(f, "found again", found, false)
		}
	})
}

func TestAStopVoidsWordsAndCardsAlsoThoseBeingStored(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.say("Lantern, long ago")
		f.raise(Card{})
		time.Sleep(11 * time.Minute)
		said, card, mark := f.say(goOn), f.raise(Card{}), f.gate.Mark()
		f.want(f.gate.Overtaken(mark), "")

		same(f, "voided", f.locked.Void(), Voided{Words: 1, Requests: 1})
		f.want(f.gate.Overtaken(mark), code.Stopped)
		f.locked.AddWord(said, consent.Binding{}, f.locked.clock(), mark)
		f.locked.AddCard(Card{ID: 99, State: CardOpen}, mark)
		f.admit(f.quoting(goOn), code.WordNotFound)
		same(f, "the card from before", f.card(card).State, CardVoid)
		same(f, "the card that was being stored", f.card(99).State, CardVoid)

		f.say(goOn)
		f.admit(f.quoting(goOn), "")
	})
}

func TestFiftyWordsMayWait(t *testing.T) {
	withGate(t, func(f *fixture) {
		for range 50 {
			f.want(f.gate.RoomForWord(), "")
			f.say(goOn)
		}
		f.want(f.gate.RoomForWord(), code.TooMany)
		f.locked.Withdraw(1)
		f.want(f.gate.RoomForWord(), "")
	})
}

func TestAWordFollowsItsCamerasAndNotTheirNames(t *testing.T) {
	withGate(t, func(f *fixture) {
		desk, hall := consent.NewCamera("desk"), consent.NewCamera("hall")
		f.say("Look", desk, hall)
		through := func(c *consent.Camera) Opening {
			return Opening{Ask: consent.Ask{Allows: consent.Eyes, Camera: c}, Instruction: "Look"}
		}
		desk.Rename("study")
		same(f, "its cameras", fmt.Sprint(f.locked.Words()[0].Eyes), "[study hall]")
		f.admit(through(desk), "")
		f.admit(through(consent.NewCamera("desk")), code.EyeNotInWord)
		desk.Retire()
		same(f, "its camera", f.locked.Words()[0].Eye, "hall")
		hall.Retire()
		same(f, "words listed", len(f.locked.Words()), 0)
	})
}

func TestALoweredMaximumCutsPlayForGood(t *testing.T) {
	withGate(t, func(f *fixture) {
		desk := consent.NewCamera("desk")
		f.say("Look", desk)
		f.say(goOn)
		play, look := f.raise(Card{}), f.raise(Card{Camera: desk})
		for _, most := range []int{20, 480} {
			f.set(func(v *settings.Values) { v.PlayMaxMinutes = most })
			words := f.locked.Words()
			same(f, "the minutes of the words and cards, for play and then for the camera",
				[4]int{words[0].Minutes, f.card(play).Minutes, words[1].Minutes, f.card(look).Minutes}, [4]int{20, 20, 30, 60})
		}
	})
}
