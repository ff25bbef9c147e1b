package session

import (
	"cmp"
	"time"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/store"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A View is a session at one instant.
type View struct {
	ID                  int64
	Connected, Open     bool
	Opened, Expires     time.Duration
	OpenedAt, ExpiresAt store.Time
	WasOnAir            bool
	Address             string
	Stage               Stage
	Redialing           bool
	WholeController     bool
	TakenOver           bool
	// It says whether the last letting go was confirmed. It is empty while input is held, or the answer is
	// on its way.
	Release      string
	LetGo        string // It says why the last input was let go, if nobody pressed for that.
	Player       string // This conversation is the one that plays.
	InForce      bool   // Its input is running or held.
	Pause        wire.Pause
	PausePending bool   // Her steps are over or cut off, and the hands have yet to finish her pause.
	CutOff       string // It is LetGo, or else blind, link_lost or expired if that ended her last input.
	Played       bool   // The agent has sent an input since the owner last took over.
	Latency      Latency
	End          *End
	Show
	Held        pad.State
	Unconfirmed bool
	Left        time.Duration
	Controls    pad.State // It is Held with the owner's presses, and only he may see it.
}

// Game is the state in which the agent's play has left the game. It is empty unless she played last.
func (v View) Game() string {
	if !v.Played {
		return ""
	}
	return cmp.Or(v.Pause.State, wire.GameRunning)
}

// View reads each part of the session in turn.
func (s *Session) View() View {
	link, now := s.Link.read(), s.slot.Clock()
	v := View{
		ID: link.id, Connected: changes.Closed(s.connected), Open: link.opened, End: link.end, Release: link.release(now),
		Redialing: link.status.Redialing, WholeController: link.freed != 0, Held: public(link.status), Controls: link.status.Pad,
	}
	v.Unconfirmed = v.Release == store.Unconfirmed
	s.locked(func() {
		v.Opened, v.Expires, v.OpenedAt, v.ExpiresAt, v.Left = s.opened, s.expires, s.openedAt, s.expiresAt, s.expires-now
		v.WasOnAir, v.Address, v.Stage = s.wasOnAir, s.address, s.stage()
	})
	ts := s.Turns
	ts.locked(func() {
		v.Player, v.LetGo, v.CutOff, v.Pause, v.Played = ts.player, ts.letGo, ts.cutOff, ts.belief, ts.played
		v.InForce, v.Latency.Latency = ts.inForce() != nil, ts.samples.Summary(ts.logged)
		v.PausePending = ts.last != nil && (ts.last.pausing() || ts.last.owesPause() && !v.InForce)
	})
	s.Takeovers.locked(func() { v.TakenOver = s.Takeovers.driver != nil })
	s.Broadcast.locked(func() { v.Show = s.Broadcast.show })
	s.Looks.locked(func() { v.Latency.LookAgeMS = s.Looks.ageMS })
	return v
}

// public is the controller as the agent and the audience may see it. The owner may be typing a
// passcode with it.
func public(status wire.Status) pad.State {
	if status.Driven {
		return pad.State{}
	}
	return status.Pad
}
