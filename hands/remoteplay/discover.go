package remoteplay

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"oriel/hands/remoteplay/internal/discovery"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

const (
	askEvery  = 250 * time.Millisecond
	askRounds = 5
	// A PS5 is said to answer only a question that comes from the first of these ports.
	firstLocalPort, lastLocalPort = 9303, 9319
	maxConsoles                   = 256
)

// Discover lists the consoles that answer within about a second, or sooner
// once every address has. Trouble with one address is an error only if no console answered.
func Discover(ctx context.Context, request wire.Discover) ([]wire.Found, error) {
	found, err := discover(ctx, request, "")
	if len(found) == 0 {
		return nil, err
	}
	return found, nil
}

// Locate finds a paired console by its host id: at its last address, or else at
// those in search, or by broadcast if there are none. A console that cannot be
// played, such as one at rest, is returned along with its *wire.Failure.
func Locate(ctx context.Context, console wire.Console, search []string) (wire.Found, error) {
	found, err := identify(ctx, console)
	if found.HostID == "" && ctx.Err() == nil {
		// A console that was on loopback is a stand-in, and is not on the network.
		last, _ := netip.ParseAddr(console.Address)
		others, trouble := discover(ctx, wire.Discover{Addresses: search, Broadcast: len(search) == 0 && !last.IsLoopback()}, console.HostID)
		if i := indexOf(others, console.HostID); i >= 0 {
			return others[i], playable(others[i])
		}
		err = cmp.Or(trouble, err)
	}
	return found, err
}

// identify asks who is at a console's address. It finds nothing if another console is.
func identify(ctx context.Context, console wire.Console) (wire.Found, error) {
	found, err := askOne(ctx, console.Address)
	if err != nil {
		return found, err
	}
	if !strings.EqualFold(found.HostID, console.HostID) {
		return wire.Found{}, fail(codeUnreachable, "Another console is now at %s, and the paired one was not found. "+
			"Check that it is on and on this network.", found.Address)
	}
	return found, playable(found)
}

func askOne(ctx context.Context, host string) (wire.Found, error) {
	found, err := discover(ctx, wire.Discover{Addresses: []string{host}}, "")
	if len(found) > 0 {
		return found[0], nil
	}
	if err == nil {
		err = fail(codeUnreachable, "No console answered at %s. "+
			"Check the address, and that the console is on and on this network.", tidy(host))
	}
	return wire.Found{}, err
}

func playable(found wire.Found) error {
	if !found.Awake {
		return errAsleep
	}
	if found.Model == model.PS4.Name && len(found.SystemVersion) == 8 && found.SystemVersion < "08000000" {
		return errTooOld
	}
	return nil
}

func indexOf(found []wire.Found, hostID string) int {
	return slices.IndexFunc(found, func(f wire.Found) bool { return strings.EqualFold(f.HostID, hostID) })
}

// discover ends early at the host id wanted, if there is one. It returns what it found, and any trouble.
func discover(ctx context.Context, request wire.Discover, wanted string) (found []wire.Found, trouble error) {
	if len(request.Addresses) > maxConsoles {
		return nil, fail(codeBadArgs, "Oriel asks at most %d addresses at once.", maxConsoles)
	}
	silent := map[netip.Addr][]string{} // These have yet to answer, and each has the entries that name it.
	for _, entry := range request.Addresses {
		if addr, err := resolve(ctx, entry); err != nil {
			trouble = err
		} else {
			silent[addr] = append(silent[addr], entry)
		}
	}
	socket, err := listenForAnswers()
	if err != nil {
		return nil, unreachable(ctx, "discovery", err)
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()

	waiting := func() bool { return (request.Broadcast || len(silent) > 0) && indexOf(found, wanted) < 0 }
	buffer := make([]byte, takion.MaxDatagram)
	for round := 0; round < askRounds && waiting(); round++ {
		if err := askAll(socket, silent, request.Broadcast); err != nil {
			trouble = unreachable(ctx, "discovery", err)
		}
		_ = socket.SetReadDeadline(time.Now().Add(askEvery)) // On a closed socket the read fails too.
		for waiting() {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			if err != nil {
				break
			}
			answer, ok := discovery.ParseAnswer(buffer[:n])
			if !ok {
				continue
			}
			answer.Address = from.Addr().String()
			for _, answer.Asked = range silent[from.Addr()] {
				found = append(found, answer)
			}
			delete(silent, from.Addr())
			if request.Broadcast && indexOf(found, answer.HostID) < 0 && len(found) < maxConsoles {
				found = append(found, answer)
			}
		}
	}
	return found, trouble
}

func listenForAnswers() (*net.UDPConn, error) {
	for port := firstLocalPort; port <= lastLocalPort; port++ {
		if socket, err := net.ListenUDP("udp4", &net.UDPAddr{Port: port}); err == nil {
			return socket, nil
		}
	}
	return net.ListenUDP("udp4", nil)
}

// askAll fails only if no question could be sent: some interfaces always refuse a broadcast.
func askAll(socket *net.UDPConn, silent map[netip.Addr][]string, broadcast bool) error {
	var targets []netip.Addr
	if broadcast {
		targets = broadcastAddresses()
	}
	for addr := range silent {
		targets = append(targets, addr)
	}
	var errs []error
	for _, addr := range targets {
		for _, m := range model.All {
			if _, err := socket.WriteToUDPAddrPort(discovery.Question(m), netip.AddrPortFrom(addr, m.DiscoveryPort)); err != nil {
				errs = append(errs, err)
			}
		}
	}
	if len(errs) < len(targets)*len(model.All) {
		return nil
	}
	return errors.Join(errs...)
}

// broadcastAddresses lists an address for each network, since a packet to 255.255.255.255 leaves by
// only one interface.
func broadcastAddresses() []netip.Addr {
	targets := []netip.Addr{everyone}
	own, _ := net.InterfaceAddrs() // Without them, the general address is still worth asking.
	for _, a := range own {
		prefix, err := netip.ParsePrefix(a.String())
		if err != nil || !prefix.Addr().Is4() || prefix.Addr().IsLoopback() || prefix.Bits() > 30 {
			continue
		}
		ip := prefix.Addr().As4()
		for i, mask := range net.CIDRMask(prefix.Bits(), 32) {
			ip[i] |= ^mask
		}
		targets = append(targets, netip.AddrFrom4(ip))
	}
	return targets
}
