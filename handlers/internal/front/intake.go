package front

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

const (
	smallBody   = 16 << 10 // a body of up to this many bytes needs no turn
	largeBodies = 4        // how many large bodies may be read at once
	turnWait    = 5 * time.Second
)

// ErrBusy is the read error of a large body whose turn did not come.
var ErrBusy = errors.New("too many large requests are under way")

// An Intake bounds the memory that a port's request bodies take. Large ones take turns, and small
// ones never wait.
type Intake struct{ turns chan struct{} }

// NewIntake makes the Intake of one port.
func NewIntake() *Intake { return &Intake{make(chan struct{}, largeBodies)} }

// Admit returns the request with a body that waits for its turn once it proves large. done gives the
// turn back.
func (in *Intake) Admit(r *http.Request) (_ *http.Request, done func()) {
	if r.ContentLength >= 0 && r.ContentLength <= smallBody {
		return r, func() {}
	}
	body := &admitted{ReadCloser: r.Body, ctx: r.Context(), turns: in.turns}
	copied := *r // the server goes on using the original
	copied.Body = body
	return &copied, func() {
		if body.hasTurn {
			<-in.turns
		}
	}
}

type admitted struct {
	io.ReadCloser
	ctx     context.Context
	turns   chan struct{}
	read    int
	hasTurn bool
}

func (b *admitted) Read(p []byte) (int, error) {
	if b.read > smallBody && !b.hasTurn {
		select {
		case b.turns <- struct{}{}:
			b.hasTurn = true
		case <-time.After(turnWait):
			return 0, ErrBusy
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
	}
	n, err := b.ReadCloser.Read(p)
	b.read += n
	return n, err
}
