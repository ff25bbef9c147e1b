package engine

import (
	"context"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	// pressFrameWait is how long a single press waits for the first frame.
	pressFrameWait = 5 * time.Second
	// sceneLearningTime is how long the hands must watch a scene to tell a change from its own motion.
	sceneLearningTime = 350 * time.Millisecond
)

// PressOnce connects on the owner's word, presses one button, reports what changed, and disconnects.
func (e *Engine) PressOnce(ctx context.Context, by Actor, o Open, button string) (Result, error) {
	pressed, err := pad.ParseButton(button)
	if err != nil {
		err = code.Refuse(code.BadArgs, fmt.Errorf("button: %w", err))
		return Result{}, e.logRefusal(by, kind.OpenRefused, "pressing "+text.Quote(button)+" once"+onWords(o.Instruction), err)
	}
	name := pressed.Names()[0]
	o.Minutes = new(1)
	s, opened, err := e.openSession(by, o, oneOff{purpose: "press " + name + " once", presses: pressed})
	if err != nil {
		return Result{}, err
	}
	defer e.endOneOff(by, s)
	// The word is spent, so the press is made even if the caller has left.
	ctx = context.WithoutCancel(ctx)
	_, _ = e.firstFrame(ctx, s, pressFrameWait) // without one the press goes ahead, and its answer says so
	changes.Await(sceneLearningTime, s.Ended())
	result, err := e.Play(ctx, by, PlayRequest{
		Session: opened.ID, Purpose: s.Purpose, Wait: true,
		Sequence: pad.Sequence{Steps: []pad.Step{{Tap: name}}}, Until: &cue.Cue{Name: wire.UntilChanged}, Timeout: 2 * time.Second,
	})
	if err != nil {
		return Result{}, err
	}
	e.endOneOff(by, s)
	return pressedOnce(result, name, s), nil
}

// pressedOnce rewords the answer to an input for a single press, whose session has ended.
func pressedOnce(result Result, button string, s *session.Session) Result {
	played := result.Data.(*info.Played)
	if played.Ending == wire.RanDone {
		screen := screenPhrases[played.Screen]
		if played.Sight == nil {
			screen = "no picture came"
		}
		played.SecondsLeft = 0
		result.Summary = text.StatusLine("Pressed "+button+" once on "+s.Console, screen, "disconnected", played.Reminding())
	}
	if end := s.View().End; end != nil && end.Unconfirmed() {
		played.Release, result.Summary = store.Unconfirmed, result.Summary+" "+unconfirmed
	}
	return result
}
