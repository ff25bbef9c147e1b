package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// loadLastRun takes over from the last run. It closes the record of what a crash left open,
// completes the tightenings that the store missed, and reads back what the parts keep in memory.
// Words and cards are not read back. No door is open until it returns, so it does nothing that
// takes longer for a long recording.
func (e *Engine) loadLastRun() error {
	unsealed, err := e.record.UnsealedSessions()
	e.closeCrashed()
	lastEnded, endErr := e.loadLastEnd()
	facts, factsErr := e.record.Facts()
	for _, mark := range allMarks {
		e.marks.Store(mark, facts[mark])
	}
	err = errors.Join(err, cmp.Or(
		endErr, factsErr, e.loadGate(facts), e.loadProofs(facts), e.record.Load(),
		e.loadCoaching(lastEnded, facts[coaching.WithdrawnFact]), e.eyes.Load(e.record.DB),
	))
	told := info.State{Eyes: e.eyes.States()} // the last run told the owner of these, so he is not called again
	if len(unsealed) == 0 {
		told.LastEnd = e.play.LastEnd()
	}
	e.alerts.Skip(dueAlerts(told, e.gate.Settings()))
	return errors.Join(err, e.closeRecordings())
}

func (e *Engine) loadLastEnd() (time.Time, error) {
	last, _, err := e.record.SessionPage(0, 1)
	if len(last) == 0 {
		return time.Time{}, err
	}
	s := last[0]
	if s.EndedAt.IsZero() { // the store has not yet taken what closeCrashed queued
		s.EndedAt, err = e.record.LastKnownOpen(s)
		s.EndedBy, s.EndReason, s.EndDetail = access.Oriel.Label, crash.Reason, crash.Detail
	}
	e.play.Restore(session.End{
		Session: s.ID, Console: s.Console, Title: s.Title, Reason: s.EndReason, Detail: s.EndDetail, By: s.EndedBy, At: s.EndedAt,
		Release: cmp.Or(s.Release, store.Unconfirmed), Game: s.Game,
	})
	return s.EndedAt.Time, err
}

// loadCoaching reads back the coaching since the last session. enforce drops what is too old.
func (e *Engine) loadCoaching(lastEnded time.Time, withdrawn string) error {
	unheard, err := e.record.Unheard()
	// If the store missed the last withdrawal it may have missed others, so all of it is dropped.
	missed := slices.ContainsFunc(unheard, func(w store.Word) bool { return record.ID(w.ID) == withdrawn })
	for _, w := range unheard {
		if w.At.After(lastEnded) && !missed {
			e.coaching.Add(w, e.clock()-max(time.Since(w.At.Time), 0))
			continue
		}
		e.record.Queue(coaching.Message{ID: w.ID, Text: w.Text, Sent: !w.SentAt.IsZero()}.Dropping(0))
	}
	return err
}

// loadGate puts in force the settings, the guards that the last run tightened and could not write,
// and the switches.
func (e *Engine) loadGate(facts map[string]string) error {
	values := settings.Defaults()
	stored, err := e.record.Settings()
	for _, s := range stored {
		if spec, known := settings.Find(s.Key); known {
			if err := spec.Set(&values, s.Value); err != nil {
				return fmt.Errorf("the stored setting %s: %w", s.Key, err)
			}
		}
	}
	for _, c := range settings.Kept(values, facts) {
		row := oriel.row(kind.Setting, c.Summary())
		values = c.ApplyTo(values)
		e.record.Queue(func(tx *store.Tx) { c.Write(tx, row) })
	}
	g := e.gate.Lock()
	defer g.Unlock()
	g.SetSettings(values)
	for _, which := range gate.Standings {
		g.Set(which, facts[string(which)] == gate.On)
	}
	if facts[gate.OnAirFact] == gate.On && g.Signal(gate.OnAir).Source == gate.PageSource {
		g.SetPageOnAir(gate.On)
	}
	return err
}

// loadProofs completes the revocations and sign-outs that the last run could not write.
func (e *Engine) loadProofs(facts map[string]string) error {
	faces, err := e.record.Faces()
	for _, face := range e.proofs.RevokeListed(faces, facts[access.RevokedFact]) {
		row := oriel.row(kind.Face, revokedFace(face.Name))
		e.record.Queue(func(tx *store.Tx) {
			tx.DeleteFace(face.ID)
			tx.AddActivity(row)
		})
	}
	for _, write := range e.proofs.SignIns.EndListed(facts[access.SignedOutFact]) {
		e.record.Queue(write)
	}
	return err
}
