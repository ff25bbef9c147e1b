package engine

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

const (
	// A single press, and a check of the connection, wait this long for the first frame.
	pressFrameWait = 5 * time.Second
	checkFrameWait = 15 * time.Second
	// sceneLearningTime is how long the hands must watch a scene to tell a change from its own motion.
	sceneLearningTime = 350 * time.Millisecond
)

func (e *Engine) firstFrame(ctx context.Context, s *session.Session, wait time.Duration) (*seen, error) {
	for limit := time.Now().Add(wait); ; time.Sleep(50 * time.Millisecond) {
		picture, err := e.see(ctx, s, wire.Look{}, false)
		if err == nil || changes.Closed(s.Ended()) || ctx.Err() != nil || time.Now().After(limit) {
			return picture, err
		}
	}
}

// learnScene waits until the hands can tell what a single press changes. If no frame comes, the press
// goes ahead, and its answer says so.
func (e *Engine) learnScene(ctx context.Context, s *session.Session) {
	_, _ = e.firstFrame(ctx, s, pressFrameWait)
	changes.Await(sceneLearningTime, s.Ended())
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

// checkPicture waits for a connection's first picture, and notes in the check how good it is.
func (e *Engine) checkPicture(ctx context.Context, s *session.Session, check *info.ConnectionCheck) error {
	picture, err := e.firstFrame(ctx, s, checkFrameWait)
	if err == nil {
		check.Sight, check.Summary = picture.State, text.StatusLine("Connected and saw the picture", picture.Phrase())
		return nil
	}
	if !code.Is(err, code.NoFrame) {
		return err
	}
	sight, _ := code.DataOf[session.Sight](err)
	check.Sight = sight.State
	return checkSawNothing(sight.State, checkFrameWait)
}

// checked completes a check with how far it came. s is nil if it never began to connect.
func (e *Engine) checked(by Actor, check info.ConnectionCheck, s *session.Session, err error) info.ConnectionCheck {
	lastStage := "starting"
	check.Stages = []info.TimedStage{}
	if s != nil {
		for _, stage := range s.Stages() {
			check.Stages = append(check.Stages, info.TimedStage{Stage: stage, AfterMS: stage.After.Milliseconds()})
			lastStage = stage.Name
		}
		if s.Open.Console != nil {
			check.Model = s.Open.Console.Model
		}
	}
	check.OK = err == nil
	if !check.OK {
		why := record.Explain(err, e.reader(by))
		check.Code, check.Summary, check.Failed = why.Code, why.Reason, lastStage
	}
	return check
}

const unconfirmed = "The console did not confirm that the controller was let go. Check that nothing is held on it."

func checkSawNothing(state string, waited time.Duration) *Refusal {
	remedy := "Set stream_quality to 360p30 and try again, and check that no firewall drops UDP from the console."
	switch state {
	case wire.SightBlocked:
		remedy = "The console will not stream what is on screen. Go to its home screen and try again."
	case wire.SightDecoderDown:
		remedy = "Video arrived, but ffmpeg did not decode it. Check that this ffmpeg has an H.264 decoder."
	}
	return code.Refusef(code.NoFrame, "It connected, but no picture came in %.0f s. %s", waited.Seconds(), remedy)
}
