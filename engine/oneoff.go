package engine

import (
	"context"
	"time"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A oneOff describes a session that serves one purpose, and is ended by the method that opened it.
type oneOff struct {
	purpose string
	presses pad.Buttons
	dial    func(*wire.Open)       // changes how it connects
	begun   func(*session.Session) // is given the session before it connects
}

func (e *Engine) endOneOff(by Actor, s *session.Session) {
	by.call = nil // the call has its receipt already
	e.tightenAndWait(by, func(t *tightening) Result {
		if e.play.Current() == s {
			t.endPlay(stoprules.End{Reason: stoprules.Closed, Detail: "It was opened only to " + s.Purpose + "."})
		}
		return Result{}
	})
	<-s.Gone()
}

func (e *Engine) firstFrame(ctx context.Context, s *session.Session, wait time.Duration) (*seen, error) {
	for limit := time.Now().Add(wait); ; time.Sleep(50 * time.Millisecond) {
		picture, err := e.see(ctx, s, wire.Look{}, false)
		if err == nil || changes.Closed(s.Ended()) || ctx.Err() != nil || time.Now().After(limit) {
			return picture, err
		}
	}
}
