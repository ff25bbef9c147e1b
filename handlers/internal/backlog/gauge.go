package backlog

import (
	"net"
	"net/netip"
)

// A reading says where a connection's unread bytes are.
type reading struct {
	queued int  // bytes that wait at Oriel's end
	held   int  // bytes that wait at the reader's end
	window int  // what the reader's end offers to take
	near   bool // the reader's socket is on this computer, and held is its own count
}

// A gauge reads one connection. Its zero value finds nothing unread.
type gauge struct {
	sender   func() (queued, window int)
	receiver func() (held int, found bool)

	widest, edge int // the widest that the window has been, and how far into the stream it reaches
}

func newGauge(conn *net.TCPConn) gauge {
	if conn == nil {
		return gauge{}
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return gauge{}
	}
	address := func(a net.Addr) netip.AddrPort {
		at := a.(*net.TCPAddr).AddrPort()
		return netip.AddrPortFrom(at.Addr().Unmap(), at.Port())
	}
	return gauge{
		sender: func() (queued, window int) {
			_ = raw.Control(func(fd uintptr) { queued, window = sendState(int(fd)) }) // the next write notices a closed connection
			return queued, window
		},
		receiver: func() (int, bool) { return heldBy(address(conn.RemoteAddr()), address(conn.LocalAddr())) },
	}
}

// read asks the reader's own socket if it is on this computer. Otherwise it takes the reader to hold
// as many bytes as its window has narrowed by.
func (g *gauge) read(written int, waiting bool) (now reading) {
	if g.sender == nil {
		return now
	}
	now.queued, now.window = g.sender()
	if now.held, now.near = g.receiver(); now.near {
		return now
	}
	edge := max(g.edge, written-now.queued+now.window)
	if waiting { // a narrow window that keeps taking bytes is not full, but has shrunk
		g.widest -= (edge - g.edge) / 2
	}
	g.widest, g.edge = max(g.widest, now.window), edge
	now.held = g.widest - now.window
	return now
}
