package engine

import (
	"context"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// DadName is the owner's name on rows, whatever owner_name is.
const DadName = access.OwnerName

// MaxRequestID is the most characters in a request id.
const MaxRequestID = record.MaxRequestID

type (
	// A Call is one request at a door, as its receipt will tell it.
	Call = record.Call
	// An Answer is a call's outcome in the door's JSON.
	Answer = record.Answer
	// A Result is what a method has to say, worded for the actor who called it.
	Result = record.Result
)

// An Actor is who is pressing. Its zero value has no powers.
type Actor struct {
	who  access.Identity
	call *record.Serving // the call that is being served, or nil outside Serve
}

// Dad is the owner. A door may act as him once it has checked the PIN or a sign-in.
func Dad() Actor { return Actor{who: access.Owner()} }

// Someone is whoever presses a stop without proof. where says from which door and address.
func Someone(where string) Actor { return Actor{who: access.Someone(where)} }

var oriel = Actor{who: access.Oriel}

// Agent names a caller at the agents' door, unless the name could pass for the owner's or Oriel's.
func (e *Engine) Agent(name, brain, conversation string) (Actor, error) {
	who, err := access.Agent(name, brain, conversation, e.Values())
	return Actor{who: who}, err
}

// String is the label that is stamped on all the actor writes.
func (a Actor) String() string { return a.who.Label }

func (a Actor) row(kind, detail string) info.Activity { return a.who.Row(kind, detail) }

// sessionRow is a row that belongs to a session's report.
func (a Actor) sessionRow(session int64, kind, detail string) info.Activity {
	return a.who.SessionRow(session, kind, detail)
}

// log adds a row in the actor's name, whose words are the answer too.
func (a Actor) log(tx *store.Tx, kind, detail string) Result {
	tx.AddActivity(a.row(kind, detail))
	return Result{Summary: detail}
}

func (a Actor) mustBeDad() error { return a.who.Must(access.Manage) }

func (e *Engine) reader(by Actor) text.Reader { return by.who.Reader(e.gate.Settings()) }

// Explain words an error for an actor, and logs a fault's cause.
func (e *Engine) Explain(by Actor, err error) code.Explanation {
	return record.Explain(err, e.reader(by))
}

// Answer puts the outcome of a call that was made outside Serve into the door's JSON.
func (e *Engine) Answer(by Actor, result Result, err error) Answer {
	return record.NewAnswer(e.reader(by), result, err)
}

// Serve runs one call and leaves its receipt. do must act as the Actor it is
// given, which is how a change and its receipt come to commit together.
func (e *Engine) Serve(ctx context.Context, by Actor, call Call, do func(Actor) (Result, error)) Answer {
	by.call = &record.Serving{Call: call, Actor: by.who.Label, Scope: by.who.Conversation, Reader: e.reader(by)}
	if by.who.IsAgent() {
		defer e.noteAnswered(by)
		defer e.tick(agentCalled)
		defer e.agents.Call(by.who.Conversation)()
	}
	withNotices := e.takeNotices(by, call.Action)
	a := e.record.Serve(ctx, by.call, func() (Result, error) { return do(by) })
	if call.Presses && a.Code == code.StoreFailed {
		e.letGoOf(e.play.Current(), stoprules.ByStore, "", nil)
	}
	a.Summary = withNotices(a.Summary)
	return a
}
