package engine

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

const (
	checkFrameWait = 15 * time.Second // how long a check waits for the first frame
	testBusyWait   = 2 * time.Second  // how long the page's test waits for a busy console
	checkGivenUp   = "The check was given up."
)

// CheckConnection connects by the owner's press, waits for a picture, and disconnects. It ends when
// its caller leaves. The passcode is sent only if the console asks for one.
func (e *Engine) CheckConnection(ctx context.Context, by Actor, console, passcode string) info.ConnectionCheck {
	connecting, connected := context.WithCancel(context.Background())
	defer connected()
	return e.checkConnection(ctx, by, console, oneOff{
		dial:  func(o *wire.Open) { o.PasscodeTries = 1 },
		begun: func(s *session.Session) { go e.attendCheck(ctx, connecting, by, s, passcode) },
	})
}

// TestConsole is CheckConnection for the page. The page asks for a passcode itself, and should soon
// hear of a busy console.
func (e *Engine) TestConsole(by Actor, console string) info.ConnectionCheck {
	return e.checkConnection(e.life, by, console, oneOff{dial: func(o *wire.Open) { o.BusyWait = testBusyWait }})
}

func (e *Engine) checkConnection(ctx context.Context, by Actor, console string, how oneOff) info.ConnectionCheck {
	check := info.ConnectionCheck{Console: text.Line(console), Quality: e.Values().StreamQuality, Stages: []info.TimedStage{}}
	how.purpose = "check the connection"
	s, _, err := e.openSession(by, Open{Console: console, Title: info.CheckTitle, Minutes: new(1)}, how)
	if err == nil {
		err = e.checkPicture(ctx, s, &check)
		e.endOneOff(by, s)
	}
	lastStage := "starting"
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
		why := e.Explain(by, err)
		check.Code, check.Summary, check.Failed = why.Code, why.Reason, lastStage
	}
	return check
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
	remedy := "Set stream_quality to 360p30 and try again, and check that no firewall drops UDP from the console."
	switch sight.State {
	case wire.SightBlocked:
		remedy = "The console will not stream what is on screen. Go to its home screen and try again."
	case wire.SightDecoderDown:
		remedy = "Video arrived, but ffmpeg did not decode it. Check that this ffmpeg has an H.264 decoder."
	}
	return code.Refusef(code.NoFrame, "It connected, but no picture came in %.0f s. %s", checkFrameWait.Seconds(), remedy)
}

// attendCheck answers the console's question for a passcode, and gives up when the caller leaves.
func (e *Engine) attendCheck(caller, connecting context.Context, by Actor, s *session.Session, passcode string) {
	giveUp := func(why error) { e.play.Listener.HandsLost(s, why, checkGivenUp) }
	defer context.AfterFunc(caller, func() { giveUp(code.Refusef(stoprules.Closed, checkGivenUp)) })()
	if e.changes.Until(connecting, session.ConnectLimit, func() bool { return s.View().Stage.Name == wire.StagePasscode }) {
		if text.Line(passcode) == "" {
			giveUp(code.Refusef(code.PasscodeNeeded,
				"The console asks for its user's login passcode. Run the check again, and type it when asked."))
		} else if _, err := e.Passcode(by, passcode); err != nil && s.WhyNotOpen() == nil {
			giveUp(err)
		}
	}
	<-connecting.Done()
}
