package gate

import (
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/store"
)

const maxWords = 50 // the most words that can be usable at once

// A Word is a marked message that can still open something.
type Word struct {
	ID                int64      `json:"id,string"`
	Text              string     `json:"text"`
	consent.Allowance            // its Eye is the camera's present name
	Eyes              []string   `json:"eyes,omitempty"` // replaces Eye if the word names several cameras
	ExpiresAt         store.Time `json:"expires_at"`
}

type word struct {
	store.Word
	cameras  consent.Binding
	said     time.Duration
	reserved bool // an opening that is under way is using it
}

// WordLife is how long a word or a card stays usable.
func (g *Locked) WordLife() time.Duration {
	return time.Duration(g.Settings().WordMinutes) * time.Minute
}

func (g *Locked) tooOld(since time.Duration) bool { return g.clock()-since > g.WordLife() }

// RoomForWord refuses another word if too many are unused.
func (g *Gate) RoomForWord() error {
	locked := g.Lock()
	defer locked.Unlock()
	if len(locked.words) >= maxWords {
		return code.Refusef(code.TooMany, "%d words are still unused. Withdraw some; Stop now voids them all.", maxWords)
	}
	return nil
}

// AddWord makes a stored word usable, unless a stop came after it was said.
func (g *Locked) AddWord(w store.Word, cameras consent.Binding, said time.Duration, m Mark) {
	if !g.StoppedSince(m) {
		g.words = append(g.words, &word{Word: w, cameras: cameras, said: said})
		g.fitMinutes()
	}
}

// Withdraw takes a word back. opening reports that it is opening something at this moment.
func (g *Locked) Withdraw(id int64) (text string, opening, found bool) {
	i := slices.IndexFunc(g.words, func(w *word) bool { return w.ID == id })
	if i < 0 {
		return "", false, false
	}
	w := g.words[i]
	g.words = slices.Delete(g.words, i, i+1)
	return w.Text, w.reserved, true
}

// Words lists those that are usable now, newest first.
func (g *Locked) Words() []Word {
	list := []Word{}
	for _, w := range slices.Backward(g.words) {
		if !g.tooOld(w.said) && !w.cameras.Gone() {
			list = append(list, w.shown(g.WordLife()))
		}
	}
	return list
}

func (w *word) shown(life time.Duration) Word {
	shown := Word{w.ID, w.Text, w.Allowance, w.cameras.Names(), store.At(w.At.Add(life))}
	shown.Eye = ""
	if len(shown.Eyes) == 1 {
		shown.Eye, shown.Eyes = shown.Eyes[0], nil
	}
	return shown
}

// fitMinutes cuts the minutes of words and waiting cards to the present limit, so that they state
// what they can open. Raising the limit later gives nothing back.
func (g *Locked) fitMinutes() {
	for _, w := range g.words {
		w.Minutes = min(w.Minutes, Limit(g.Settings(), w.Allows))
	}
	for _, c := range g.cards {
		if c.Waiting() && c.Camera == nil {
			c.Minutes = min(c.Minutes, Limit(g.Settings(), consent.Play))
		}
	}
}

// DropStale forgets the words and cards that are too old, so that no later setting revives them.
func (g *Locked) DropStale() {
	had := len(g.words)
	g.words = slices.DeleteFunc(g.words, func(w *word) bool { return g.tooOld(w.said) })
	changed := len(g.words) != had
	for _, c := range g.cards {
		now := g.present(*c)
		changed, *c = changed || now.State != c.State, now
	}
	if changed {
		g.changes.Notify()
	}
}
