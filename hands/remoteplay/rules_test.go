package remoteplay

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/ctrl"
	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

func TestNoRouteNamesTheRelayOnAMac(t *testing.T) {
	err := errors.Join(&net.OpError{Op: "write", Err: os.NewSyscallError("sendto", syscall.EHOSTUNREACH)})
	mac, linux := explain("darwin", "discovery", err), explain("linux", "discovery", err)
	if mac.Code != "console_unreachable" || strings.Contains(mac.Reason, "System Settings") || !strings.Contains(mac.Reason, "oriel relay install") {
		t.Errorf("on macOS: %+v", mac)
	}
	if strings.Contains(linux.Reason, "macOS") || !strings.Contains(linux.Reason, "no route") {
		t.Errorf("on Linux: %+v", linux)
	}
}

func TestALinkIsDeadForAsLongAsEitherDirectionIs(t *testing.T) {
	var w accounts
	for _, c := range []struct {
		heard, waiting bool
		awaited        uint32
		want           int // in reports
	}{
		{true, false, 0, 0}, {false, false, 0, 1}, {false, false, 0, 2}, {true, true, 7, 0},
		{true, true, 7, 1}, {true, true, 7, 2}, {true, true, 8, 0}, {true, false, 0, 0},
	} {
		if c.heard {
			w.hear(time.Time{})
		}
		if got := w.deadFor(c.awaited, c.waiting); got != time.Duration(c.want)*reportEvery {
			t.Errorf("%+v: dead for %v", c, got)
		}
	}
}

func TestKeyFrameRequestsAreHalfASecondApart(t *testing.T) {
	var w accounts
	now := time.Now()
	asks := func(after time.Duration) bool { return len(w.keyRequests(now.Add(after))) > 0 }
	if asks(0) {
		t.Error("asked for no reason")
	}
	if w.keyWanted = true; !asks(0) || asks(499*time.Millisecond) || !asks(500*time.Millisecond) {
		t.Error("asked at the wrong times")
	}
	if w.frame(av.Frame{}, true, true); asks(time.Hour) {
		t.Error("asked after a key frame")
	}
	if w.keyWanted = true; !asks(501 * time.Millisecond) {
		t.Error("a key frame did not clear the wait")
	}
}

func TestARequestForAKeyFrameDisownsEveryReference(t *testing.T) {
	for _, c := range []struct{ from, frames, first, last uint16 }{{1, 3, 1, 3}, {1, 40, 25, 40}, {65500, 40, 65524, 3}} {
		w := accounts{keyWanted: true}
		for i := range c.frames {
			w.frame(av.Frame{Index: c.from + i}, true, false)
		}
		if got := w.keyRequests(time.Now()); len(got) != 2 || got[1].First != c.first || got[1].Last != c.last {
			t.Errorf("%+v: sent %+v", c, got)
		}
	}
}

func TestOnlyAConsoleThatIsHeardAndHearsIsCalledUnheeding(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		wanted, good bool
		between      func(*accounts)
		want         time.Duration
	}{
		"nothing is asked":   {false, true, func(*accounts) {}, 0},
		"no key frame comes": {true, true, func(*accounts) {}, time.Minute},
		"no repair comes":    {false, false, func(*accounts) {}, time.Minute},
		"a key frame came":   {true, true, func(w *accounts) { w.frame(av.Frame{Arrived: now}, true, true) }, 0},
		"the link was dead":  {true, true, func(w *accounts) { w.deadFor(0, true) }, 0},
	} {
		w := accounts{keyWanted: c.wanted}
		w.frame(av.Frame{Arrived: now}, c.good, false)
		c.between(&w)
		if w.frame(av.Frame{Arrived: now.Add(time.Minute)}, c.good, false); w.Unheeded != c.want {
			t.Errorf("%s: unheeded for %v", name, w.Unheeded)
		}
	}
}

