package door

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oriel/engine/code"
	"oriel/handlers/internal/front"
)

// A bodyLimit is how much of a body is read, and how long it is waited for.
type bodyLimit struct {
	bytes int64
	wait  time.Duration
}

var (
	callBody  = bodyLimit{1 << 20, 10 * time.Second}
	briefBody = bodyLimit{15 << 10, 10 * time.Second}       // too small to wait for a turn
	stopBody  = bodyLimit{15 << 10, 100 * time.Millisecond} // it only says who is stopping
)

const (
	maxRefused = 4000 // bytes of a refused call's arguments that its receipt keeps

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

	size     int      // of the body
	ignored  []string // fields that are none of Oriel's
	bothZero bool     // a colour cue's above and below were taken for fillers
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
	text, err := ReadJSON(body)
	if err != nil {
		sent.Args = bytes.ToValidUTF8(body[:min(len(body), maxRefused)], []byte("\ufffd"))
		return sent, refusal(code.BadArgs, "The body is %s. Example: %s", err, envelopeExample)
	}
	if Blank(text) {
		return sent, nil
	}
	ignored, wrong := readTop(text, reflect.ValueOf(&sent).Elem(), action.fromBody)
	if wrong != nil {
		return sent, wrong.refusal("The body", envelopeExample)
	}
	sent.size, sent.ignored = len(body), ignored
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
	var counted tally
	if wrong := counted.count(raw, 0); wrong != nil {
		return nil, wrong.refusal("args", example)
	}
	if err := memory.take(ctx, e.size, counted.values); err != nil {
		return nil, err
	}
	ignored, wrong := readTop(raw, args.Elem(), action.fromArgs)
	if wrong != nil {
		return nil, wrong.refusal("args", example)
	}
	e.ignored, e.bothZero = append(e.ignored, ignored...), bothZero(raw)
	return args.Interface(), nil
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

// ReadJSON takes JSON as editors and shells save it, and reads nothing at all as {}.
// The error completes the sentence "It is …".
func ReadJSON(saved []byte) (json.RawMessage, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("not UTF-8 text")
	}
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return json.RawMessage("{}"), nil
	}
	if json.Valid(text) {
		return text, nil
	}
	if wrong, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); ok {
		before := bytes.ToValidUTF8(text[max(wrong.Offset-16, 0):wrong.Offset], nil)
		return nil, errors.New("not JSON: " + wrong.Error() + ", at " + quote(string(before)) + lookalikes[text[max(wrong.Offset-1, 0)]])
	}
	return nil, errors.New("not JSON")
}

// lookalikes name what passes for JSON elsewhere, by the byte at which it gives itself away.
var lookalikes = map[byte]string{
	'`': " (leave out the code fence)", '/': " (JSON has no comments)", '\'': " (JSON takes double quotes)",
	']': " (look for a comma before it)", '}': " (look for a comma before it)", "“"[0]: " (JSON takes straight quotes)",
}
