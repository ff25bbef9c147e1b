package remoteplay

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"time"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/discovery"
	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

// afterProbe is how long a PS4 needs before it takes the pairing request.
const afterProbe = 100 * time.Millisecond

// Pair takes the form as it was typed, and sends nothing unless all of it makes
// sense. Its errors are *wire.Failure.
func Pair(ctx context.Context, form wire.Pair) (wire.Console, error) {
	account, badAccount := parseAccount(form.Account)
	pin, badPIN := parsePIN(form.PIN)
	if err := cmp.Or(badAccount, badPIN); err != nil {
		return wire.Console{}, err
	}
	found, err := askOne(ctx, form.Host)
	if err := cmp.Or(err, playable(found)); err != nil {
		return wire.Console{}, err
	}
	m, addr := model.Named(found.Model), netip.MustParseAddr(found.Address)
	if err := probe(ctx, m, addr); err != nil {
		if ctx.Err() != nil {
			return wire.Console{}, errStopped
		}
		return wire.Console{}, fail(codePairing, "The console is not waiting to pair. "+
			"Leave its PIN on the screen, under Link Device (on a PS4, Add Device), and try again.")
	}
	pause(ctx, afterProbe)

	var salt [16]byte
	rand.Read(salt[:])
	body, cipher := control.SealPairing(m, pin, salt, control.PairingText(account))
	// The stray second line and the constant HOST are what consoles are known to accept.
	message := head.Format("POST "+m.Path("rgst")+" HTTP/1.1", " HTTP/1.1", "HOST: 10.0.2.15", userAgent,
		"Connection: close", "Content-Length: "+strconv.Itoa(len(body)), "RP-Version: "+m.Version)
	answer, err := request(ctx, addr, append(message, body...), true)
	if err != nil {
		return wire.Console{}, unreachable(ctx, "the pairing request", err)
	}
	answer.conn.Close()
	if !answer.accepted() {
		return wire.Console{}, refusal(answer.Head, true)
	}
	return paired(found, cipher.Open(0, answer.body))
}

// paired reads the plain body of a console's answer.
func paired(found wire.Found, body []byte) (wire.Console, error) {
	fields := head.ParseFields(string(body))
	registKey, badRegistKey := hex.DecodeString(fields.Get(found.Model + "-RegistKey"))
	rpKey, badRPKey := hex.DecodeString(fields.Get("RP-Key"))
	console := wire.Console{
		Address: found.Address, HostID: found.HostID, Model: found.Model,
		Nickname:  cmp.Or(discovery.Printable(fields.Get(found.Model+"-Nickname")), found.Name),
		RegistKey: bytes.TrimRight(registKey, "\x00"), RPKey: rpKey,
	}
	if badRegistKey != nil || badRPKey != nil || !complete(console) {
		return wire.Console{}, fail(codePairing, "The console's answer held no keys. Get a fresh PIN from the console and try again.")
	}
	return console, nil
}

func complete(c wire.Console) bool {
	return model.Named(c.Model) != nil && len(c.RPKey) == 16 && len(c.RegistKey) > 0 && len(c.RegistKey) <= 16
}

func probe(ctx context.Context, m *model.Model, addr netip.Addr) error {
	socket, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(addr, model.SessionPort)))
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	buffer := make([]byte, takion.MaxDatagram)
	for range answerLimit / askEvery {
		if _, err := socket.Write([]byte(m.Probe + "\x00")); err != nil {
			return err
		}
		_ = socket.SetReadDeadline(time.Now().Add(askEvery)) // On a closed socket the read fails too.
		n, err := socket.Read(buffer)
		if bytes.HasPrefix(buffer[:n], []byte(m.ProbeAnswer)) || err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	return os.ErrDeadlineExceeded
}
