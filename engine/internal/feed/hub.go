// Package feed owns the engine's end of the media path: it takes a session's picture
// and sound from the hands, and gives each viewer a stream that starts with a clean picture.
// It waits for no viewer, and nothing that it hears counts as a sign of life.
package feed

import (
	"bufio"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/hands/video/nal"
	"oriel/hands/wire"
)

const (
	// askEvery is the least time between two requests for a key frame, however many viewers wait.
	askEvery = 400 * time.Millisecond
	// codeAfter is how long a console has to send a key frame before the hands encode the picture.
	codeAfter = 1200 * time.Millisecond
)

// A Hub has the viewers, who may come before a session does.
type Hub struct {
	Changes *changes.Broadcast

	mu        sync.Mutex // never held over I/O
	viewers   map[*Viewer]bool
	recording Recording
	source    *source // nil outside a session
}

// A source is the socket to one session's hands.
type source struct {
	want    wire.Want
	changed chan struct{}
	asked   time.Time
}

// Carry serves the viewers from the hands' socket until the session has ended, and then ends their
// streams.
func (h *Hub) Carry(socket wire.Socket, ended <-chan struct{}) {
	conn, err := socket.Dial()
	if err != nil {
		slog.Warn("there will be no feed, since the hands' socket cannot be reached", "err", err)
		return
	}
	src := &source{changed: make(chan struct{}, 1)}
	h.with(func() { h.source = src })
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		h.read(conn, ended)
	}()
	for !changes.Closed(ended) && !changes.Closed(gone) {
		select {
		case <-src.changed:
			_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
			_, _ = conn.Write([]byte{byte(h.takeWant(src))}) // the reader notices hands that have gone
		case <-ended:
		case <-gone:
		}
	}
	conn.Close()
	<-gone
	h.with(func() {
		if h.source == src {
			h.source = nil
			for v := range h.viewers {
				h.drop(v, ErrEnded)
			}
		}
	})
}

func (h *Hub) takeWant(src *source) wire.Want {
	h.mu.Lock()
	defer h.mu.Unlock()
	want := src.want
	src.want &^= wire.WantKey
	return want
}

func (h *Hub) read(conn net.Conn, ended <-chan struct{}) {
	for in := bufio.NewReaderSize(conn, 64<<10); ; {
		p, err := wire.ReadPacket(in)
		if err != nil || changes.Closed(ended) {
			return
		}
		h.deliver(p)
	}
}

func (h *Hub) deliver(p wire.Packet) {
	piece := Piece{At: p.At, Came: time.Now()}
	switch p.Track {
	case wire.TrackSound:
		piece.Sound = p.Data
	case wire.TrackPicture, wire.TrackCoded:
		units := nal.Split(p.Data)
		if units == nil {
			slog.Debug("feed: a picture that cannot be read", "bytes", len(p.Data))
			p.Track = wire.TrackGap // later pictures are predicted from this one
			break
		}
		piece.Picture, piece.Key = units, isStart(units)
	}
	h.with(func() {
		for v := range h.viewers {
			h.offer(v, p, piece)
		}
	})
}

// isStart reports whether any player can begin at a picture. It must be an IDR, not just all-intra.
func isStart(units [][]byte) bool {
	has := func(kind h264.NALUType) bool {
		return slices.ContainsFunc(units, func(unit []byte) bool { return h264.NALUType(unit[0]&0x1F) == kind })
	}
	return h264.IsRandomAccess(units) && has(h264.NALUTypeSPS) && has(h264.NALUTypePPS)
}

func (h *Hub) offer(v *Viewer, p wire.Packet, piece Piece) {
	switch {
	case p.Track == wire.TrackGap:
		v.lose()
	case p.Track == wire.TrackTrouble && v.needsKey(piece.Came) && !v.started:
		h.drop(v, code.Refusef(code.FFmpegMissing, "The feed needs an ffmpeg with libx264, and this one could not code it: %s",
			string(p.Data)))
	case p.Track == wire.TrackUndecoded && !v.started && v.overdue(piece.Came) && !v.Patient:
		h.drop(v, code.Refusef(code.NoFrame,
			"The feed cannot start: the console sends no key frame, and Oriel's decoder has no picture either. A new session brings one."))
	case !v.takes(p.Track, &piece):
	case len(v.queue) < cap(v.queue):
		v.queue <- piece
	case v.Patient:
		v.lose()
	default:
		slog.Info("feed: dropped a viewer that could not keep up")
		h.drop(v, ErrSlow)
	}
}

// with makes a change under the lock, and tells the hands if the viewers now want something else.
func (h *Hub) with(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	src, now := h.source, time.Now()
	if src == nil {
		return
	}
	want := src.want & wire.WantKey
	for v := range h.viewers {
		want |= v.want(now)
	}
	if want&wire.WantKey != src.want&wire.WantKey {
		if now.Sub(src.asked) < askEvery {
			want &^= wire.WantKey
		} else {
			src.asked = now
		}
	}
	if want != src.want {
		src.want = want
		select {
		case src.changed <- struct{}{}:
		default:
		}
	}
}

// drop ends a viewer's stream. The caller holds the lock.
func (h *Hub) drop(v *Viewer, why error) {
	if h.viewers[v] {
		delete(h.viewers, v)
		v.end(why)
		if v.Counted {
			h.Changes.Notify()
		}
	}
}

// Count is how many of the viewers are Counted.
func (h *Hub) Count() (n int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for v := range h.viewers {
		if v.Counted {
			n++
		}
	}
	return n
}
