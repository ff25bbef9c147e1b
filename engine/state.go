package engine

import (
	"cmp"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/hands/wire"
)

// State reads the present. It changes nothing, and never waits for the store.
func (e *Engine) State() info.State {
	g := e.gate.Lock()
	defer g.Unlock()
	outside := g.Signal(gate.OutsideSwitch)
	st := info.State{
		Mode: info.ModePlay, LastEnd: e.play.LastEnd(), Words: g.Words(), Eyes: e.eyes.States(), Unheard: e.coaching.Unheard(),
		Deploying: g.Deploying(), StoreDown: e.record.Trouble() != nil, StoreFiles: e.record.FileTrouble(), Relay: e.relay.Installed(),
		Signals: info.Signals{OnAir: g.Signal(gate.OnAir), StopSwitch: outside, Outside: outside, PageSwitch: g.Stands(gate.PageSwitch)},
	}
	st.CaptionsHidden = g.Stands(gate.CaptionsHidden)
	st.Cards, st.Answered = g.Cards()
	recording := e.feed.Recording(e.play.OpenID())
	st.Feed = info.Feed{
		Viewers: e.feed.Count(), Ever: e.marks.Has(checkup.FeedWatched), Recording: recording.Recorder != nil,
		NotRecording: recording.Trouble, RecordingStopped: recording.Stopped, BrokeAt: recording.BrokeAt, ResumedAt: recording.ResumedAt,
	}
	st.Runner = e.runner.Load()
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
		st.Connecting = &info.Connecting{Console: s.Console, Title: s.Title, Words: s.Grounds.Words(), Stage: v.Stage, WantsPasscode: v.Stage.Name == wire.StagePasscode}
		return st
	}
	st.Play = &info.Playing{
		ID: v.ID, Console: s.Console, Title: s.Title, OpenedBy: s.OpenedBy, OpenedAt: v.OpenedAt, ExpiresAt: v.ExpiresAt,
		SecondsLeft: max(int(v.Left.Seconds()), 0), Grounds: s.Grounds.Kind, Words: s.Grounds.Words(), Pad: v.Held.Step(), Held: v.Controls, Public: v.Held,
		Release: v.Release, LetGo: v.LetGo, WholeController: v.WholeController, Latency: v.Latency, Redialing: v.Redialing,
		TakenOver: v.TakenOver, Show: v.Show, OnAirArmed: v.WasOnAir, OneOff: s.Purpose != "", Silent: min(e.agents.Silent(""), e.clock()-v.Opened),
	}
	tellOfPause(st.Play, v, st.Mode)
	return st
}

// tellOfPause says whether the game is paused, and what became of it if the agent's play was cut off.
func tellOfPause(p *info.Playing, v session.View, mode string) {
	p.Pause, p.Paused = info.PauseOf(v.Pause), v.Pause.State == wire.GamePaused
	p.CutOff, p.Unsettled = v.LetGo, v.InForce
	if mode == info.ModeManual {
		p.CutOff = stoprules.ByManual
	}
	if v.Played && !v.TakenOver && !p.OneOff && !p.Unsettled {
		p.Game = cmp.Or(v.Pause.State, wire.GameRunning)
	}
}

// Status is State, and the same as an answer: its id is the open session's, and its summary one status line.
func (e *Engine) Status(by Actor) (info.State, Result) {
	st := e.State()
	said := wording.Status{Manual: st.Mode == info.ModeManual, Words: len(st.Words), Requests: len(st.Cards)}
	var id int64
	switch {
	case st.Play != nil:
		id, said.Title, said.Console = st.Play.ID, st.Play.Title, st.Play.Console
		said.Now = wording.Now{Held: st.Play.Public, Paused: st.Play.Paused, Unconfirmed: st.Play.Release == store.Unconfirmed, Left: time.Duration(st.Play.SecondsLeft) * time.Second}
	case st.Connecting != nil:
		said.Connecting, said.Stage = st.Connecting.Console, st.Connecting.Name
	case st.LastEnd != nil:
		said.LastEnd, said.Unconfirmed = st.LastEnd.Reason, st.LastEnd.Unconfirmed()
	}
	for _, eye := range st.Eyes {
		if eye.Recording != nil {
			said.Recording = eye.Name
		} else if eye.Open {
			said.OpenEyes = append(said.OpenEyes, eye.Name)
		}
	}
	if st.Signals.StopSwitch.State != gate.Off {
		said.StopSwitch = st.Signals.StopSwitch.State
	}
	return st, Result{ID: record.ID(id), Summary: said.Summary().For(e.reader(by))}
}
