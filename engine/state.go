package engine

import (
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// State reads the present. It changes nothing, and never waits for the store.
func (e *Engine) State() info.State {
	g := e.gate.Lock()
	defer g.Unlock()
	outside := g.Signal(gate.OutsideSwitch)
	st := info.State{
		Mode: info.ModePlay, LastEnd: e.play.LastEnd(), Words: g.Words(), Eyes: e.eyes.States(), Unheard: e.coaching.Unheard(),
		Deploying: g.Deploying(), StoreDown: e.record.Trouble() != nil, StoreFiles: e.record.FileTrouble(),
		Runner: e.runner.Load(), CaptionsHidden: g.Stands(gate.CaptionsHidden),
		Signals: info.Signals{
			OnAir: g.Signal(gate.OnAir), StopSwitch: outside, Outside: outside, PageSwitch: g.Stands(gate.PageSwitch),
		},
	}
	st.Cards, st.Answered = g.Cards()
	recording := e.feed.Recording(e.play.OpenID())
	st.Feed = info.Feed{
		Viewers: e.feed.Count(), Ever: e.marked(feedWatched), Recording: recording.Recorder != nil,
		NotRecording: recording.Trouble, RecordingStopped: recording.Stopped,
		BrokeAt: recording.BrokeAt, ResumedAt: recording.ResumedAt,
	}
	if g.Stands(gate.Manual) {
		st.Mode = info.ModeManual
	}
	if st.Signals.PageSwitch {
		st.Signals.StopSwitch.State = gate.On
	}
	s := e.play.Current()
	if s == nil {
		return st
	}
	v := s.View()
	if !v.Open {
		st.Connecting = &info.Connecting{
			Console: s.Console, Title: s.Title, Words: s.Grounds.Words(),
			Stage: v.Stage, WantsPasscode: v.Stage.Name == wire.StagePasscode,
		}
		return st
	}
	st.Play = &info.Playing{
		ID: v.ID, Console: s.Console, Title: s.Title, OpenedBy: s.OpenedBy, OpenedAt: v.OpenedAt, ExpiresAt: v.ExpiresAt,
		SecondsLeft: max(int(v.Left.Seconds()), 0), Grounds: s.Grounds.Kind, Words: s.Grounds.Words(),
		Pad: v.Held.Step(), Held: v.Controls, Public: v.Held, Release: v.Release, LetGo: v.LetGo, Latency: v.Latency,
		WholeController: v.WholeController, Redialing: v.Redialing, TakenOver: v.TakenOver, Show: v.Show,
		OnAirArmed: v.WasOnAir, OneOff: s.Purpose != "", Silent: min(e.agents.Silent(""), e.clock()-v.Opened),
	}
	tellOfPause(st.Play, v, st.Mode)
	return st
}

// tellOfPause says whether the game is paused, and what became of it if the agent's play was cut off.
func tellOfPause(p *info.Playing, v session.View, mode string) {
	p.Pause, p.Paused = info.PauseOf(v), v.Pause.State == wire.GamePaused
	p.CutOff, p.Unsettled = v.CutOff, v.InForce || v.PausePending
	if mode == info.ModeManual {
		p.CutOff = stoprules.ByManual
	}
	if !p.OneOff && !p.Unsettled {
		p.Game = v.Game()
	}
}

// Status returns the State, and an answer with the open session's id and one status line.
func (e *Engine) Status(by Actor) (info.State, Result) {
	st := e.State()
	var id int64
	var parts []string
	switch p, end := st.Play, st.LastEnd; {
	case p != nil:
		id, parts = p.ID, []string{
			"Playing " + text.Quote(p.Title) + " on " + p.Console, pausePhrase(p.Pause, false),
			holding(p.Public, p.Release == store.Unconfirmed), text.TimeLeft(time.Duration(p.SecondsLeft)*time.Second, true),
		}
	case st.Connecting != nil:
		parts = []string{"Connecting to " + st.Connecting.Console + " (" + st.Connecting.Name + ")"}
	case end != nil:
		parts = []string{
			"No play session is open; the last one ended (" + end.Reason + ")",
			text.When(end.Unconfirmed(), "its release was not confirmed"),
		}
	default:
		parts = []string{"No play session is open"}
	}
	for _, eye := range st.Eyes {
		if eye.Recording != nil {
			parts = append(parts, "recording "+eye.Name)
		} else if eye.Open {
			parts = append(parts, "the eye "+eye.Name+" is open")
		}
	}
	parts = append(parts, text.When(st.Mode == info.ModeManual, inManual),
		text.When(st.Signals.StopSwitch.State != gate.Off, "the stop switch is "+st.Signals.StopSwitch.State),
		text.When(len(st.Words) > 0, text.Count(len(st.Words), "usable word")),
		text.When(len(st.Cards) > 0, text.Count(len(st.Cards), "request")+" waiting for "+text.Owner))
	return st, Result{ID: record.ID(id), Summary: e.summary(by, text.StatusLine(parts...))}
}
