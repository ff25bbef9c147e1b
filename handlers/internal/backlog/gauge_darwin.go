package backlog

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

func sendState(fd int) (queued, window int) {
	info, err := unix.GetsockoptTCPConnectionInfo(fd, unix.IPPROTO_TCP, unix.TCP_CONNECTION_INFO)
	if err != nil {
		return 0, 0
	}
	return int(info.Snd_sbbytes), int(info.Snd_wnd)
}

// heldBy finds nothing. A Mac's window narrows with each unread byte, so that is enough.
func heldBy(_, _ netip.AddrPort) (held int, found bool) { return 0, false }
