package remoteplay

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"oriel/hands/remoteplay/internal/feedback"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

const (
	confirmLimit  = time.Second            // how long the last neutral may take to be confirmed
	goodbyeLimit  = 100 * time.Millisecond // how long a disconnect may take to be acknowledged
	goodbyeResend = 15 * time.Millisecond
)

var errUnconfirmed = errors.New("the console did not confirm the release")

// A Conn is one connection to a console. Its methods are safe for concurrent use.
type Conn struct {
	options Options
	model   *model.Model
	ctrl    net.Conn
	stream  *takion.Conn

	life    context.Context // ends with a *wire.Failure as its cause, unless Close ended it
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	done    chan struct{}
	outages chan struct{}
	letGo   bool // the console is known to hold nothing; set before done closes

	controller controller
	earlier    *feedback.Writer // the writer of the connection that this one replaces
	rumble     rumble
	blocked    atomic.Bool
	dismissed  atomic.Bool // the console said goodbye, and will acknowledge nothing more

	mu       sync.Mutex
	accounts accounts
}

// Done is closed once the connection has ended and let go of everything.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Outages tells of each time that the link has been dead, in either direction, for 3 s.
// The connection goes on trying, and Confirm shows when the link is back.
func (c *Conn) Outages() <-chan struct{} { return c.outages }

// Err says why the connection ended. It is nil before that, and after Close.
// Only link_lost is worth a redial.
func (c *Conn) Err() (failure *wire.Failure) {
	errors.As(context.Cause(c.life), &failure)
	return failure
}

// Health is the connection's state now.
func (c *Conn) Health() Health {
	c.mu.Lock()
	defer c.mu.Unlock()
	health := c.accounts.Health
	health.Blocked = c.blocked.Load()
	return health
}

// RequestKeyFrame asks for a key frame, and again until one comes.
func (c *Conn) RequestKeyFrame() {
	c.mu.Lock()
	c.accounts.keyWanted = true
	c.mu.Unlock()
	c.askForKey()
}

func (c *Conn) askForKey() {
	c.mu.Lock()
	requests := c.accounts.keyRequests(time.Now())
	c.mu.Unlock()
	for _, request := range requests {
		c.stream.Send(request)
	}
}

// Close repeats neutral, then disconnects, within about 150 ms, or a second more if the
// console does not answer. It fails unless neutral was confirmed or the console itself
// ended the session. No callback of Options may call it.
func (c *Conn) Close() error {
	c.end(nil)
	<-c.done
	if !c.letGo {
		return errUnconfirmed
	}
	return nil
}

// leave runs once, however the connection ended. Even a link that seems dead
// gets neutral and a goodbye, since it may be dead in one direction only.
func (c *Conn) leave() {
	failure, limit := c.Err(), confirmLimit
	closed := failure != nil && failure.Code == codeClosed
	switch {
	case closed:
		limit = 0
	case errors.Is(failure, errLinkLost):
		limit = goodbyeLimit
	}
	c.letGo = c.controller.release(limit) || closed || c.dismissed.Load()
	logEnd(failure, c.letGo)
	if c.stream != nil {
		if !c.dismissed.Load() {
			c.stream.Send(message.Message{Type: message.Disconnect, Reason: message.ClientLeaving})
			ctx, cancel := context.WithTimeout(context.Background(), goodbyeLimit)
			c.stream.Flush(ctx, goodbyeResend)
			cancel()
		}
		c.stream.Close()
	}
	if c.ctrl != nil {
		c.ctrl.Close()
	}
	c.workers.Wait()
	c.rumble.end()
	c.logLoss()
	close(c.done)
}

// keepUp sends what a console expects by the clock, and notices a link that is out.
func (c *Conn) keepUp() {
	tick := time.NewTicker(reportEvery)
	defer tick.Stop()
	for n := 0; ; n++ {
		select {
		case <-c.life.Done():
			return
		case <-tick.C:
		}
		c.stream.Resend(reportEvery / 2)
		awaited, waiting := c.stream.Awaited()
		c.mu.Lock()
		received, lost := c.accounts.report()
		dead := c.accounts.deadFor(awaited, waiting)
		c.mu.Unlock()
		if dead >= hangUpAfter {
			c.end(errLinkLost)
			return
		}
		if dead == outageAfterSilence {
			slog.Warn("remote play: the link is out", "last_heard", time.Since(c.Health().LastHeard), "unacknowledged", c.stream.Backlog())
			select {
			case c.outages <- struct{}{}:
			default:
			}
		}
		_ = c.stream.SendPacket(takion.CongestionReport(received, lost), takion.CongestionSize) // if it is lost, the next report replaces it
		c.askForKey()
		if n%reportsPerLog == reportsPerLog-1 {
			c.logLoss()
		}
		if n%reportsPerHeartbeat == 0 {
			c.stream.Send(message.Message{Type: message.Heartbeat})
		}
	}
}