func TestCongestionReportCountsAcrossTheWrap(t *testing.T) {
	var w accounts
	for _, c := range []struct{ from, step, packets, received, lost uint16 }{{65500, 1, 90, 90, 0}, {57, 1, 97, 97, 3}, {155, 2, 100, 190, 10}} {
		for i := range c.packets {
			w.count(takion.Video, c.from+i*c.step, 1)
		}
		if received, lost := w.report(); received != c.received || lost != c.lost {
			t.Errorf("%+v: reported %d and %d", c, received, lost)
		}
	}
}

func TestABlockLiftsWhicheverWayTheConsoleSaysSo(t *testing.T) {
	messages := map[rune]struct {
		kind    ctrl.Type
		payload string
	}{'1': {ctrl.Protected, "\x01"}, '0': {ctrl.Protected, "\x00"}, 'c': {ctrl.Display, "\x00\x00"}, 's': {ctrl.Display, ctrl.DisplayShown}}
	for story, want := range map[string]bool{ // a capital P is RP-Prohibit
		"c": false, "1": false, "1c": true, "1cs": false, "1c0": false, "1csc": true, "1c0sc": true, "1cs0c": false, "P1": true, "P0": false, "Ps": false,
	} {
		var s screen
		rest, blocked := strings.CutPrefix(story, "P")
		for _, c := range rest {
			if now, told := s.read(messages[c].kind, []byte(messages[c].payload)); told {
				blocked = now
			}
		}
		if blocked != want {
			t.Errorf("%s: blocked is %v", story, blocked)
		}
	}
}

func FuzzTyped(f *testing.F) {
	f.Add("FYHpffQQIhE=")
	f.Add("0123-4567")
	f.Fuzz(func(t *testing.T, typed string) {
		account, badAccount := parseAccount(typed)
		pin, badPIN := parsePIN(typed)
		if badAccount == nil && badPIN == nil || pin > 99999999 {
			t.Errorf("%q is the account %d and the PIN %d", typed, account, pin)
		}
	})
}

func FuzzPairingAnswer(f *testing.F) {
	f.Add([]byte("PS5-RegistKey: 6162\r\nRP-Key: 000102030405060708090a0b0c0d0e0f\r\nPS5-Nickname: \x1b[2J\r\n"))
	f.Add([]byte("HTTP/1.1 403 Forbidden\r\nRP-Application-Reason: 80108b10\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		console, failure := paired(wire.Found{Model: "PS5"}, body)
		if failure == nil && (len(console.RPKey) != 16 || strings.ContainsAny(console.Nickname, "\x1b\n")) {
			t.Errorf("took %+v", console)
		}
		if reason := refusal(head.Parse(string(body)), len(body)%2 == 0).Reason; len(reason) > 200 {
			t.Errorf("a console's bytes reached %q", reason)
		}
	})
}

// FuzzCtrl feeds the client messages that are sealed right and say anything, three bytes each.
func FuzzCtrl(f *testing.F) {
	f.Add([]byte{0x04, 0, 0, 0x33, 0, 0, 0x01, 1, 1, 0x16, 2, 0, 0xfe, 0, 0, 0x04, 0, 0, 0x33, 20, 'a'})
	f.Fuzz(func(t *testing.T, script []byte) {
		cipher := control.Cipher{Model: model.PS5}
		var stream bytes.Buffer
		for console := ctrl.NewChannel(cipher, nil, 0, &stream, 0); len(script) >= 3; script = script[3:] {
			_ = console.Write(ctrl.Type(script[0]), bytes.Repeat(script[2:3], int(script[1])))
		}
		stream.Write(binary.BigEndian.AppendUint64(nil, 1<<63)) // a length that must not be allocated
		c, l := &Conn{}, newLogin()
		c.life, c.end = context.WithCancelCause(t.Context())
		c.end(nil)
		c.serveCtrl(ctrl.NewChannel(cipher, &stream, 0, io.Discard, 0), l)
		if len(l.sessionID) > 0 && len(<-l.sessionID) < 24 || stream.Len() > 0 {
			t.Error("took a malformed session id, or stopped reading")
		}
	})
}
