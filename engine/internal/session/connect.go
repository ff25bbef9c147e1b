package session

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

const (
	maxStages             = 200
	stageCheckingPasscode = "ctrl"
	verdictWait           = 10 * time.Second
	// ConnectLimit outlasts a busy console, and then leaves the owner time to type a login passcode.
	ConnectLimit = 5 * time.Minute
)

// A Stage is one step of connecting.
type Stage struct {
	Name  string        `json:"stage"`
	Note  string        `json:"note"`
	Wrong bool          `json:"-"` // The console asks for the passcode again.
	After time.Duration `json:"-"`
}

// stage and addStage need the lock.
func (s *Session) stage() Stage {
	if len(s.stages) == 0 {
		return Stage{Name: "starting", Note: "Starting."}
	}
	return s.stages[len(s.stages)-1]
}

func (s *Session) addStage(p wire.Progress) {
	s.stages = append(s.stages[max(len(s.stages)-maxStages+1, 0):], Stage{p.Stage, p.Note, p.Wrong, s.slot.Clock() - s.Began})
	slog.Info("connecting", "console", s.Console, "stage", p.Stage, "note", p.Note)
	s.slot.Changes.Notify()
}

// Stages lists the steps of connecting so far.
func (s *Session) Stages() (stages []Stage) {
	s.locked(func() { stages = slices.Clone(s.stages) })
	return stages
}

// Connect lets the hands start, and waits until the console takes input. The session's time runs
// from then.
func (s *Session) Connect() error {
	close(s.cleared)
	select {
	case <-s.connected:
	case <-s.Ended():
	}
	if err := s.WhyNotOpen(); err != nil {
		return err
	}
	s.locked(func() {
		s.opened, s.openedAt = s.slot.Clock(), store.Now()
		s.expires, s.expiresAt = s.opened+s.Span, store.At(s.openedAt.Add(s.Span))
		s.Link.send(wire.Request{Expires: new(s.expires)})
	})
	return nil
}

// WhyNotOpen is nil unless the session ended before it could open.
func (s *Session) WhyNotOpen() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if end := s.lastEnd(); end != nil {
		return code.Refusef(code.Stopped, "It was stopped while connecting (%s): %s", end.Reason, end.Detail).With(lastEnd{*end})
	}
	return s.failure
}

// Fail gives up an attempt that never opened, which leaves no session on the record.
func (s *Session) Fail(why error) {
	s.locked(func() {
		if s.Link.close(nil) {
			s.failure = why
		}
	})
}

// passcode answers a console that is asking for its login passcode, and waits a moment for what it
// says.
func (s *Session) passcode(ctx context.Context, passcode string) error {
	var asked bool
	s.locked(func() {
		if asked = s.stage().Name == wire.StagePasscode; asked {
			s.Link.send(wire.Request{Passcode: &passcode})
			s.addStage(wire.Progress{Stage: stageCheckingPasscode, Note: "Checking the passcode."})
		}
	})
	if !asked {
		return noPasscodeWanted()
	}
	s.slot.Changes.Until(ctx, verdictWait, func() bool {
		v := s.View()
		return v.Stage.Name != stageCheckingPasscode || v.Connected || changes.Closed(s.Ended())
	})
	if s.View().Stage.Wrong {
		return code.Refusef(code.PasscodeWrong, "The console says that the passcode is wrong. Type it again.")
	}
	return s.WhyNotOpen()
}
