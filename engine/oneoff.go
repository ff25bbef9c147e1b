package engine

import (
	"context"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const testBusyWait = 2 * time.Second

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
	e.learnScene(ctx, s)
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
	check := info.ConnectionCheck{Console: text.Line(console), Quality: e.gate.Settings().StreamQuality}
	how.purpose = "check the connection"
	s, _, err := e.openSession(by, Open{Console: console, Title: info.CheckTitle, Minutes: new(1)}, how)
	if err == nil {
		err = e.checkPicture(ctx, s, &check)
		e.endOneOff(by, s)
	}
	return e.checked(by, check, s, err)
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

const checkGivenUp = "The check was given up."
