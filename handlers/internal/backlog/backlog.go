// Package backlog owns keeping a live stream out of the sockets' buffers. Between them, the two ends
// of a connection take megabytes that nobody reads, which is minutes of a still picture. Nothing
// written can be taken back, so the writer must wait while its reader has old bytes left.
package backlog

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"math"
	"net"
	"net/http"
	"time"
)

const (
	// maxUnread is how long a byte may lie unread before the writer waits. It is well above a round
	// trip.
	maxUnread = 400 * time.Millisecond
	lookEvery = 25 * time.Millisecond
	markEvery = 100 * time.Millisecond
	// maxHidden is how much a remote reader on Linux may hold while its window still looks wide.
	maxHidden = 256 << 10
)

type connKey struct{}

// ConnContext is for http.Server. Without it a Writer sees no backlog.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return context.WithValue(ctx, connKey{}, conn)
}

// A Writer buffers a response, and follows how much of it has been read.
type Writer struct {
	out     *bufio.Writer
	control *http.ResponseController
	gauge   gauge
	filler  []byte

	written int
	marks   []mark // oldest first; a mark is dropped once its bytes have been read
	marked  time.Time
}

// A mark says how much had been written by some time.
type mark struct {
	written int
	at      time.Time
}

// NewWriter takes a filler that the stream's readers pass over.
func NewWriter(w http.ResponseWriter, r *http.Request, filler []byte) *Writer {
	conn, _ := r.Context().Value(connKey{}).(*net.TCPConn)
	return &Writer{
		out: bufio.NewWriterSize(w, 64<<10), control: http.NewResponseController(w), gauge: newGauge(conn), filler: filler,
	}
}

func (w *Writer) Write(p []byte) (int, error) {
	w.written += len(p)
	return w.out.Write(p)
}

// Flush sends all that has been written.
func (w *Writer) Flush() error {
	if err := w.out.Flush(); err != nil {
		return err
	}
	return w.control.Flush()
}

// Await returns once the reader has no old bytes left, or with false when ctx is done, a write fails
// or it has waited for longer than patience. It may add filler, so call it only between packets.
func (w *Writer) Await(ctx context.Context, patience time.Duration) bool {
	began := time.Now()
	if began.Sub(w.marked) < markEvery && !w.overdue() {
		return true
	}
	for fillers := 8; ; {
		if w.Flush() != nil {
			return false
		}
		now := w.look()
		if !w.overdue() {
			return true
		}
		if time.Since(began) > patience {
			return false
		}
		// A remote reader reports its window only in answer to bytes. A window that has shrunk for
		// good looks full until bytes pass through it, so filler is sent.
		n := min(fillers, (now.window-now.queued)/len(w.filler))
		if !now.near && n > 0 && w.written-now.queued >= w.marks[0].written {
			w.fill(n)
			fillers = 2 * n
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return false
		}
	}
}

// CatchUp waits, however long it takes, until all that was written has been read.
func (w *Writer) CatchUp(ctx context.Context) bool {
	if !w.look().near {
		w.fill(maxHidden / len(w.filler))
	}
	w.marks = []mark{{written: w.written}}
	return w.Await(ctx, math.MaxInt64)
}

// fill writes filler. The next Flush returns any error.
func (w *Writer) fill(n int) {
	_, _ = w.Write(bytes.Repeat(w.filler, n))
	_ = w.Flush()
}

func (w *Writer) overdue() bool { return len(w.marks) > 0 && time.Since(w.marks[0].at) > maxUnread }

func (w *Writer) look() reading {
	now := w.gauge.read(w.written, w.overdue())
	if last := len(w.marks) - 1; time.Since(w.marked) >= markEvery && (last < 0 || w.marks[last].written < w.written) {
		w.marked = time.Now()
		w.marks = append(w.marks, mark{w.written, w.marked})
	}
	for len(w.marks) > 0 && w.marks[0].written <= w.written-now.queued-now.held {
		w.marks = w.marks[1:]
	}
	return now
}
