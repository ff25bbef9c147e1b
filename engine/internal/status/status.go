// Package status reads the other parts and says how things stand: the state, the overlay, what the owner is needed
// for, and the checks. It changes nothing.
package status

import (
	"fmt"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/relaying"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/hands/wire"
)

// A Reader has no state of its own. Those of its methods that read one instant take the gate's lock.
type Reader struct {
	Clock    wire.Clock
	Gate     *gate.Gate
	Record   *record.Record
	Play     *session.Slot
	Eyes     *eyes.Set
	Feed     *feed.Hub
	Agents   *presence.Agents
	Coaching *coaching.Queue
	Marks    *checkup.Marks
	Relay    *relaying.Installer
}

// State reads the present. It changes nothing, and never waits for the store.
func (r *Reader) State() info.State {
	g := r.Gate.Lock()
	defer g.Unlock()
	outside := g.Signal(gate.OutsideSwitch)
	st := info.State{
		Mode: info.ModePlay, LastEnd: r.Play.LastEnd(), Words: g.Words(), Eyes: r.Eyes.States(), Unheard: r.Coaching.Unheard(),
		Deploying: g.Deploying(), StoreDown: r.Record.Trouble() != nil, StoreFiles: r.Record.FileTrouble(), Relay: r.Relay.Installed(),
		Signals: info.Signals{OnAir: g.Signal(gate.OnAir), StopSwitch: outside, Outside: outside, PageSwitch: g.Stands(gate.PageSwitch)},
	}
	st.CaptionsHidden = g.Stands(gate.CaptionsHidden)
	st.Cards, st.Answered = g.Cards()
	recording := r.Feed.Recording(r.Play.OpenID())
	st.Feed = info.Feed{
		Viewers: r.Feed.Count(), Ever: r.Marks.Has(checkup.FeedWatched), Recording: recording.Recorder != nil,
		NotRecording: recording.Trouble, RecordingStopped: recording.Stopped, BrokeAt: recording.BrokeAt, ResumedAt: recording.ResumedAt,
	}
	st.Runner = r.Agents.Runner.Load()
	if g.Stands(gate.Manual) {
		st.Mode = info.ModeManual
	}
	if st.Signals.PageSwitch {
		st.Signals.StopSwitch.State = gate.On
	}
	s := r.Play.Current()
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
		Paused: v.Paused, TakenOver: v.TakenOver, Show: v.Show, OnAirArmed: v.WasOnAir, OneOff: s.Purpose != "", Silent: min(r.Agents.Silent(""), r.Clock()-v.Opened),
	}
	return st
}

// Answer is a State as an answer: its id is the open session's, and its summary one status line.
func Answer(st info.State, reader wording.Reader) record.Result {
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
	return record.Result{ID: record.ID(id), Summary: said.Summary().For(reader)}
}

// Overlay reads what may go on air, or nil while nobody plays. With the captions hidden it holds no word of the agent's.
func (r *Reader) Overlay() *info.Overlay {
	g := r.Gate.Lock()
	defer g.Unlock()
	s := r.Play.Current()
	if s == nil || s.Purpose != "" {
		return nil
	}
	v, values := s.View(), g.Settings()
	if !v.Open {
		return nil
	}
	o := &info.Overlay{
		Session: v.ID, Title: s.Title, Goal: v.Goal, Owner: values.OwnerName, Agent: values.AgentName,
		Audience: s.Air().Audience(), Reflex: v.Reflex, Now: r.Clock(),
		Manual: g.Stands(gate.Manual), TakenOver: v.TakenOver, Redialing: v.Redialing,
		Silent: min(r.Agents.Silent(""), r.Clock()-v.Opened),
	}
	o.AgentThere = r.Agents.There(v.Player, values.Silence()) || v.Player == "" && !v.AnsweredAt.IsZero() && o.Silent < values.Silence()
	if g.Stands(gate.CaptionsHidden) {
		o.Goal, o.Reflex.Cue, o.Audience = "", "", session.Audience{Moves: o.Moves}
	}
	return o
}

// SafeToRestart says what a restart would cut short, or returns nil. It does not take the gate's lock.
func (r *Reader) SafeToRestart() error {
	switch s, watch := r.Play.Current(), r.Eyes.Watch(); {
	case s != nil && s.View().Open:
		return wording.UnsafeInPlay(s.Title, s.Console, s.View().ExpiresAt.Time)
	case s != nil:
		return wording.UnsafeConnecting(s.Title, s.Console)
	case watch != nil:
		return wording.UnsafeInWatch(watch.Eye, watch.ExpiresAt.Time)
	}
	return nil
}

// Settings lists every setting.
func (r *Reader) Settings() ([]info.Setting, error) {
	stored, err := r.Record.Settings()
	if err != nil {
		return nil, err
	}
	values, list := r.Gate.Settings(), []info.Setting(nil)
	for _, spec := range settings.All {
		s := info.Setting{
			Key: spec.Key, Value: spec.Get(values), Text: spec.Text(values), Default: spec.Default, Range: spec.Range,
			Help: spec.Help, Choices: spec.Choices, Guard: spec.Loosens != nil, DadOnly: spec.DadOnly,
		}
		for _, row := range stored {
			if row.Key == s.Key {
				s.ChangedBy, s.ChangedAt = row.ChangedBy, row.ChangedAt
			}
		}
		list = append(list, s)
	}
	return list, nil
}

// Alerts lists all for which the owner is needed now.
func Alerts(st info.State, values settings.Values) (list []alerts.Alert) {
	add := func(kind alerts.Kind, id int64, path string, said wording.Alert) {
		list = append(list, alerts.Alert{Kind: kind, ID: id, Path: path, Alert: said})
	}
	for _, card := range st.Cards {
		add(alerts.Request, card.ID, "/", wording.RequestAlert(values.AgentName, card.Request(), card.Why))
	}
	if p := st.Play; p != nil {
		if st.Mode == info.ModePlay && !p.OneOff && (p.Silent >= values.Silence() || p.LetGo == wording.BySilence) {
			add(alerts.Silent, p.ID, "/", wording.SilenceAlert(values.AgentName, p.Title, values.Silence()))
		}
		if p.Release == store.Unconfirmed {
			add(alerts.Unconfirmed, p.ID, "/", wording.UnconfirmedAlert(p.Console))
		}
	}
	if end := st.LastEnd; end != nil {
		if end.Unconfirmed() {
			add(alerts.Unconfirmed, end.Session, "/", wording.UnconfirmedAlert(end.Console))
		}
		if end.By == access.Oriel.Label && end.Reason != stoprules.Closed && end.Session != 0 {
			add(alerts.Ended, end.Session, fmt.Sprintf("/sessions/%d", end.Session), wording.EndAlert(end.Title, end.Console, end.Why()))
		}
	}
	if st.StoreDown {
		add(alerts.StoreFailed, 0, "/", wording.StoreAlert())
	}
	return append(list, recordingAlerts(st)...)
}
