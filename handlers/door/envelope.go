package door

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"

	"oriel/engine/code"
	"oriel/engine/lenient"
	"oriel/handlers/internal/front"
	"oriel/hands/cue"
)

// A bodyLimit is how much of a body is read, and how long it is waited for.
type bodyLimit struct {
	bytes int64
	wait  time.Duration
}

var (
	callBody  = bodyLimit{1 << 20, 10 * time.Second}
	briefBody = bodyLimit{15 << 10, 10 * time.Second}       // It is so small that it need not wait for a turn.
	stopBody  = bodyLimit{15 << 10, 100 * time.Millisecond} // It only says who is stopping.
)

const (
	maxRefused = 4000   // A receipt keeps this many bytes of a refused call's arguments.
	maxValues  = 50_000 // The longest sequence, with every field filled in, has fewer values.

	envelopeExample = `{"actor": {"name": "pippa"}, "request_id": "7f3a", "args": {}}`
)

// An envelope is the body of a call.
type envelope struct {
	Actor       Caller          `json:"actor"`
	RequestID   string          `json:"request_id,omitempty"`
	Publish     bool            `json:"publish,omitempty"`
	Instruction string          `json:"instruction,omitempty"`
	Heard       []ID            `json:"heard,omitempty"`
	Args        json.RawMessage `json:"args,omitempty"`

	size     int      // This is the length of the body.
	ignored  []string // These fields are none of Oriel's.
	bothZero bool     // A colour cue's above and below were taken for fillers.
}

// SurfaceMCP is the surface of `oriel mcp`, whose model never sees the argument session.
const SurfaceMCP = "mcp"

// A Caller says who is calling.
type Caller struct {
	Name         string `json:"name"`
	Brain        string `json:"brain,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Surface      string `json:"surface,omitempty"`
}

// ReadJSON takes a name alone too.
func (c *Caller) ReadJSON(raw json.RawMessage) error {
	if raw = lenient.Unwrap(raw); raw[0] == '"' {
		return lenient.Read(raw, &c.Name)
	}
	type fields Caller
	return lenient.Read(raw, (*fields)(c))
}

func (e envelope) heard() []int64 {
	ids := make([]int64, len(e.Heard))
	for i, id := range e.Heard {
		ids[i] = int64(id)
	}
	return ids
}

// cutDown keeps of a refused call what its receipt needs, and lets the body go.
func (e *envelope) cutDown() {
	e.Args, e.ignored = bytes.ToValidUTF8(e.Args[:min(len(e.Args), maxRefused)], nil), nil
	for _, text := range []*string{&e.RequestID, &e.Instruction, &e.Actor.Name, &e.Actor.Brain, &e.Actor.Conversation, &e.Actor.Surface} {
		*text = clip(*text, maxRefused)
	}
}

// readEnvelope returns all that it could read even with an error, for the receipt.
func readEnvelope(w http.ResponseWriter, r *http.Request, action *Action, limit bodyLimit) (sent envelope, err error) {
	body, err := readBody(w, r, limit)
	if err != nil {
		return sent, err
	}
	text, err := lenient.JSON(body)
	if err != nil {
		sent.Args = bytes.ToValidUTF8(body[:min(len(body), maxRefused)], []byte("\ufffd"))
		return sent, refusal(code.BadArgs, "The body is %s. Example: %s", err, envelopeExample)
	}
	if lenient.Blank(text) {
		return sent, nil
	}
	var reader lenient.Reader
	if err := reader.Top(text, &sent, action.fromBody); err != nil {
		return sent, badArgs(err, "The body", envelopeExample)
	}
	sent.size, sent.ignored = len(body), reader.Ignored
	return sent, nil
}

// readArgs counts the arguments, takes the call's share of memory, and only then builds them.
func (e *envelope) readArgs(ctx context.Context, action *Action, memory *share) (any, error) {
	args, raw, example := reflect.New(action.args), e.Args, string(action.Example)
	if raw == nil {
		raw = json.RawMessage("{}")
	}
	if e.Actor.Surface == SurfaceMCP {
		example = action.BareExample()
	}
	values, err := lenient.Count(raw, maxValues)
	if err != nil {
		return nil, badArgs(err, "args", example)
	}
	if err := memory.take(ctx, e.size, values); err != nil {
		return nil, err
	}
	var reader lenient.Reader
	if err := reader.Top(raw, args.Interface(), action.fromArgs); err != nil {
		return nil, badArgs(err, "args", example)
	}
	e.ignored, e.bothZero = append(e.ignored, reader.Ignored...), reader.BothZero
	return args.Interface(), nil
}

// badArgs words a reader's mistake as the engine words its own: "step 2, ms: …. Example: …".
func badArgs(err error, whole, example string) error {
	m, _ := errors.AsType[*cue.Mistake](err)
	path := m.Path
	if len(path) > 1 && path[0] == "steps" {
		path, example = path[1:], stepExample
	}
	place := clip(cmp.Or(strings.Join(path, ", "), whole), 80)
	return refusal(code.BadArgs, "%s: %s. Example: %s", place, m.Problem, cmp.Or(m.Example, example))
}

func readBody(w http.ResponseWriter, r *http.Request, limit bodyLimit) ([]byte, error) {
	if r.ContentLength == 0 {
		return nil, nil
	}
	// The server lifts the deadline at the end of the body. It fails only where there is no connection to wait for.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(limit.wait))
	if r.ContentLength > limit.bytes {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit.bytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, errTooLarge
	} else if errors.Is(err, front.ErrBusy) {
		return nil, errBusy
	} else if err != nil {
		return nil, refusal(code.BadArgs, "The body was cut short, or took over %s to arrive. Send it again.", limit.wait)
	}
	return body, nil
}

var errTooLarge = refusal(CodeTooLarge, "A call takes at most 1 MiB. Send less at a time.")
