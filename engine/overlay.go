package engine

import (
	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

const hidCaptions = "Hid the captions: the overlay shows no goal, line or coaching."

// HideLine takes what has been said so far off the overlay. It only tightens, so anyone may.
func (e *Engine) HideLine(by Actor) Result {
	return e.tightenAndWait(by, func(t *tightening) Result {
		line := t.play.Broadcast().HideCaptions()
		if line == "" {
			return Result{Summary: "No line is on the overlay."}
		}
		t.AddRow(by.sessionRow(e.play.OpenID(), kind.Captions, "Took "+text.Quote(line)+" off the overlay."))
		return Result{Summary: "The last line is off the overlay."}
	})
}

// HideCaptions keeps the agent's words off the overlay until ShowCaptions, also over a restart.
func (e *Engine) HideCaptions(by Actor) Result {
	return e.tightenAndWait(by, func(t *tightening) Result {
		if already := t.stand(gate.CaptionsHidden, by.sessionRow(e.play.OpenID(), kind.Captions, hidCaptions)); already {
			return Result{Summary: "The captions are hidden already."}
		}
		return Result{Summary: hidCaptions}
	})
}

// ShowCaptions undoes HideCaptions. Lines that were said while they were hidden stay hidden.
func (e *Engine) ShowCaptions(by Actor) (Result, error) {
	row := by.sessionRow(e.play.OpenID(), kind.Captions, "The overlay shows captions again, from the next line.")
	return e.lift(by, gate.CaptionsHidden, row, "The captions are not hidden.")
}

// Overlay reads what may go on air, or nil while nobody plays. While the captions are hidden, it
// holds none of the agent's words.
func (e *Engine) Overlay() *info.Overlay {
	g := e.gate.Lock()
	defer g.Unlock()
	s := e.play.Current()
	if s == nil || s.Purpose != "" {
		return nil
	}
	v, values := s.View(), g.Settings()
	if !v.Open {
		return nil
	}
	o := &info.Overlay{
		Session: v.ID, Title: s.Title, Goal: v.Goal, Owner: values.OwnerName, Agent: values.AgentName,
		Audience: s.Broadcast.Audience(), Reflex: v.Reflex, Now: e.clock(),
		Manual: g.Stands(gate.Manual), TakenOver: v.TakenOver, Redialing: v.Redialing, Pause: info.PauseOf(v),
		Silent: min(e.agents.Silent(""), e.clock()-v.Opened),
	}
	o.AgentThere = e.agents.There(v.Player, values.Silence()) || v.Player == "" && !v.AnsweredAt.IsZero() &&
		o.Silent < values.Silence()
	if g.Stands(gate.CaptionsHidden) {
		o.Goal, o.Reflex.Cue, o.Audience = "", "", session.Audience{Moves: o.Moves}
	}
	return o
}
