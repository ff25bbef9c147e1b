// Package restart takes over from the last run: it closes the record of what a crash left open, completes the
// tightenings that the store missed, and reads back what the parts keep in memory. It resumes nothing, and words
// and cards are not among it.
package restart

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/status"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

// Parts are those that keep something over a restart. The wiring has been connected.
type Parts struct {
	Clock    wire.Clock
	Record   *record.Record
	Files    *recordings.Files
	Gate     *gate.Gate
	Play     *session.Slot
	Eyes     *eyes.Set
	Coaching *coaching.Queue
	Proofs   *access.Proofs
	Marks    *checkup.Marks
	Alerts   *alerts.Sender
}

// Recover does nothing that takes longer for a long recording, since no door is open until it returns.
func Recover(p Parts) error {
	unsealed, err := p.Record.UnsealedSessions()
	closeCrashed(p.Record, p.Files)
	lastEnded, endErr := p.loadLastEnd()
	err = errors.Join(err, cmp.Or(
		endErr, loadGate(p.Record.DB, p.Gate), p.loadKeptGuards(), p.loadRevoked(), p.loadSignedOut(), p.Record.Load(), p.loadCoaching(lastEnded),
		p.Eyes.Load(p.Record.DB), p.Marks.Load(p.Record.DB),
	))
	told := info.State{Eyes: p.Eyes.States()} // by the last run, so the owner is not called again
	if len(unsealed) == 0 {
		told.LastEnd = p.Play.LastEnd()
	}
	p.Alerts.Skip(status.Alerts(told, p.Gate.Settings()))
	return errors.Join(err, p.closeRecordings())
}

func (p Parts) loadLastEnd() (time.Time, error) {
	last, _, err := p.Record.SessionPage(0, 1)
	if len(last) == 0 {
		return time.Time{}, err
	}
	s := last[0]
	if s.EndedAt.IsZero() { // the store has not yet taken what closeCrashed queued
		s.EndedAt, err = p.Record.LastKnownOpen(s)
		s.EndedBy, s.EndReason, s.EndDetail = access.Oriel.Label, crash.Reason, crash.Detail
	}
	p.Play.Restore(session.End{
		Session: s.ID, Console: s.Console, Title: s.Title, Reason: s.EndReason, Detail: s.EndDetail, By: s.EndedBy, At: s.EndedAt,
		Release: cmp.Or(s.Release, store.Unconfirmed),
	})
	return s.EndedAt.Time, err
}

// loadCoaching keeps only what was said after the last session. The rules drop what of that is too old.
func (p Parts) loadCoaching(lastEnded time.Time) error {
	unheard, err := p.Record.Unheard()
	withdrawn, factErr := p.Record.Fact(coaching.WithdrawnFact)
	// If the store missed the last withdrawal it may have missed others, so none of these is to be trusted.
	missed := slices.ContainsFunc(unheard, func(w store.Word) bool { return record.ID(w.ID) == withdrawn })
	for _, w := range unheard {
		if w.At.After(lastEnded) && !missed {
			p.Coaching.Add(w, p.Clock()-max(time.Since(w.At.Time), 0))
			continue
		}
		p.Record.Queue(coaching.Message{ID: w.ID, Text: w.Text, Sent: !w.SentAt.IsZero()}.Dropping(0))
	}
	return cmp.Or(err, factErr)
}

func loadGate(db *store.DB, into *gate.Gate) error {
	values := settings.Defaults()
	stored, err := db.Settings()
	for _, s := range stored {
		if spec, known := settings.Find(s.Key); known {
			if err := spec.Set(&values, s.Value); err != nil {
				return fmt.Errorf("the stored setting %s: %w", s.Key, err)
			}
		}
	}
	isOn := func(fact string) bool {
		value, factErr := db.Fact(fact)
		err = cmp.Or(err, factErr)
		return value == gate.On
	}
	for _, which := range gate.Standings {
		on := isOn(string(which))
		into.With(func(g *gate.Locked) { g.Set(which, on) })
	}
	onAir := isOn(gate.OnAirFact)
	into.With(func(g *gate.Locked) {
		g.SetSettings(values)
		if onAir && g.Signal(gate.OnAir).Source == gate.PageSource {
			g.SetPageOnAir(gate.On)
		}
	})
	return err
}

// loadKeptGuards puts in force the guards that the last run tightened and could not write.
func (p Parts) loadKeptGuards() error {
	kept, err := settings.Kept(p.Gate.Settings(), p.Record.Fact)
	for _, c := range kept {
		row := access.Oriel.Row(kind.Setting, c.Summary())
		p.Gate.With(func(g *gate.Locked) { g.SetSettings(c.ApplyTo(g.Settings())) })
		p.Record.Queue(func(tx *store.Tx) { c.Write(tx, row) })
	}
	return err
}

// loadRevoked completes the revocations that the last run could not write.
func (p Parts) loadRevoked() error {
	list, factErr := p.Record.Fact(access.RevokedFact)
	faces, err := p.Record.Faces()
	for _, face := range p.Proofs.RevokeListed(faces, list) {
		row := access.Oriel.Row(kind.Face, wording.RevokedFace(face.Name))
		p.Record.Queue(func(tx *store.Tx) {
			tx.DeleteFace(face.ID)
			tx.AddActivity(row)
		})
	}
	return cmp.Or(err, factErr)
}

// loadSignedOut completes the sign-outs that the last run could not write.
func (p Parts) loadSignedOut() error {
	list, err := p.Record.Fact(access.SignedOutFact)
	for _, write := range p.Proofs.SignIns.EndListed(list) {
		p.Record.Queue(write)
	}
	return err
}
