package lan

import (
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"
)

const (
	askEvery = 400 * time.Millisecond // Wi-Fi loses multicast, and does not send it again
	askTimes = 4
)

var mdnsGroup = &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353}

// askByMulticast is the one-shot query of RFC 6762, 5.1. It comes from a port of its
// own, so the answer comes straight back and no responder on this machine is disturbed.
//
// The mDNS libraries do not fit. hashicorp/mdns finds services and not hosts, and pion/mdns gives
// only a host's first address, which on a host that runs containers often leads nowhere.
func askByMulticast(ctx context.Context, host string) ([]netip.Addr, error) {
	unknown := &net.DNSError{Err: "no machine answers to this name", Name: host, IsNotFound: true}
	name, err := dnsmessage.NewName(strings.TrimSuffix(host, ".") + ".")
	if err != nil {
		return nil, unknown
	}
	question := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: uint16(rand.Uint32())},
		Questions: []dnsmessage.Question{{Name: name, Type: dnsmessage.TypeA, Class: dnsmessage.ClassINET}},
	}
	packet, err := question.Pack()
	if err != nil {
		return nil, unknown
	}
	conn, err := net.ListenUDP("udp4", nil)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	answer := make([]byte, 9000)
	for range askTimes {
		sendEverywhere(conn, packet)
		_ = conn.SetReadDeadline(time.Now().Add(askEvery))
		for {
			n, from, err := conn.ReadFromUDPAddrPort(answer)
			if err != nil {
				break
			}
			if found := addressesIn(answer[:n], name); found != nil && InHouse(from.Addr()) {
				return nearestFirst(found, from.Addr().Unmap()), nil
			}
		}
	}
	return nil, unknown
}

// sendEverywhere asks on every network, since the default route may be a VPN's.
func sendEverywhere(conn *net.UDPConn, packet []byte) {
	interfaces, _ := net.Interfaces()
	multicast := ipv4.NewPacketConn(conn)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&(net.FlagMulticast|net.FlagLoopback) != 0 && multicast.SetMulticastInterface(&i) == nil {
			_, _ = conn.WriteTo(packet, mdnsGroup)
		}
	}
}

func addressesIn(packet []byte, name dnsmessage.Name) (found []netip.Addr) {
	var p dnsmessage.Parser
	if header, err := p.Start(packet); err != nil || !header.Response || p.SkipAllQuestions() != nil {
		return nil
	}
	answers, _ := p.AllAnswers()
	for _, answer := range answers {
		if a, ok := answer.Body.(*dnsmessage.AResource); ok && strings.EqualFold(answer.Header.Name.String(), name.String()) {
			found = append(found, netip.AddrFrom4(a.A))
		}
	}
	return found
}

// nearestFirst puts first the address from which the answer came, which is known to be in reach.
func nearestFirst(found []netip.Addr, sender netip.Addr) []netip.Addr {
	if i := slices.Index(found, sender); i > 0 {
		found[0], found[i] = found[i], found[0]
	}
	return found
}
