package gate

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

const goOn = "Go on, play Lantern"

// A fixture is a gate on fake time. Only one goroutine uses it, so a test may call the methods of
// locked without the lock, beside those of the Gate that take it.
type fixture struct {
	*testing.T
	gate   *Gate
	locked *Locked
	lastID int64
}

func withGate(t *testing.T, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		g := New(func() time.Duration { return time.Since(began) }, &changes.Broadcast{})
		test(&fixture{T: t, gate: g, locked: &g.state})
	})
}

// want checks an error's code. The empty code stands for no error.
func (f *fixture) want(err error, wanted string) {
	f.Helper()
	if wanted == "" && err != nil || wanted != "" && !code.Is(err, wanted) {
		f.Fatalf("got %v, want the code %q", err, wanted)
	}
}

func same[T comparable](f *fixture, what string, got, want T) {
	f.Helper()
	if got != want {
		f.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func (f *fixture) set(change func(*settings.Values)) {
	values := f.gate.Settings()
	change(&values)
	f.locked.SetSettings(values)
}

// announces reports whether those who wait for a change are woken by do.
func (f *fixture) announces(do func()) bool {
	next := f.locked.changes.Next()
	do()
	return changes.Closed(next)
}

// say adds a word for 30 minutes of play, or for looking through the cameras that are given.
func (f *fixture) say(message string, cameras ...*consent.Camera) store.Word {
	f.lastID++
	w := store.Word{ID: f.lastID, At: store.Now(), Text: message, Folded: text.Fold(message), Allowance: consent.Allowance{Allows: consent.Play, Minutes: 30}}
	if cameras != nil {
		w.Allows = consent.Eyes
	}
	f.locked.AddWord(w, consent.Binding{Cameras: cameras}, f.locked.clock(), f.gate.Mark())
	return w
}

// raise adds an open card for 60 minutes, and returns its id.
func (f *fixture) raise(c Card) int64 {
	f.lastID++
	c.ID, c.State, c.At, c.Minutes = f.lastID, CardOpen, time.Now(), 60
	f.locked.AddCard(c, f.gate.Mark())
	return c.ID
}

func (f *fixture) card(id int64) Card {
	c, _ := f.gate.Card(id, "")
	return c
}

func (f *fixture) quoting(instruction string) Opening {
	return Opening{
		Ask: consent.Ask{Allows: consent.Play, Title: "Lantern", Console: "practice"}, Instruction: instruction, Mark: f.gate.Mark(),
	}
}

func (f *fixture) pressing(card int64) Opening {
	o := f.quoting("")
	o.Pressed, o.Card = true, card
	return o
}

func (f *fixture) admit(o Opening, wanted string) Grant {
	f.Helper()
	grant, err := f.locked.Admit(o)
	f.want(err, wanted)
	return grant
}

// A source stands for an outside signal.
type source struct {
	takes time.Duration
	on    bool
}

func (s *source) Read(ctx context.Context) (bool, error) {
	select {
	case <-time.After(s.takes):
		return s.on, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (*source) Retry() {}
func (*source) Close() {}

// wire gives a signal an outside source, which then reads as given. With "" it is not read yet.
func (f *fixture) wire(which Signal, reading string) *source {
	s := &source{}
	f.locked.Wire(which, "http", s)
	if reading != "" {
		f.finish(f.gate.BeginRead(which), reading)
	}
	return s
}

func (f *fixture) finish(r Read, reading string) (now string) {
	var err error
	if reading == Unread {
		err = context.DeadlineExceeded
	}
	_, now = f.locked.FinishRead(r, reading == On, err)
	return now
}
