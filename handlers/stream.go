package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/go-chi/chi/v5"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/handlers/internal/container"
)

const (
	maxPlayers = 16 // the most sockets; a tab has one for the picture and one for sound
	// playerKeyEvery lets a browser free what it has shown, which it can do only up to a key frame.
	playerKeyEvery = 30 * time.Second
	// viewerPatience is how long one write may take before its viewer counts as stuck.
	viewerPatience = 5 * time.Second
)

// stream gives the page's player the picture, or the sound. It is a WebSocket, since that is
// not among the six connections that a browser has for the page, so no stop can wait behind it.
func (p *Page) stream(w http.ResponseWriter, r *http.Request) error {
	defer p.players.Add(-1)
	if p.players.Add(1) > maxPlayers {
		return code.Refusef(code.TooMany, "Too many tabs are playing the stream.")
	}
	ctx, end := context.WithCancel(r.Context())
	defer end()
	defer context.AfterFunc(p.alive, end)()
	sound := chi.URLParam(r, "track") == "sound"
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{p.front.Host(r)}})
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // the browser may have gone
	go p.endAtSignOut(ctx, tokenOf(r), end)
	viewer, err := p.engine.View(conn.CloseRead(ctx), engine.Needs{Picture: !sound, Sound: sound, KeyEvery: playerKeyEvery})
	if err == nil {
		defer viewer.Leave()
		err = playTo(ctx, conn, viewer)
	}
	slog.Debug("the page's stream ended", "err", err)
	return nil
}

func (p *Page) endAtSignOut(ctx context.Context, token string, end func()) {
	for tick := time.Tick(beatEvery); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		if dad, err := p.signIns.verify(token); !dad && err == nil { // a failing store signs nobody out
			end()
		}
	}
}

func playTo(ctx context.Context, conn *websocket.Conn, viewer *engine.Viewer) error {
	var mp4 container.MP4
	for {
		piece, err := viewer.Next()
		if err != nil {
			return err
		}
		mediaType, message, err := mp4.Message(piece)
		if err == nil && mediaType != "" {
			err = writeWithin(ctx, viewerPatience, conn, websocket.MessageText, []byte(mediaType))
		}
		if err == nil {
			err = writeWithin(ctx, viewerPatience, conn, websocket.MessageBinary, message)
		}
		if err != nil {
			return err
		}
	}
}

// writeWithin writes one message, and gives up on a reader that takes none within the limit.
func writeWithin(ctx context.Context, limit time.Duration, conn *websocket.Conn, kind websocket.MessageType, message []byte) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return conn.Write(ctx, kind, message)
}
