// Package senkusha owns the network test that comes before a stream. It
// measures the round trip and the largest packet in each direction.
package senkusha

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"syscall"
	"time"

	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	// Version is what a current PS5 accepts.
	Version = 9
	// Overhead is the IP and UDP headers, which an MTU counts.
	Overhead = 28

	limit    = 2 * time.Second
	leastMTU = 576
	pings    = 10
	tries    = 3
	// A shorter wait would take a busy computer for a narrow path.
	leastWait, mostWait = 20 * time.Millisecond, 500 * time.Millisecond
	pingTagAt           = 22
)

// A Path is what the test found.
type Path struct {
	Inbound, Outbound int
	RoundTrip         time.Duration
}

// Run never fails: what it cannot measure in time keeps the default, with which streams work.
func Run(ctx context.Context, console netip.Addr) Path {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	path := Path{model.DefaultMTU, model.DefaultMTU, time.Millisecond}
	conn, err := takion.Dial(ctx, netip.AddrPortFrom(console, model.SenkushaPort))
	if err != nil {
		slog.Info("remote play: the network test got no answer", "error", err)
		return path
	}
	defer conn.Close()
	defer conn.Interrupt(ctx)()
	t := &test{ctx: ctx, conn: conn, err: conn.ForbidFragments()}

	t.ask(message.Message{Type: message.ProtocolRequest, Version: Version}, message.ProtocolRequestAck)
	t.ask(message.Message{Type: message.Big, Version: Version}, message.Bang)
	wait := min(max(5*t.roundTrip(&path), leastWait), mostWait)
	t.inbound(&path, wait)
	t.outbound(&path, wait)
	slog.Info("remote play: tested the network", "mtu_in", path.Inbound, "mtu_out", path.Outbound, "round_trip", path.RoundTrip, "error", t.err)
	conn.Send(message.Message{Type: message.Disconnect, Reason: message.ClientLeaving})
	return path
}

// A test does nothing more after its first error.
type test struct {
	ctx  context.Context
	conn *takion.Conn
	err  error
	last *message.Message // the last message heard during the current wait
}

// await reads until done, which sees each datagram, or until the time is up.
func (t *test) await(wait time.Duration, done func(datagram []byte) bool) bool {
	for deadline := time.Now().Add(wait); t.err == nil; {
		var datagram []byte
		datagram, t.err = t.conn.Read(t.ctx, deadline)
		if errors.Is(t.err, syscall.ECONNREFUSED) { // the console may not have opened its port yet
			t.err = nil
			continue
		}
		if datagram == nil {
			t.conn.Resend(takion.ResendAfter)
			break
		}
		t.last = nil
		if takion.KindOf(datagram) == takion.Control {
			_ = t.conn.Receive(datagram, func(_ uint16, encoded []byte) { // a bad datagram is a lost one
				if m, err := message.Parse(encoded); err == nil {
					t.last = &m
				}
			})
		}
		if done(datagram) {
			return true
		}
	}
	return false
}

// tell sends a message and waits until done, however long the test has left.
func (t *test) tell(m message.Message, done func([]byte) bool) {
	if t.err == nil {
		t.conn.Send(m)
	}
	for finished := false; !finished && t.err == nil; {
		finished = t.await(takion.ResendAfter, done)
	}
}

func (t *test) ask(m message.Message, answer message.Type) {
	t.tell(m, func([]byte) bool { return t.last != nil && t.last.Type == answer })
}

func (t *test) allAcked([]byte) bool { return t.conn.Backlog() == 0 }

func command(test message.Test) message.Message {
	return message.Message{Type: message.Senkusha, Test: test}
}

// ping sends a packet of a size and reports whether it came back.
func (t *test) ping(number, size int, wait time.Duration) bool {
	ping, tag := make([]byte, size-Overhead), rand.Uint32()
	ping[0], ping[9] = byte(takion.Audio), 0xff
	binary.BigEndian.PutUint32(ping[5:], uint32(number)<<21|0x1ffc00)
	binary.BigEndian.PutUint32(ping[pingTagAt:], tag)
	return t.err == nil && t.conn.SendPacket(ping, len(ping)) == nil && t.await(wait, func(pong []byte) bool {
		return takion.KindOf(pong) == takion.Audio && len(pong) >= pingTagAt+4 && binary.BigEndian.Uint32(pong[pingTagAt:]) == tag
	})
}

// roundTrip notes the mean and returns the fastest, which one slow ping cannot inflate.
func (t *test) roundTrip(path *Path) (fastest time.Duration) {
	fastest = mostWait
	t.tell(command(message.Test{Command: message.Echo, On: true}), t.allAcked)
	var total, answered time.Duration
	for number := range pings {
		if start := time.Now(); t.ping(number, leastMTU, takion.ResendAfter) {
			took := time.Since(start)
			total, answered, fastest = total+took, answered+1, min(fastest, took)
		}
	}
	if answered > 0 {
		path.RoundTrip = total / answered
	}
	t.tell(command(message.Test{Command: message.Echo}), t.allAcked)
	return fastest
}

func (t *test) inbound(path *Path, wait time.Duration) {
	var id uint32
	t.largest(&path.Inbound, func(size int) bool {
		id++
		t.conn.Send(command(message.Test{Command: message.InboundMTU, ID: id, Size: uint32(size)}))
		// Its length proves a size, so a late answer to an earlier try counts too.
		return t.await(wait, func(got []byte) bool { return takion.KindOf(got) == takion.Video && len(got) >= size-Overhead })
	})
}

func (t *test) outbound(path *Path, wait time.Duration) {
	step := message.Test{Command: message.OutboundMTU, ID: 1, Size: model.DefaultMTU, On: true, Inbound: uint32(path.Inbound)}
	t.tell(command(step), func([]byte) bool {
		return t.last != nil && t.last.Test.Command == step.Command && t.last.Test.ID == step.ID
	})
	t.largest(&path.Outbound, func(size int) bool { return t.ping(0, size, wait) })
	step.ID, step.Size, step.On = 2, uint32(path.Outbound), false
	t.tell(command(step), t.allAcked)
}

// largest tries the default, then bisects. It leaves mtu alone if nothing passed.
func (t *test) largest(mtu *int, passes func(size int) bool) {
	low, high := leastMTU, model.DefaultMTU
	for size := high; low <= high && t.err == nil; size = (low + high + 1) / 2 {
		passed := false
		for try := 0; try < tries && !passed && t.err == nil; try++ {
			passed = passes(size)
		}
		if passed {
			*mtu, low = size, size+1
		} else {
			high = size - 1
		}
	}
}
