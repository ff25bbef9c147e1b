// Package coaching owns the owner's unmarked messages until they are heard. A
// message belongs to the session in which it was said, or else to the next that
// opens within word_minutes, and it is for the conversation that plays.
package coaching

import (
	"slices"
	"sync"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

const maxUnheard = 200

// A Message rides on the agent's answers until she has heard it.
type Message struct {
	ID         int64  `json:"id,string"`
	Text       string `json:"text"`
	AgeSeconds int    `json:"age_seconds"`
	Sent       bool   `json:"-"` // an answer has carried it, though she has not confirmed it
}

type entry struct {
	Message
	said      time.Duration
	inSession bool
	// heardBy is the conversation that heard it before anyone played. The message is kept in case
	// another conversation turns out to be the player.
	heardBy string
}

// A Queue is safe for concurrent use. Wherever its methods take a player, that
// is the conversation that plays, or "" while none does.
type Queue struct {
	clock wire.Clock

	mu        sync.Mutex
	entries   []entry
	inSession bool
}

func New(clock wire.Clock) *Queue { return &Queue{clock: clock} }

// Room refuses another message if too many are unheard.
func (q *Queue) Room() error {
	if len(q.Unheard()) >= maxUnheard {
		return code.Refusef(code.TooMany,
			"%d messages are still unheard. Withdraw some, or send more once the agent has called in.", maxUnheard)
	}
	return nil
}

// Add queues a stored message. said is when it was said, by the engine's clock.
func (q *Queue) Add(w store.Word, said time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	oldestHeard := slices.IndexFunc(q.entries, func(e entry) bool { return e.heardBy != "" })
	if len(q.entries) >= maxUnheard && oldestHeard >= 0 {
		q.entries = slices.Delete(q.entries, oldestHeard, oldestHeard+1)
	}
	q.entries = append(q.entries, entry{
		Message: Message{ID: w.ID, Text: w.Text, Sent: !w.SentAt.IsZero()}, said: said, inSession: q.inSession,
	})
}

// Unheard lists what nobody has heard, oldest first.
func (q *Queue) Unheard() []Message { return q.For("", "") }

// For lists what a conversation should be told, oldest first.
func (q *Queue) For(reader, player string) (list []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.entries {
		if e.isFor(reader, player) {
			e.AgeSeconds = int((q.clock() - e.said).Seconds())
			list = append(list, e.Message)
		}
	}
	return list
}

func (e entry) isFor(reader, player string) bool {
	if player == "" {
		return e.heardBy == ""
	}
	return reader == player && e.heardBy != player
}

// Send notes that an answer is about to carry these messages, and returns those that are still
// queued. The others were withdrawn meanwhile.
func (q *Queue) Send(messages []Message) (going []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, message := range messages {
		if i := slices.IndexFunc(q.entries, func(e entry) bool { return e.ID == message.ID }); i >= 0 {
			q.entries[i].Sent, going = true, append(going, message)
		}
	}
	return going
}

// Hear notes that a conversation has read these messages, and returns those that were for it.
func (q *Queue) Hear(reader, player string, ids []int64) (heard []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, e := range q.entries {
		if e.isFor(reader, player) && slices.Contains(ids, e.ID) {
			q.entries[i].heardBy, heard = reader, append(heard, e.Message)
		}
	}
	if player != "" {
		q.entries = slices.DeleteFunc(q.entries, func(e entry) bool { return e.heardBy == player })
	}
	return heard
}

// Plays forgets what the conversation that now plays has heard already.
func (q *Queue) Plays(player string) { q.Hear(player, player, nil) }

// Withdraw drops a message that nobody has confirmed. If it was Sent, the agent may have it anyway.
func (q *Queue) Withdraw(id int64) []Message {
	return q.drop(func(e entry) bool { return e.ID == id && e.heardBy == "" })
}

// Lapse drops messages that have waited longer than life for a session, and returns the unheard ones.
func (q *Queue) Lapse(life time.Duration) []Message {
	return q.drop(func(e entry) bool { return !e.inSession && q.clock()-e.said > life })
}

// SessionOpened gives the session what is still waiting.
func (q *Queue) SessionOpened() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inSession = true
	for i := range q.entries {
		q.entries[i].inSession = true
	}
}

// SessionEnded drops the session's messages, and returns the unheard ones.
func (q *Queue) SessionEnded() []Message {
	q.mu.Lock()
	q.inSession = false
	q.mu.Unlock()
	return q.drop(func(e entry) bool { return e.inSession })
}

func (q *Queue) drop(which func(entry) bool) (unheard []Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.entries = slices.DeleteFunc(q.entries, func(e entry) bool {
		if which(e) && e.heardBy == "" {
			unheard = append(unheard, e.Message)
		}
		return which(e)
	})
	return unheard
}

// Dropping returns the write which records that an unconfirmed message will not be sent again.
func (m Message) Dropping(session int64) func(*store.Tx) {
	how := store.NeverHeard
	row := access.Oriel.SessionRow(session, kind.NeverHeard, "The agent never heard "+text.Quote(m.Text)+", and now will not.")
	if m.Sent {
		how, row.Kind = store.Sent, kind.Heard
		row.Detail = "The agent was sent " + text.Quote(m.Text) + ", and did not confirm that it read it."
	}
	return func(tx *store.Tx) {
		tx.DropWord(m.ID, how)
		tx.AddActivity(row)
	}
}

// WithdrawnFact names the fact that holds the id of the last coaching that was withdrawn.
const WithdrawnFact = "withdrawn_message"
