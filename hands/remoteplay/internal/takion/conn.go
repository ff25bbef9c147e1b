package takion

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"oriel/hands/internal/rawio"
)

// receiveBuffer takes a key frame's burst; the system may grant less.
const receiveBuffer = 4 << 20

// A Conn is the client's end of an association, with its socket.
type Conn struct {
	*Link
	udp      *net.UDPConn
	socket   *rawio.Conn // it writes under the link's lock
	buffer   [MaxDatagram]byte
	deadline time.Time
}

// Dial shakes hands, asking again until ctx ends.
func Dial(ctx context.Context, console netip.AddrPort) (*Conn, error) {
	udp, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(console))
	if err != nil {
		return nil, err
	}
	c := &Conn{udp: udp, socket: rawio.New(udp)}
	_ = udp.SetReadBuffer(receiveBuffer) // the default still works, with more loss
	defer c.Interrupt(ctx)()

	own := randomTag()
	answer, err := c.ask(ctx, chunk{kind: chunkInit, body: initBody(own)}, own, chunkInitAck)
	if err == nil {
		c.Link = newLink(own, answer.first(), c.write)
		_, err = c.ask(ctx, chunk{tag: c.peer, kind: chunkCookie, body: answer.body[initSize:][:cookieSize]}, own, chunkCookieAck)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// ask takes an ICMP refusal for a lost datagram, since a console may not have opened its port yet.
// If no answer ever comes, the refusal is the better reason.
func (c *Conn) ask(ctx context.Context, question chunk, own uint32, want byte) (chunk, error) {
	datagram := question.marshal()
	var refused error
	for {
		if err := c.write(datagram); err != nil && !errors.Is(err, syscall.ECONNREFUSED) {
			return chunk{}, err
		}
		for deadline := time.Now().Add(ResendAfter); ; {
			got, err := c.Read(ctx, deadline)
			if errors.Is(err, syscall.ECONNREFUSED) {
				refused = err
				continue
			}
			if err != nil {
				return chunk{}, errors.Join(err, refused)
			}
			if got == nil {
				break
			}
			if answer, err := parseChunk(got); err == nil && answer.tag == own && answer.kind == want {
				return answer, nil
			}
		}
	}
}

// write never waits: with the system's buffer full, the datagram is lost like any other.
func (c *Conn) write(datagram []byte) error { return c.socket.Offer(datagram) }

// Interrupt makes the end of ctx wake a Read, until the result is called.
func (c *Conn) Interrupt(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = c.udp.SetReadDeadline(time.Now()) })
}

// Read returns the next datagram, valid until the next call, or nil once the
// deadline has passed. A zero deadline is none.
func (c *Conn) Read(ctx context.Context, deadline time.Time) ([]byte, error) {
	for stale := !deadline.Equal(c.deadline); ; {
		if stale {
			c.deadline = deadline
			_ = c.udp.SetReadDeadline(deadline) // on a closed socket the read fails too
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n, err := c.socket.Read(c.buffer[:])
		stale = errors.Is(err, os.ErrDeadlineExceeded)
		switch {
		case stale && !deadline.IsZero() && !time.Now().Before(deadline):
			return nil, nil
		case err != nil && !stale && !errors.Is(err, io.EOF):
			return nil, err
		case n > 0:
			return c.buffer[:n], nil
		}
	}
}

// ForbidFragments makes a datagram that is too large for the path get lost.
func (c *Conn) ForbidFragments() (err error) {
	raw, _ := c.udp.SyscallConn() // fails only on nil
	closed := raw.Control(func(fd uintptr) {
		err = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_IP, fragmentOption, fragmentNever)
	})
	return errors.Join(closed, err)
}

// Close closes the socket and says nothing to the peer.
func (c *Conn) Close() { c.udp.Close() }
