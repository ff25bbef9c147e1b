package engine

import (
	"context"
	"runtime"
	"strings"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

const (
	// MaxWait is the longest that any call waits, well inside the time that MCP clients allow.
	MaxWait = session.MaxWait
	// logLimit is how long an input may run before its receipt is written.
	logLimit = 2 * time.Second
)

// A PlayRequest is one call of Play.
type PlayRequest = session.PlayRequest

// Play runs a sequence. The console gets it first and the receipt follows; if that cannot
// be written, the hands let go. So they do if the caller hangs up while it waits.
func (e *Engine) Play(ctx context.Context, by Actor, in PlayRequest) (result Result, err error) {
	defer func() { err = e.logRefusal(by, kind.InputRefused, "an input", err) }()
	coached := e.knownTo(by).Coaching
	order, err := e.compile(ctx, in)
	if err != nil {
		return Result{}, err
	}
	r, err := e.send(by, in, order)
	if err != nil {
		return Result{}, err
	}
	runtime.Gosched() // Otherwise the goroutine that writes to the hands would wait behind the receipt.
	if order.Wait {
		hungUp := func() { e.letGoOf(r.session, stoprules.ByHangUp, "", r.sent) }
		stop := context.AfterFunc(ctx, hungUp)
		defer func() {
			if stop() && ctx.Err() != nil { // A context is done a moment before it runs its functions.
				hungUp()
			}
		}()
	} else {
		r.sent.AwaitStart()
	}
	if result, err = r.log(); err != nil {
		return Result{}, err
	}
	if order.Wait {
		r.follow(ctx, coached)
	}
	switch {
	case r.session.Turns.Progress(r.sent).Refusal != nil:
		return Result{}, r.session.Turns.Tell(r.sent).Refusal
	case order.Wait:
		return r.tell(ctx, true), nil
	case order.LookNow:
		return r.answerSoFar(e.see(ctx, r.session, wire.Look{View: order.View}, true)), nil
	}
	return result, nil
}

// compile checks an input whole, against the open session's playbook and pictures.
func (e *Engine) compile(ctx context.Context, in PlayRequest) (session.Order, error) {
	s, err := e.play.Open()
	if err != nil {
		return session.Order{}, err
	}
	book, err := e.games.Book(s.Title)
	if err != nil {
		return session.Order{}, err
	}
	return s.Prepare(ctx, in, book)
}

// A playCall is an input that has been sent, with what its sender is to be told of it.
type playCall struct {
	e       *Engine
	by      Actor
	session *session.Session
	sent    *session.Turn

	earlier     *session.Progress
	interrupted bool    // Coaching ended the wait.
	said        account // The last answer was made from this.
}

// send checks and sends under the gate's lock, so no input can pass a stop.
func (e *Engine) send(by Actor, in PlayRequest, order session.Order) (*playCall, error) {
	r := &playCall{e: e, by: by}
	var err error
	e.tightenAsOriel(func(t *tightening) {
		t.enforce()
		r.session, err = t.sessionFor(in)
		if err == nil {
			r.sent, err = r.session.Send(by.who.Conversation, order)
		}
	})
	if err == nil {
		e.coaching.Plays(by.who.Conversation)
	}
	return r, err
}

func (t *tightening) sessionFor(in PlayRequest) (*session.Session, error) {
	s, err := t.play.Open()
	if err != nil {
		return nil, err
	}
	switch id, open := strings.TrimSpace(in.Session), s.View().ID; {
	case id == "":
		return nil, code.Refusef(code.BadArgs, `session is missing. Give the id from open_play, as in "session": "%d".`, open)
	case id != record.ID(open) || s.Purpose != in.Purpose:
		return nil, code.Refusef(code.WrongSession, "That input was for session %s, which is not the one open for play.", text.Quote(id)).
			ToAgent("Check status before playing on.")
	case t.gate.Stands(gate.Manual):
		return nil, gate.InManual()
	}
	if err := t.record.Trouble(); err != nil {
		return nil, code.StoreFault(err)
	}
	return s, nil
}

// log writes the input's row and receipt. Both are completed when its steps are over.
func (r *playCall) log() (Result, error) {
	stalled := time.AfterFunc(logLimit, r.letGoUnlogged)
	result, err := r.e.commit(r.by, func(tx *store.Tx) (Result, error) {
		session := r.session.Row(tx)
		row := tx.AddActivity(r.by.sessionRow(session, kind.Input, account{r.session.Turns.Progress(r.sent)}.row(maxRow)))
		tx.AddInput(row, session)
		tx.OnCommit(func() { r.session.Logged(r.sent, row) })
		return r.answerSoFar(nil, nil), nil
	})
	if stalled.Stop() && err != nil {
		r.letGoUnlogged()
	}
	return result, err
}

// letGoUnlogged lets go of an input whose receipt is not written, and takes no more until the log
// has caught up.
func (r *playCall) letGoUnlogged() {
	r.e.gate.With(func(*gate.Locked) {
		r.session.Turns.ReleaseOwn(stoprules.ByStore, "", nil)
		row := oriel.sessionRow(r.session.View().ID, kind.LetGo, "Let go of an input from "+r.by.String()+
			", because its receipt could not be written: "+text.Clip(r.session.Turns.Progress(r.sent).Steps, 400)+".")
		row.Code = code.StoreFailed
		r.session.Turns.Bar(r.e.record.QueueRow(row))
	})
}
