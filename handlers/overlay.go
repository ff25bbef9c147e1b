package handlers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"oriel/handlers/internal/overlay"
)

const (
	overlayGap   = 30 * time.Millisecond  // the pause between two frames, which does not delay the first
	overlayTick  = 250 * time.Millisecond // for what changes with time alone
	overlayWrite = 2 * time.Second        // a viewer that takes no frame for so long is dropped
)

func withParts(next func(http.ResponseWriter, *http.Request, overlay.Parts)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		parts, err := overlay.ParseParts(r.URL.Query()["show"])
		if err != nil {
			http.Error(w, "Oriel: "+err.Error()+".", http.StatusBadRequest)
			return
		}
		next(w, r, parts)
	}
}

// showOverlay sends an empty page. All that it shows comes from a live socket, so it can never be stale.
func (p *Page) showOverlay(w http.ResponseWriter, _ *http.Request, _ overlay.Parts) {
	p.write(w, http.StatusOK, "overlay", nil)
}

func (p *Page) lastLine(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if now := p.engine.Overlay(); now != nil {
		_, _ = io.WriteString(w, now.Line.Text) // a reader that has left needs no line
	}
}

// sendOverlay sends a frame at each change, and repeats it as a beat. Each viewer reads the present
// by itself, so none waits for another. It is a socket because all of OBS's Browser Sources share six
// plain connections.
func (p *Page) sendOverlay(w http.ResponseWriter, r *http.Request, parts overlay.Parts) {
	// The key is the only proof and no cookie counts, so the origin need not be checked.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // the viewer may have gone
	ctx := socket.CloseRead(r.Context())
	tick := time.NewTicker(overlayTick)
	defer tick.Stop()
	viewer := overlay.Viewer{Parts: parts}
	var sent []byte
	var sentAt time.Time
	for ctx.Err() == nil {
		changed, next := p.engine.Changed(), viewer.Next(p.engine.Overlay())
		frame, _ := json.Marshal(next) // it holds only text and whole numbers
		if next.Passed != nil || !bytes.Equal(frame, sent) || time.Since(sentAt) >= beatEvery {
			if writeWithin(ctx, overlayWrite, socket, websocket.MessageText, frame) != nil {
				return
			}
			sent, sentAt = frame, time.Now()
		}
		time.Sleep(overlayGap)
		select {
		case <-changed:
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}
