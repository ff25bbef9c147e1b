package standin

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/model"
)

// poll is how often a wait looks at the knobs again.
const poll = 5 * time.Millisecond

func (c *Console) answerDiscovery(datagram []byte, from peer) {
	question, k := head.Parse(string(datagram)), c.knobsNow()
	if question.Line != "SRCH * HTTP/1.1" {
		c.fault("the discovery port got %.12q, which is no search", datagram)
		return
	}
	if k.linkDown() || question.Get("device-discovery-protocol-version") != c.model.DiscoveryVersion {
		return
	}
	c.locked(func() { c.counts.Searches++ })
	status := "200 Ok"
	if k.standby {
		status = "620 Server Standby"
	}
	var running string
	if c.model == model.PS4 && !k.standby {
		running = "running-app-name:Lantern: The Coast\r\nrunning-app-titleid:CUSA00000\r\n"
	}
	_ = from.write(fmt.Appendf(nil, "HTTP/1.1 %s\nhost-id:%s\nhost-type:%s\nhost-name:%s\nhost-request-port:997\n"+
		"%sdevice-discovery-protocol-version:%s\nsystem-version:%s\n",
		status, c.config.HostID, c.model.Name, c.credentials.Nickname, running, c.model.DiscoveryVersion, c.config.SystemVersion))
}

func (c *Console) answerProbe(datagram []byte, from peer) {
	if string(datagram) != c.model.Probe+"\x00" {
		c.fault("the pairing probe was %.12q", datagram)
	} else if k := c.knobsNow(); !k.linkDown() && !k.standby {
		c.locked(func() { c.counts.Searches, c.probed = c.counts.Searches+1, time.Now() })
		_ = from.write([]byte(c.model.ProbeAnswer + "\x00\x00\x00\x00")) // more may follow the word
	}
}

// awaitLink reports whether the link is up before ctx ends.
func (c *Console) awaitLink(ctx context.Context) bool {
	for c.knobsNow().linkDown() {
		if !wait(ctx, poll) {
			return false
		}
	}
	return true
}

func (c *Console) serveTCP(conn *net.TCPConn) {
	defer conn.Close()
	_ = conn.SetLinger(0) // until an answer is complete, closing resets, as a pulled plug would
	defer context.AfterFunc(c.life, func() { conn.Close() })()
	rest := bufio.NewReader(conn)
	request, err := head.Read(rest)
	if err != nil || !c.awaitLink(c.life) || c.knobsNow().standby {
		return
	}
	var answer []byte
	switch {
	case request.Get("RP-Version") != c.model.Version:
		answer = c.refusal(model.ReasonVersion)
	case request.Line == "POST "+c.model.Path("rgst")+" HTTP/1.1":
		answer = c.answerPairing(request, rest)
	case request.Line == "GET "+c.model.Path("init")+" HTTP/1.1":
		answer = c.answerSession(request)
	case request.Line == "GET "+c.model.Path("ctrl")+" HTTP/1.1":
		answer = c.serveCtrl(request, conn, rest)
	default:
		c.fault("unknown request %q", request.Line)
	}
	if answer != nil {
		_ = conn.SetLinger(-1)
		_, _ = conn.Write(answer)
	}
}

func (c *Console) refusal(reason uint32) []byte {
	return head.Format("HTTP/1.1 403 Forbidden", "Content-Length: 0", "RP-Version: "+c.model.Version, fmt.Sprintf("RP-Application-Reason: %08x", reason))
}

func (c *Console) answerPairing(request head.Head, rest *bufio.Reader) []byte {
	var probed time.Time
	c.locked(func() { probed = c.probed })
	if probed.IsZero() || time.Since(probed) < readyForPairing {
		c.fault("pairing: asked for before a console is ready")
	}
	pin, _ := strconv.ParseUint(PIN, 10, 32)
	account, _ := strconv.ParseUint(Account, 10, 64)
	body, _ := request.ReadBody(rest) // a missing body is a short one
	text, cipher, err := control.OpenPairing(c.model, uint32(pin), body)
	switch k := c.knobsNow(); {
	case err != nil:
		c.fault("pairing: %v", err)
		return nil
	case k.refusal != 0:
		return c.refusal(k.refusal)
	case !bytes.HasPrefix(text, []byte("Client-Type: ")):
		return c.refusal(model.ReasonPIN)
	case !bytes.Equal(text, control.PairingText(account)):
		return c.refusal(model.ReasonAccount)
	}
	sealed := cipher.Seal(0, fmt.Appendf(nil, "AP-Ssid: 3030\r\nAP-Bssid: 3030\r\nAP-Key: 3030\r\nAP-Name: %[1]s\r\n"+
		"%[1]s-Mac: %[2]s\r\n%[1]s-RegistKey: %[3]x\r\n%[1]s-Nickname: %[4]s\r\nRP-KeyType: 2\r\nRP-Key: %[5]x\r\n",
		c.model.Name, strings.ToLower(c.config.HostID), c.credentials.RegistKey, c.credentials.Nickname, c.credentials.RPKey))
	return append(head.Format("HTTP/1.1 200 OK", "Content-Length: "+strconv.Itoa(len(sealed))), sealed...)
}

func (c *Console) answerSession(request head.Head) []byte {
	if tap := c.config.Taps.SessionRequest; tap != nil {
		tap(time.Now())
	}
	c.locked(func() { c.counts.SessionRequests++ })
	wait(c.life, c.knobsNow().slow)
	if s := c.current(); s != nil && (s.abandoned.Load() || s.dismissed.Load()) {
		<-s.life.Done() // it is about to end, and decides whether the console is busy
	}
	switch s, k := c.current(), c.knobsNow(); {
	case k.refusal != 0:
		return c.refusal(k.refusal)
	case k.crashed:
		return c.refusal(model.ReasonCrashed)
	case !strings.EqualFold(request.Get("RP-Registkey"), hex.EncodeToString(c.credentials.RegistKey)):
		return c.refusal(model.ReasonUnknown)
	case s != nil || time.Now().Before(k.busyUntil):
		return c.refusal(model.ReasonInUse)
	}
	var nonce [16]byte
	rand.Read(nonce[:])
	c.locked(func() { c.nonces[nonce] = time.Now() })
	return head.Format("HTTP/1.1 200 OK", "Content-Length: 0", "RP-Version: "+c.model.Version, "RP-Nonce: "+base64.StdEncoding.EncodeToString(nonce[:]))
}
