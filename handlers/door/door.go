// Package door is Pippa's door: the catalogue of actions, and the rules R1 to R6
// that hold for all of them. The rules are applied here, in door.serve, so an
// action cannot forget one; it only declares what it is and calls the engine.
package door

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/lenient"
	"oriel/handlers/internal/front"
)

type door struct {
	engine   *engine.Engine
	underWay atomic.Int64
	rates    rates
	pace     *rate.Limiter
	present  present
	intake   *front.Intake
	memory   *semaphore.Weighted
}

// New returns the door, behind its Guard.
func New(e *engine.Engine) http.Handler {
	return Guard(&door{
		engine: e, pace: rate.NewLimiter(rate.Limit(floodRatePerCPU*runtime.NumCPU()), 1),
		present: present{byCaller: map[string]int{}}, intake: front.NewIntake(), memory: semaphore.NewWeighted(maxCost),
	})
}

var listing = sync.OnceValue(func() Listing { return Listing{Catalogue(), codes} })

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	folder, name, _ := strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	switch known := strings.EqualFold(folder, "actions"); {
	case known && name == "" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		writeJSON(w, http.StatusOK, listing())
	case r.URL.Path == PresencePath:
		d.attend(w, r)
	case r.URL.Path == LeavePath:
		d.leave(w, r)
	case r.URL.Path == AvailablePath:
		values := d.engine.Values()
		writeJSON(w, http.StatusOK, Available{Eyes: len(d.engine.State().Eyes) > 0, Replays: values.RecordPlay, Owner: values.OwnerName})
	case known:
		Write(w, d.serve(w, r, name))
	default:
		Write(w, d.serve(w, r, r.URL.Path))
	}
}

// A request is a call as far as it could be read.
type request struct {
	envelope
	by      engine.Actor
	named   bool
	args    any
	record  engine.Call
	refused error
}

// serve holds one call to R2 to R6.
func (d *door) serve(w http.ResponseWriter, r *http.Request, name string) engine.Answer {
	action, refused := Find(name)
	if refused != nil {
		action = &Action{Name: name}
	} else if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		refused = refusal(codeWrongMethod, "Call an action with POST /actions/%s.", action.Name)
	}
	if action.Effect != Stop {
		defer d.underWay.Add(-1)
		if d.underWay.Add(1) > maxCalls {
			refused = cmp.Or(refused, errCrowded)
		} else {
			defer d.slowFlood(r.Context())
		}
	}
	memory := share{of: d.memory}
	defer memory.giveBack()
	q := d.read(w, r, action, &memory, refused)
	if q.named && len(q.Heard) > 0 {
		d.engine.Hear(q.by, q.heard())
	}
	answer := d.engine.Serve(r.Context(), q.by, q.record, func(by engine.Actor) (engine.Result, error) { // R4
		if q.refused != nil {
			return engine.Result{}, q.refused
		}
		c := call{Engine: d.engine, ctx: r.Context(), by: by}
		if q.Publish && action.Audience == Others { // R3: the engine drafts or refuses what comes without a word
			c.word = q.Instruction
		}
		return action.run(c, q.args)
	})
	// The client died while this call was on its way.
	if r.Header.Get(PresenceHeader) != "" && q.named && !d.present.has(q.by) {
		d.engine.Leave(q.by)
	}
	var unheard []info.Coaching
	if q.named && r.Context().Err() == nil { // A caller who has left is sent nothing.
		unheard = d.engine.Unheard(q.by)
	}
	if q.bothZero {
		addNote(&answer, ` "above": 0 with "below": 0 counts as neither; for none of a colour, give "below": 0.001.`)
	}
	noteIgnored(&answer, q.ignored)
	if q.named && action.Effect != Stop { // The answer to a stop waits for no read of the store.
		answer.Data = d.withBrief(q, answer.Data, unheard)
	}
	answer.Data = fitData(answer.Data, unheard, d.engine.SendCoaching) // R6
	return answer
}

// slowFlood holds back the answers of a flood. It never holds back a call itself, which a later
// stop could then overtake.
func (d *door) slowFlood(ctx context.Context) {
	if d.underWay.Load() > calmCalls {
		_ = d.pace.Wait(ctx) // A caller who has left need not wait.
	}
}

// read takes in a call, which may be refused already. Afterwards it holds no more memory than its share.
func (d *door) read(w http.ResponseWriter, r *http.Request, action *Action, memory *share, refused error) request {
	r, done := d.intake.Admit(r)
	defer done()
	limit := callBody
	if action.Effect == Stop {
		limit = stopBody
	}
	sent, unreadable := readEnvelope(w, r, action, limit)
	by, unnamed := d.engine.Agent(sent.Actor.Name, sent.Actor.Brain, sent.Actor.Conversation) // R2
	q := request{envelope: sent, by: by, named: unnamed == nil, refused: refused}
	if refused == nil && action.Effect != Stop { // Nothing that a stop was sent with can keep it from going through.
		q.refused = cmp.Or(unreadable, unnamed)
		if !d.rates.allow(by.String()) {
			q.refused = errTooFast
		}
		if q.refused == nil {
			q.args, q.refused = q.readArgs(r.Context(), action, memory)
		}
	}
	if action.Effect == Stop {
		q.args = reflect.New(action.args).Interface()
		// Arguments that cannot be read narrow nothing, so the stop covers all.
		if unreadable != nil || q.Args == nil || new(lenient.Reader).Top(q.Args, q.args, nil) != nil {
			reflect.ValueOf(q.args).Elem().SetZero()
		}
	}
	if q.refused != nil {
		q.cutDown()
	}
	q.record = engine.Call{
		Action: action.Name, Polled: action.Effect == Poll, Presses: action.Audience == Session, Surface: q.Actor.Surface,
		RequestID: strings.TrimSpace(q.RequestID), Publish: q.Publish, Instruction: q.Instruction, Args: string(q.Args),
	}
	if q.refused == nil && action.Once() {
		q.refused = once(&q.record, q.args)
	}
	return q
}

// A call is all that an action is given beside its arguments.
type call struct {
	*engine.Engine
	ctx  context.Context
	by   engine.Actor
	word string // This is Dad's word, if the call is published.
}

// once puts a call under R5.
func once(record *engine.Call, args any) error {
	if record.RequestID == "" {
		return refusal(codeNeedsRequestID, `%s needs a request_id, new for each call, so that a retry cannot act twice. Example: "request_id": "7f3a"`, record.Action)
	}
	if n := utf8.RuneCountInString(record.RequestID); n > engine.MaxRequestID {
		return refusal(code.BadArgs, `request_id: it has %d characters, and the most is %d. Example: "request_id": "7f3a"`, n, engine.MaxRequestID)
	}
	meaning, err := json.Marshal(args)
	record.Once, record.Meaning = err == nil, string(meaning)
	return err
}

// Write sends an answer with the status that goes with it.
func Write(w http.ResponseWriter, a engine.Answer) {
	status := http.StatusOK
	if !a.OK {
		status = Status(a.Code)
	}
	if len(a.Data) == 0 {
		a.Data = json.RawMessage("{}")
	}
	writeJSON(w, status, a)
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		slog.Error("an answer could not be encoded", "err", err)
		http.Error(w, "Oriel failed to answer; its log says why.", http.StatusInternalServerError)
		return
	}
	header := w.Header()
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(body.Len()))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(body.Bytes()) // A caller who has left has its receipt all the same.
}
