package gate

import (
	"cmp"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// An Opening is anything that needs the owner's word or press.
type Opening struct {
	consent.Ask
	Usual           int  // minutes when none are asked for; 0 is play_default_minutes
	Pressed         bool // the owner pressed for it; otherwise it needs Instruction
	WholeController bool // counts only with Pressed
	Card            int64
	Mark            Mark // taken when the press came

	Instruction string
	// LastSaid is the newest stored message with that text. It explains why a word is no longer usable.
	LastSaid *store.Word
}

// A Grant is the owner's consent to one opening.
type Grant struct {
	consent.Allowance // its Title is as the owner wrote it
	Grounds           consent.Grounds
	WordID            int64 // 0 for a press
	InWord            int   // the most minutes that its word allows
	Mark              Mark
	Asker             string // the conversation whose request was approved

	word *word
	card *Card
}

// Span is how long the grant lasts.
func (g Grant) Span() time.Duration { return time.Duration(g.Minutes) * time.Minute }

// Admit makes the checks that all openings share. It changes nothing, so call Reserve next.
func (g *Locked) Admit(o Opening) (Grant, error) {
	if err := g.shut(); err != nil {
		return Grant{}, err
	}
	find := g.onWord
	if o.Pressed {
		find = g.onPress
	}
	grant, err := find(o)
	if err != nil {
		return Grant{}, err
	}
	grant.Allows, grant.Console, grant.Mark = o.Allows, o.Console, g.Mark()
	grant.Minutes, err = Span(g.Settings(), o, grant.InWord)
	return grant, err
}

func (g *Locked) onPress(o Opening) (Grant, error) {
	grant := Grant{Grounds: consent.Grounds{Kind: consent.OnPress}, card: g.cardIn(CardApproving, o.Card)}
	grant.Title, grant.WholeController = o.Title, o.WholeController
	switch {
	case g.StoppedSince(o.Mark), o.Card != 0 && grant.card == nil:
		return Grant{}, stoprules.Overtaken()
	case grant.card != nil && grant.card.Camera != o.Camera:
		return Grant{}, consent.EyeBeingChanged(grant.card.Eye)
	case grant.card != nil:
		grant.Grounds, grant.Asker = consent.Grounds{Kind: consent.OnApproval, AskedBy: grant.card.By}, grant.card.Conversation
	case o.Allows == consent.Play:
		grant.Grounds.Kind = consent.OnSolo
	}
	return grant, nil
}

func (g *Locked) onWord(o Opening) (Grant, error) {
	var refused error
	folded := text.Fold(o.Instruction)
	for _, w := range slices.Backward(g.words) {
		if w.Folded != folded {
			continue
		}
		said := consent.Word{Text: w.Text, Allowance: w.Allowance, Binding: w.cameras, Age: g.clock() - w.said}
		title, err := said.Check(o.Ask, g.WordLife())
		switch {
		case err != nil:
			refused = cmp.Or(refused, err)
		case w.reserved:
			refused = code.Refusef(code.AlreadyOpen, "That word is already opening something.").ToAgent("Check status.")
		default:
			grant := Grant{
				Allowance: said.Allowance, Grounds: consent.Grounds{Kind: consent.OnWord, Word: w.Text},
				WordID: w.ID, InWord: w.Minutes, word: w,
			}
			grant.Title = title
			return grant, nil
		}
	}
	if refused == nil && o.LastSaid != nil {
		gone := consent.Word{Allowance: o.LastSaid.Allowance, Spent: !o.LastSaid.SpentAt.IsZero(), Void: true}
		_, refused = gone.Check(o.Ask, g.WordLife())
	}
	return Grant{}, cmp.Or[error](refused, WordNotFound())
}

// Limit is the most minutes for which play, or an eye, can open.
func Limit(values settings.Values, allows string) int {
	if allows == consent.Play {
		return values.PlayMaxMinutes
	}
	return settings.MaxMinutes
}

// Span is an opening's minutes. inWord is what its word allows, or 0 for a press or a request.
func Span(values settings.Values, o Opening, inWord int) (int, error) {
	limit := Limit(values, o.Allows)
	if o.Minutes > limit {
		return 0, code.Refusef(code.TooLong, "The most that can be opened is %s.", text.Count(limit, "minute"))
	}
	return cmp.Or(o.Minutes, min(cmp.Or(o.Usual, values.PlayDefaultMinutes), limit, cmp.Or(inWord, limit))), nil
}

// Reserve keeps the grant's word from opening anything else, until Spend or Return.
func (g *Locked) Reserve(grant Grant) {
	if grant.word != nil {
		grant.word.reserved = true
	}
}

// Return makes a reserved word usable again when its opening is over, unless it was spent.
func (g *Gate) Return(grant Grant) {
	if grant.word != nil {
		g.With(func(*Locked) { grant.word.reserved = false })
	}
}

// Spend uses up the grant's word or card. id names what was opened.
func (g *Locked) Spend(grant Grant, id string) {
	g.words = slices.DeleteFunc(g.words, func(w *word) bool { return w == grant.word })
	if grant.card != nil {
		grant.card.State, grant.card.Opened, grant.card.WholeController = CardApproved, id, grant.WholeController
		grant.card.Minutes = grant.Minutes
	}
}

// WordNotFound is the refusal of an instruction that quotes no message.
func WordNotFound() *code.Refusal {
	return code.Refusef(code.WordNotFound, "No such message came from "+text.Owner+".").
		ToAgent("Quote one whole message from the words in status, or call ask_dad.")
}
