package gate

import (
	"cmp"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// The states of a card.
const (
	CardOpen      = "open"
	CardApproving = "approving" // Approve was pressed, and it is opening
	CardApproved  = "approved"
	CardDeclined  = "declined"
	CardExpired   = "expired"
	CardVoid      = "void"
)

const (
	maxOpenCards = 5
	maxCards     = 10 // includes the answered cards, which status shows for a while
)

// A Card is a request on the owner's page.
type Card struct {
	ID              int64      `json:"id,string"`
	State           string     `json:"state"`
	By              string     `json:"by"`
	Console         string     `json:"console,omitempty"`
	Title           string     `json:"title,omitempty"`
	Eye             string     `json:"eye,omitempty"`
	Record          bool       `json:"record,omitempty"`
	WholeController bool       `json:"whole_controller,omitempty"`
	InSession       int64      `json:"in_session,omitempty,string"` // the open session for which it asks the whole controller
	Minutes         int        `json:"minutes"`
	Why             string     `json:"why,omitempty"`
	ExpiresAt       store.Time `json:"expires_at"`
	Opened          string     `json:"opened,omitempty"` // the id of what Approve opened

	Refusal       *code.Explanation `json:"refusal,omitempty"` // why the last Approve opened nothing
	RefusalIsNews bool              `json:"-"`                 // whoever asked has not been told of Refusal yet

	Conversation string          `json:"-"` // the conversation that raised it
	Camera       *consent.Camera `json:"-"` // the camera that Eye names
	At           time.Time       `json:"-"`
	raised       time.Duration
}

// Waiting reports that the card has no final answer yet.
func (c Card) Waiting() bool { return c.State == CardOpen || c.State == CardApproving }

// What says what the card asks for, in words that follow "asks to".
func (c Card) What() string {
	switch {
	case c.Record:
		return "record " + c.Eye
	case c.Eye != "":
		return "look through " + c.Eye
	case c.InSession != 0:
		return "use the whole controller, PS and Create included, in “" + c.Title + "” on " + c.Console
	}
	return "play “" + c.Title + "” on " + c.Console +
		text.When(c.WholeController, " with the whole controller (PS and Create included)")
}

// Cards lists those that wait, oldest first, and the others, newest first.
func (g *Locked) Cards() (waiting, answered []Card) {
	waiting = []Card{}
	for _, kept := range g.cards {
		c := g.present(*kept)
		if c.Waiting() {
			waiting = append(waiting, c)
		} else {
			answered = slices.Insert(answered, 0, c)
		}
	}
	return waiting, answered
}

// present brings a card up to date: it may have expired, and its camera may be renamed or gone.
func (g *Locked) present(c Card) Card {
	if c.Camera != nil {
		c.Eye = cmp.Or(c.Camera.Name(), c.Eye)
	}
	if c.State != CardOpen {
		return c
	}
	c.ExpiresAt = store.At(c.At.Add(g.WordLife()))
	if g.tooOld(c.raised) {
		c.State = CardExpired
	} else if c.Camera != nil && c.Camera.Name() == "" {
		c.State = CardVoid
	}
	return c
}

// Card finds a card by its id. With id 0 it finds the latest one of the actor that is named by.
func (g *Gate) Card(id int64, by string) (found Card, ok bool) {
	locked := g.Lock()
	defer locked.Unlock()
	waiting, answered := locked.Cards()
	for _, c := range slices.Concat(waiting, answered) {
		if (c.ID == id || id == 0 && c.By == by) && c.ID > found.ID {
			found = c
		}
	}
	return found, found.ID != 0
}

// RoomForCard refuses another card if too many are waiting.
func (g *Gate) RoomForCard() error {
	locked := g.Lock()
	defer locked.Unlock()
	if waiting, _ := locked.Cards(); len(waiting) >= maxOpenCards {
		return code.Refusef(code.TooMany, "%d requests are already waiting for "+text.Owner+".", maxOpenCards).
			ToAgent("Wait for an answer.")
	}
	return nil
}

// AddCard puts a logged card on the page; it is void if a stop came after it was raised.
func (g *Locked) AddCard(c Card, m Mark) {
	g.DropStale()
	c.raised = g.clock()
	if g.StoppedSince(m) {
		c.State = CardVoid
	}
	if len(g.cards) >= maxCards {
		oldest := slices.IndexFunc(g.cards, func(c *Card) bool { return !c.Waiting() })
		g.cards = slices.Delete(g.cards, oldest, oldest+1)
	}
	g.cards = append(g.cards, &c)
	g.fitMinutes()
}

func (g *Locked) cardIn(state string, id int64) *Card {
	i := slices.IndexFunc(g.cards, func(c *Card) bool { return c.ID == id && c.State == state })
	if i < 0 {
		return nil
	}
	return g.cards[i]
}

// AnswerCard moves an open card to CardApproving or CardDeclined.
func (g *Gate) AnswerCard(id int64, state string) (Card, error) {
	locked := g.Lock()
	defer locked.Unlock()
	locked.DropStale()
	c := locked.cardIn(CardOpen, id)
	if c == nil {
		return Card{}, RequestNotOpen()
	}
	c.State, c.Refusal, c.RefusalIsNews = state, nil, false
	locked.changes.Notify()
	return *c, nil
}

// ReopenCard gives back a card whose approval opened nothing, with the reason.
func (g *Locked) ReopenCard(id int64, why code.Explanation) {
	if c := g.cardIn(CardApproving, id); c != nil {
		c.State, c.Refusal, c.RefusalIsNews = CardOpen, &why, true
		g.changes.Notify()
	}
}

// VoidSessionCards voids the requests that were about the session that has just ended.
func (g *Locked) VoidSessionCards() {
	for _, c := range g.cards {
		if c.Waiting() && c.InSession != 0 {
			c.State = CardVoid
		}
	}
}

// RefusalTold notes that whoever asked has been told why Approve opened nothing.
func (g *Locked) RefusalTold(id int64) {
	if c := g.cardIn(CardOpen, id); c != nil {
		c.RefusalIsNews = false
	}
}

// ApproveCard completes an approval that opens nothing new. It fails if a stop has voided the card.
func (g *Locked) ApproveCard(id int64, opened string) bool {
	c := g.cardIn(CardApproving, id)
	if c != nil {
		c.State, c.Opened = CardApproved, opened
	}
	return c != nil
}

// RequestNotOpen is the refusal of an answer to a card that is no longer waiting.
func RequestNotOpen() *code.Refusal {
	return code.Refusef(code.NotFound,
		"That request is no longer open: it was answered, it expired, or a stop or a change to its camera voided it.")
}
