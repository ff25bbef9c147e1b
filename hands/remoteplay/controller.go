package remoteplay

import (
	"sync"
	"time"

	"oriel/hands/pad"
	"oriel/hands/remoteplay/internal/feedback"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	checkGap = 8 * time.Millisecond
	// With no acknowledgement for outageAfter, the checks slow down to outageGap.
	outageAfter = time.Second
	outageGap   = 100 * time.Millisecond
	// lossyProofs is how many probes a link that loses packets must acknowledge, each sent behind
	// the releases.
	lossyProofs = 6
)

// Send puts a state on the wire at once, and repeats it against loss. It never
// blocks, and does nothing once the connection has ended.
func (c *Conn) Send(state pad.State) { c.controller.set(state) }

// Confirm never blocks. Its result closes once every release so far has been
// repeated, and the console has acknowledged a message sent behind the repeats.
func (c *Conn) Confirm() <-chan struct{} { return c.controller.confirm() }

// A controller gives a feedback.Writer its clock, and sees its releases through.
// Once released it cannot be started or set.
type controller struct {
	mu       sync.Mutex
	writer   *feedback.Writer // is nil before the start and after the end
	retired  *feedback.Writer // keeps the writer after the end, for the next connection
	link     *takion.Link
	timer    *time.Timer
	released bool
	delivery *delivery // nil while no release is in doubt
}

// A delivery finds out whether releases arrived. Controller packets are never
// acknowledged but messages are, so one goes behind the first packet and one
// behind the last repeat. If neither had to be resent, the link was up throughout.
type delivery struct {
	confirmed     chan struct{}
	probe         uint32 // the sequence number of the last probe
	behindRepeats bool   // whether that probe was sent after the last repeat
	proofs        int
	answered, due time.Time
}

func (c *controller) start(m *model.Model, link *takion.Link, earlier *feedback.Writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.released {
		now := time.Now()
		c.link = link
		c.writer = feedback.NewWriter(m, now, func(datagram []byte) {
			_ = link.SendPacket(datagram, feedback.PayloadAt) // a failed write is a lost datagram
		})
		c.writer.ReleaseAll(earlier, now)
		c.beginDelivery(now)
		c.timer = time.AfterFunc(checkGap, c.tick)
	}
}

func (c *controller) set(state pad.State) {
	c.drive(func(now time.Time) {
		if c.released {
			return
		}
		c.writer.Lossy = c.link.Lossy()
		if letUp := c.writer.Set(state, now); letUp {
			c.beginDelivery(now)
		}
	})
}

func (c *controller) confirm() (confirmed <-chan struct{}) {
	c.drive(func(now time.Time) {
		if c.delivery == nil {
			c.writer.Restate()
		}
		c.beginDelivery(now)
		confirmed = c.delivery.confirmed
	})
	return confirmed
}

func (c *controller) level() { c.drive(func(now time.Time) { c.writer.Level(now) }) }

func (c *controller) tick() {
	c.drive(func(now time.Time) {
		c.writer.Tick(now)
		if c.delivery != nil && !now.Before(c.delivery.due) && c.delivered(now) {
			c.writer.MarkArrived()
			close(c.delivery.confirmed)
			c.delivery = nil
		}
	})
}

func (c *controller) drive(step func(now time.Time)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.writer == nil {
		return
	}
	step(time.Now())
	due := c.writer.Due()
	if c.delivery != nil && c.delivery.due.Before(due) {
		due = c.delivery.due
	}
	c.timer.Reset(time.Until(due))
}

// beginDelivery starts afresh: what was acknowledged before says nothing of this release.
func (c *controller) beginDelivery(now time.Time) {
	if c.delivery == nil {
		c.delivery = &delivery{confirmed: make(chan struct{})}
	}
	*c.delivery = delivery{confirmed: c.delivery.confirmed, probe: c.link.Probe(), answered: now, due: now.Add(checkGap)}
}

// delivered sends the next probe if one is due, and reports whether the releases have arrived.
func (c *controller) delivered(now time.Time) bool {
	d := c.delivery
	acknowledged := c.link.Acknowledged(d.probe)
	if acknowledged {
		d.answered = now
	}
	d.due = now.Add(checkGap)
	if now.Sub(d.answered) > outageAfter {
		d.due = now.Add(outageGap)
	}
	switch {
	case c.link.Lossy():
		return c.deliveredThroughLoss(acknowledged)
	case c.writer.Repeating():
		return false
	case !d.behindRepeats:
		d.probe, d.behindRepeats = c.link.Probe(), true
		return false
	}
	return acknowledged
}

// deliveredThroughLoss sends the releases again before every probe, so that they are also the first
// packets to cross a link that comes back.
func (c *controller) deliveredThroughLoss(acknowledged bool) bool {
	d := c.delivery
	if acknowledged && d.proofs >= lossyProofs && !c.writer.Repeating() {
		return true
	}
	c.writer.Restate()
	if acknowledged {
		d.probe, d.proofs = c.link.Probe(), d.proofs+1
	} else {
		c.link.Resend(0)
	}
	d.behindRepeats = false
	return false
}

// release sends neutral, after which no press can land. It reports whether
// that was confirmed within the limit, or there never was any input.
func (c *controller) release(limit time.Duration) bool {
	c.mu.Lock()
	started := c.writer != nil
	c.released = true
	c.mu.Unlock()
	if !started {
		return true
	}
	defer c.stop()
	c.drive(func(now time.Time) {
		c.writer.Set(pad.State{}, now)
		c.writer.Insist(now)
	})
	select {
	case <-c.confirm():
		return true
	case <-time.After(limit):
		return false
	}
}

func (c *controller) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writer, c.retired = nil, c.writer
	c.timer.Stop()
}
