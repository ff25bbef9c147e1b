package handlers

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/handlers/internal/backlog"
	"oriel/handlers/internal/container"
)

// maxLate is how long a piece may wait for its reader. It leaves room for the start of a stream,
// which OBS probes and then plays.
const maxLate = time.Second

var errBehind = errors.New("the reader fell behind")

// ConnContext is for the page's http.Server. It lets the feed see what a reader has left unread.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return backlog.ConnContext(ctx, conn)
}

// feed serves one session as MPEG-TS. Asked before a session, it sends nothing until one opens, so
// that OBS has it at once. It ends with the session, at which OBS clears its picture and asks again.
//
// A reader that falls behind gets nothing until it has read what it has, and then the present. It is
// not cut off, since OBS, which stops reading while on another scene, would come back to ten black
// seconds.
func (p *Page) feed(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "video/mp2t")
	w.Header().Set("X-Accel-Buffering", "no")
	if r.Method == http.MethodHead {
		return
	}
	ctx, out := r.Context(), backlog.NewWriter(w, r, container.Filler())
	ts, err := container.NewTS(out)
	if err != nil {
		p.refuseViewer(w, err)
		return
	}
	for answered := false; ; ts.Break() {
		viewer, err := p.engine.View(ctx, engine.Needs{Picture: true, Sound: true, Probes: true, Counted: true})
		if err == nil {
			switch {
			case p.engine.State().Play != nil:
				err = feedTo(ctx, out, ts, viewer)
			case !answered: // a reader that catches up after the session only gets the end
				answered = out.Flush() == nil
				err = feedTo(ctx, out, ts, viewer)
			}
			viewer.Leave()
		}
		answered = answered || ts.Begun()
		if code.IsRefusal(err) && !answered {
			p.refuseViewer(w, err)
		}
		if !errors.Is(err, errBehind) || ctx.Err() != nil {
			return
		}
		caughtUp := p.engine.ViewerBehind(ctx)
		if !out.CatchUp(ctx) {
			return
		}
		caughtUp()
	}
}

func feedTo(ctx context.Context, out *backlog.Writer, ts *container.TS, viewer *engine.Viewer) error {
	for {
		piece, err := viewer.Next()
		if errors.Is(err, engine.ErrSlowViewer) {
			return errBehind
		} else if err != nil {
			return err
		}
		if left := maxLate - time.Since(piece.Came); left < 0 || !out.Await(ctx, left) {
			return errBehind
		}
		if err = ts.Write(piece); err == nil && !viewer.Waiting() {
			err = out.Flush()
		}
		if err != nil {
			return err
		}
	}
}
