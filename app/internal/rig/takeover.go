package rig

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"oriel/engine"
	"oriel/hands/need"
)

// A Driver is Dad's page in a takeover, without the browser.
type Driver struct {
	*websocket.Conn
	ctx  context.Context
	last atomic.Pointer[heardPulse]
}

type heardPulse struct {
	engine.Pulse
	at time.Time
}

// DialTakeover opens the socket as a page from origin would. The status is that of the handshake.
func (o *Oriel) DialTakeover(origin string) (_ *Driver, status int) {
	ctx := o.t.Context()
	socket, response, err := websocket.Dial(ctx, o.Page+"/takeover/socket", &websocket.DialOptions{ //nolint:bodyclose // Dial closes the body
		HTTPClient: o.dad, HTTPHeader: http.Header{"Origin": {origin}},
	})
	if response == nil {
		o.t.Fatal(err)
		return nil, 0
	} else if err != nil {
		return nil, response.StatusCode
	}
	d := &Driver{Conn: socket, ctx: ctx}
	go func() {
		for {
			var pulse engine.Pulse
			if wsjson.Read(ctx, socket, &pulse) != nil {
				return
			}
			d.last.Store(&heardPulse{pulse, time.Now()})
		}
	}()
	need.Eventually(o.t, "the takeover is answered", func() bool { return d.last.Load() != nil })
	return d, response.StatusCode
}

// TakeOver is DialTakeover from the page itself.
func (o *Oriel) TakeOver() *Driver {
	o.t.Helper()
	d, status := o.DialTakeover(o.Page)
	if d == nil {
		o.t.Fatalf("the takeover's socket answered %d", status)
	}
	return d
}

// Pulse is the last one that Oriel sent.
func (d *Driver) Pulse() engine.Pulse { return d.last.Load().Pulse }

// Message wraps a step's JSON as the page does, stamped with the present time.
func (d *Driver) Message(step string) []byte {
	last := d.last.Load()
	return fmt.Appendf(nil, `{"at_ms":%d,"pad":%s}`, int64(last.ClockMS)+time.Since(last.at).Milliseconds(), step)
}

// Post sends a message, whether or not anybody still listens.
func (d *Driver) Post(message []byte) { _ = d.Write(d.ctx, websocket.MessageText, message) }

// Send posts a step's JSON.
func (d *Driver) Send(step string) { d.Post(d.Message(step)) }
