package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/handlers/door"
)

// maxWaiting is how many calls may wait for their turn.
const maxWaiting = 64

const (
	droppedByStop  = "Not run: a stop came after this call, and dropped it."
	droppedByLater = "Not run: a later play took over before this one's turn."
	droppedAsExtra = "Not run: 64 calls are already waiting for their turn. Wait for their answers."
)

// An order is the SDK's connection. The SDK runs calls all at once, but a model that sends
// several means one after the other, so each is handed over only when the one before is answered.
// Stops and plain reads go straight through, and a cancelled call gets no answer.
type order struct {
	*lines
	wake      chan struct{}
	answering sync.Mutex // A turn ends just before its answer is written, and the next answer must not pass it.

	mu        sync.Mutex
	open      map[jsonrpc.ID]*pending // These calls have no answer yet.
	waiting   []*pending
	current   *pending  // It is this call's turn.
	stops     int       // So many are under way, and the calls that came after them wait.
	busyUntil time.Time // Steps that were answered while they still ran will end then.
}

// A pending is a call with no answer yet.
type pending struct {
	request   *jsonrpc.Request
	action    *door.Action // This is nil unless it calls a tool.
	cancelled bool
	dropped   bool          // It was dropped before its turn.
	overtaken chan struct{} // This is closed when a stop comes during its turn.
	runsOn    time.Duration // Its steps last this long beyond its answer.
	released  bool          // Its steps were cut short by a letting go.
	ran       bool          // Its steps reached the hands.
	follows   bool          // It waited behind a call that ran, so whatever lets go of that one drops it.
}

func newOrder(l *lines) *order {
	return &order{lines: l, wake: make(chan struct{}, 1), open: map[jsonrpc.ID]*pending{}}
}

func (o *order) Connect(context.Context) (sdk.Connection, error) { return o, nil }

func (o *order) SessionID() string { return "" }

func (p *pending) is(effect door.Effect) bool { return p.action != nil && p.action.Effect == effect }

// takesTurn is true of a call that changes something, or that shows what the calls before it did.
func (p *pending) takesTurn() bool {
	if p.is(door.Read) || p.is(door.Poll) {
		return p.action.Name == "look" || p.action.Name == "wait"
	}
	return p.action != nil && !p.is(door.Stop)
}

func (o *order) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		if request := o.nextTurn(); request != nil {
			return request, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-o.closed:
			return nil, io.EOF
		case <-o.wake:
		case message, ok := <-o.messages:
			if !ok {
				return nil, o.err
			}
			if request, _ := message.(*jsonrpc.Request); request == nil || o.admit(request) {
				return message, nil
			}
		}
	}
}

func (o *order) nextTurn() *jsonrpc.Request {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.current != nil || o.stops > 0 || len(o.waiting) == 0 || o.waiting[0].is(door.Send) && time.Now().Before(o.busyUntil) {
		return nil
	}
	o.current, o.waiting = o.waiting[0], o.waiting[1:]
	return o.current.request
}

// admit reports whether a request goes to the SDK at once.
func (o *order) admit(request *jsonrpc.Request) bool {
	var params struct {
		Name      string `json:"name"`
		RequestID any    `json:"requestId"`
	}
	_ = json.Unmarshal(request.Params, &params) // The SDK refuses what does not decode.
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case request.Method == "notifications/cancelled":
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil && o.open[id] != nil {
			o.open[id].cancelled = true
			o.drop("", func(p *pending) bool { return p.cancelled })
		}
		return true
	case !request.IsCall():
		return true
	case o.open[request.ID] != nil:
		go o.refuse(failed(nil, jsonrpc.CodeInvalidRequest, "a call with that id is still under way"))
		return false
	}
	p := &pending{request: request, overtaken: make(chan struct{})}
	if request.Method == "tools/call" {
		p.action = findAction(params.Name)
	}
	o.open[request.ID] = p
	switch {
	case p.is(door.Stop):
		o.overtake(p.action)
	case p.takesTurn():
		o.line(p)
	}
	return !p.takesTurn()
}

func (o *order) line(p *pending) {
	if p.is(door.Send) && time.Now().Before(o.busyUntil) { // It was sent after the running steps were answered.
		o.drop(droppedByLater, func(earlier *pending) bool { return earlier.is(door.Send) })
		o.busyUntil = time.Time{}
	}
	o.waiting = append(o.waiting, p)
	if len(o.waiting) > maxWaiting {
		o.drop(droppedAsExtra, func(other *pending) bool { return other == p })
	}
}

// overtake drops what the stop would have ended, had it run. A stop of the eyes leaves play alone.
func (o *order) overtake(stop *door.Action) {
	o.stops++
	ends := func(p *pending) bool {
		return p.action.Eyes == stop.Eyes && (p.is(door.Send) || p.action.Audience == door.Others)
	}
	o.drop(droppedByStop, ends)
	if !stop.Eyes {
		o.busyUntil = time.Time{}
	}
	if p := o.current; p != nil && ends(p) && !isClosed(p.overtaken) {
		close(p.overtaken)
	}
}

// drop answers waiting calls, from goroutines of their own so that no stop waits for a client that is not reading.
func (o *order) drop(why string, which func(*pending) bool) {
	result, _ := json.Marshal(failure(why)) // Text always encodes.
	o.waiting = slices.DeleteFunc(o.waiting, func(p *pending) bool {
		if !which(p) {
			return false
		}
		p.dropped = true
		go o.Write(context.Background(), &jsonrpc.Response{ID: p.request.ID, Result: result}) //nolint:errcheck // the SDK's next write fails too
		return true
	})
}

func (o *order) Write(_ context.Context, message jsonrpc.Message) error {
	o.answering.Lock()
	defer o.answering.Unlock()
	text, err := jsonrpc.EncodeMessage(message)
	var id jsonrpc.ID
	if response, ok := message.(*jsonrpc.Response); ok {
		id = response.ID
		if !o.endCall(id) {
			text, err = nil, nil
		}
	}
	return cmp.Or(err, o.write(id, text))
}

// endCall ends a call and its turn, and reports whether its answer is still wanted.
func (o *order) endCall(id jsonrpc.ID) (wanted bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	p := o.open[id]
	if p == nil {
		return true
	}
	delete(o.open, id)
	if p.is(door.Stop) {
		o.stops--
	}
	if p == o.current {
		o.current = nil
	}
	if p.released && !isClosed(p.overtaken) { // Someone else's stop ends the whole plan too.
		o.drop(droppedByStop, func(next *pending) bool { return next.is(door.Send) })
	}
	for _, next := range o.waiting {
		switch {
		case p.cancelled && !p.dropped: // A cancelled call lets go, and drops nothing.
			next.follows = false
		case p.ran && !isClosed(p.overtaken): // If a stop overtook it, the waiting calls came after that stop.
			next.follows = true
		}
	}
	if p.runsOn > 0 && len(o.waiting) > 0 && !isClosed(p.overtaken) {
		o.busyUntil = time.Now().Add(p.runsOn)
		time.AfterFunc(p.runsOn, o.nudge)
	}
	o.nudge()
	return !p.cancelled
}

func (o *order) nudge() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// turn is the call whose turn it is. Only that call's own handler may ask.
func (o *order) turn() *pending {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.current
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
