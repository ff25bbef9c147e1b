package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/pad"
)

const (
	pulseEvery   = 100 * time.Millisecond
	pulseLimit   = 10 * time.Second // how long writing one pulse may take
	maxStateSize = 512              // bytes; a state with every control in use takes half of this
)

var takeoverScreen = &screen{Name: "takeover", Title: "Take over", Path: "/takeover", Under: "now", load: loadTakeover}

func loadTakeover(*Page, *http.Request) (any, error) { return takeoverData{}, nil }

// OwnCertificate reports whether the browser sees Oriel's certificate, and not a proxy's or none.
func (s *scene) OwnCertificate() bool { return s.request.TLS != nil }

// takeoverData holds the macro that a refused Save would have replaced.
type takeoverData struct{ Unseen []info.Entry }

// UnseenVersion is sent by Replace, to say that Dad has now seen that macro.
func (d takeoverData) UnseenVersion() string { return info.EntriesVersion(d.Unseen...) }

// drive holds a takeover for as long as its WebSocket lasts. A socket takes none of the browser's six
// connections, which a stop needs.
func (p *Page) drive(w http.ResponseWriter, r *http.Request) {
	asPost := *r // any site may open a socket, and a GET would pass the check as harmless
	asPost.Method = http.MethodPost
	if r.Header.Get("Origin") == "" || !p.front.SameOrigin(&asPost) {
		http.Error(w, "Only Oriel's own page can take over.", http.StatusForbidden)
		return
	}
	// The origin is checked above, since the library's own check does not know the trusted proxies.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	socket.SetReadLimit(maxStateSize)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(p.alive, cancel)()
	taken, err := p.engine.TakeOver(engine.Dad(), tokenOf(r))
	if err != nil {
		farewell(ctx, socket, engine.Pulse{Farewell: p.explain(err).Text})
		return
	}
	var reading sync.WaitGroup
	reading.Go(func() { taken.End(readStates(ctx, socket, taken)) })
	taken.End(p.pulse(ctx, socket, taken, tokenOf(r)))
	farewell(ctx, socket, taken.Pulse())
	reading.Wait()
}

// pulse gives the page Oriel's clock, by which it dates its states. It returns why it stopped.
func (p *Page) pulse(ctx context.Context, socket *websocket.Conn, taken *engine.Takeover, token string) string {
	tick := time.NewTicker(pulseEvery)
	defer tick.Stop()
	for p.signIns.remembers(stampOf(token)) {
		if sendPulse(ctx, socket, taken.Pulse()) != nil {
			return engine.PageLeft
		}
		select {
		case <-tick.C:
		case <-taken.Ended():
			return engine.PageLeft
		}
	}
	return engine.PageSignedOut
}

func sendPulse(ctx context.Context, socket *websocket.Conn, pulse engine.Pulse) error {
	message, _ := json.Marshal(pulse) // it holds only text and finite numbers
	return writeWithin(ctx, pulseLimit, socket, websocket.MessageText, message)
}

// farewell sends the last pulse and closes the socket. A failure means that the page has left.
func farewell(ctx context.Context, socket *websocket.Conn, last engine.Pulse) {
	_ = sendPulse(ctx, socket, last)
	_ = socket.Close(websocket.StatusNormalClosure, "")
}

// readStates passes on the page's controller states. It returns why it stopped.
func readStates(ctx context.Context, socket *websocket.Conn, taken *engine.Takeover) string {
	for {
		_, data, err := socket.Read(ctx)
		if errors.Is(err, websocket.ErrMessageTooBig) {
			return engine.PageGarbled
		} else if err != nil {
			return engine.PageLeft
		}
		var message struct {
			AtMS uint32   `json:"at_ms"`
			Pad  pad.Step `json:"pad"`
		}
		reader := json.NewDecoder(bytes.NewReader(data))
		reader.DisallowUnknownFields()
		if reader.Decode(&message) != nil {
			return engine.PageGarbled
		}
		state, err := message.Pad.Controls()
		if err != nil {
			return engine.PageGarbled
		}
		taken.Drive(state, time.Duration(message.AtMS)*time.Millisecond)
	}
}

// saveDemonstration saves a macro. If its name is taken, it shows that macro and offers to replace it.
func (p *Page) saveDemonstration(w http.ResponseWriter, r *http.Request) {
	result, err := submit(w, r, byFields(p.engine.SaveDemonstration, "name", "seen"))
	switch unseen := info.UnseenEntries(err); {
	case len(unseen) > 0:
		p.answerWith(w, r, takeoverScreen, takeoverData{unseen}, p.explain(err))
	case err != nil:
		p.refuse(w, r, takeoverScreen, err)
	default:
		p.answerWith(w, r, takeoverScreen, takeoverData{}, notice{Text: result.Summary})
	}
}
