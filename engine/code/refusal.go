package code

import (
	"cmp"
	"errors"

	"oriel/engine/internal/text"
)

// A Refusal is a rule saying no. Any other error is a fault.
type Refusal struct {
	Code   string // stable, for programs
	Reason string // what anyone may read
	Data   any    // optional facts for programs

	message text.Message // Reason, with what each reader should do next; only Refusef sets it
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse passes on an error that is a whole sentence already, such as a parser's.
func Refuse(code string, err error) *Refusal { return &Refusal{Code: code, Reason: err.Error()} }

// Refusef words a refusal. The format may name the owner with text.Owner.
func Refusef(code, format string, args ...any) *Refusal {
	message := text.Say(format, args...)
	return &Refusal{Code: code, Reason: message.For(text.Reader{}), message: message}
}

// ToAgent adds what the agent should do next to a refusal from Refusef.
func (r *Refusal) ToAgent(format string, args ...any) *Refusal {
	r.message = r.message.ToAgent(format, args...)
	return r
}

// ToOwner adds what the owner should do next to a refusal from Refusef.
func (r *Refusal) ToOwner(format string, args ...any) *Refusal {
	r.message = r.message.ToOwner(format, args...)
	return r
}

// With adds facts for programs.
func (r *Refusal) With(data any) *Refusal {
	r.Data = data
	return r
}

// DataOf gives a refusal's facts, if they are a T.
func DataOf[T any](err error) (data T, ok bool) {
	if refused, isRefusal := errors.AsType[*Refusal](err); isRefusal {
		data, ok = refused.Data.(T)
	}
	return data, ok
}

// IsRefusal reports whether err is a refusal, and not a fault.
func IsRefusal(err error) bool { return errors.As(err, new(*Refusal)) }

// Is reports whether err is a refusal or a fault with this code.
func Is(err error, code string) bool { return err != nil && Explain(err, text.Reader{}).Code == code }

// A fault is a failure that the caller can be told of. Its cause stays in the log.
type fault struct {
	code, reason, remedy string
	cause                error
}

func (f *fault) Error() string { return f.reason + " (" + f.cause.Error() + ")" }
func (f *fault) Unwrap() error { return f.cause }

// StoreFault is the fault of a store that cannot be read or written. It passes nil on.
func StoreFault(cause error) error {
	if cause == nil {
		return nil
	}
	const reason = "Oriel cannot write its record just now, so nothing opens and no input is taken. Stops still work."
	return &fault{StoreFailed, reason, "Try again shortly.", cause}
}

// HandsFault is the fault of hands that did not do as they were asked.
func HandsFault(cause error) error {
	return &fault{HandsFailed, "The hands failed: " + cause.Error() + ".", "Run `oriel doctor`.", cause}
}

// An Explanation is what a reader may be told of an error.
type Explanation struct {
	Outcome string `json:"-"`
	Code    string `json:"code"`
	Reason  string `json:"reason"`
}

// Explain words an error for one reader.
func Explain(err error, r text.Reader) Explanation {
	if refused, ok := errors.AsType[*Refusal](err); ok {
		return Explanation{Refused, refused.Code, cmp.Or(refused.message.For(r), refused.Reason)}
	}
	if f, ok := errors.AsType[*fault](err); ok {
		return Explanation{Failed, f.code, text.Message{All: f.reason}.ToBoth(f.remedy).For(r)}
	}
	return Explanation{Failed, Internal, "Oriel failed to do that; its log says why. Try again."}
}
