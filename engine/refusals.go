package engine

import (
	"errors"
	"log/slog"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// logRefusal leaves a row for what was refused or failed, and passes err on. attempt completes the
// words "Was refused".
func (e *Engine) logRefusal(by Actor, rowKind, attempt string, err error) error {
	if err == nil {
		return nil
	}
	why := code.Explain(err, e.reader(oriel))
	row := by.row(rowKind, text.Clip("Was refused "+attempt, 800)+" ("+why.Code+"). "+text.Clip(why.Reason, 350))
	row.Code = why.Code
	switch rowKind {
	case kind.InputRefused:
		row.Session = e.play.OpenID()
	case kind.OpenRefused:
		slog.Info("an opening was refused", "code", why.Code, "reason", why.Reason)
	}
	e.record.LogRefusal(by.call, row)
	return logged{err}
}

// A logged error has its row already.
type logged struct{ error }

func (l logged) Unwrap() error { return l.error }

// NoteRefusal logs a refused press unless it has a row already. With secrets the row leaves out the
// reason, which might quote one.
func (e *Engine) NoteRefusal(by Actor, press string, secrets bool, err error) {
	if _, has := errors.AsType[logged](err); has {
		return
	}
	if secrets {
		err = &code.Refusal{Code: code.Explain(err, text.Reader{}).Code, Reason: "The page said why."}
	}
	_ = e.noteRefusal(by, "the press "+text.Quote(press), err) // it only returns err
}

// noteRefusal is logRefusal with a limit on strangers' rows, since they can cause any number.
func (e *Engine) noteRefusal(by Actor, attempt string, err error) error {
	if !by.who.May(access.Manage) {
		tell, untold := e.proofs.Strangers.Note(e.clock())
		if !tell {
			return logged{err}
		}
		attempt += afterUntold(untold, "more refusal")
	}
	return e.logRefusal(by, kind.Refused, attempt, err)
}

// afterUntold adds to an attempt how many like it were refused without a row since the last one.
func afterUntold(n int, what string) string {
	return text.When(n > 0, ", after "+text.Count(n, what)+" that got no row")
}

// onWords adds to a refused attempt the words that it quoted.
func onWords(instruction string) string {
	instruction = text.Clean(instruction)
	return text.When(instruction != "", " on the words “"+text.Clip(instruction, 500)+"”")
}
