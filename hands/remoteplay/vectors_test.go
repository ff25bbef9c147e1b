package remoteplay

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/decred/dcrd/dcrec/secp256k1/v4"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/ctrl"
	"oriel/hands/remoteplay/internal/feedback"
	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/video/nal"
)

// The known answers are under the AGPL, so they are not in the repository. This variable names their file.
const vectorsVariable = "ORIEL_TEST_VECTORS"

// A vector is one entry of any section; each section has fields of its own.
type vector map[string]json.RawMessage

func field[T any](v vector, name string) (value T) {
	if err := json.Unmarshal(v[name], &value); err != nil {
		panic(name + ": " + err.Error())
	}
	return value
}

func unhex(s string) []byte {
	b, err := hex.DecodeString(s)
	if err != nil {
		panic(err)
	}
	return b
}

func (v vector) text(name string) string    { return field[string](v, name) }
func (v vector) number(name string) uint64  { return field[uint64](v, name) }
func (v vector) bytes(name string) []byte   { return unhex(v.text(name)) }
func (v vector) block(name string) [16]byte { return [16]byte(v.bytes(name)) }
func (v vector) model() *model.Model        { return model.Named(v.text("model")) }
func (v vector) keys() *keys.Keys {
	return keys.Derive(v.bytes("secret"), v.block("handshake_key"), byte(v.number("direction")))
}

func (v vector) want(t *testing.T, name string, got []byte) {
	t.Helper()
	if !bytes.Equal(got, v.bytes(name)) {
		t.Errorf("%s: got %x, want %s", name, got, v.text(name))
	}
}

func (v vector) wantNumbers(t *testing.T, got map[string]int) {
	t.Helper()
	for name, n := range got {
		if uint64(n) != v.number(name) {
			t.Errorf("%s: got %d, want %d", name, n, v.number(name))
		}
	}
}

func TestKnownAnswers(t *testing.T) {
	path := os.Getenv(vectorsVariable)
	if path == "" {
		t.Skip(vectorsVariable + " is not set")
	}
	file, err := os.ReadFile(path)
	var sections vector
	if err := errors.Join(err, json.Unmarshal(file, &sections)); err != nil {
		t.Fatal(err)
	}
	delete(sections, "source")
	delete(sections, "encoding")
	if have, want := slices.Sorted(maps.Keys(sections)), slices.Sorted(maps.Keys(answers)); !slices.Equal(have, want) {
		t.Fatalf("the file has %v, and the test checks %v", have, want)
	}
	for name, check := range answers {
		for _, v := range field[[]vector](sections, name) {
			t.Run(name, func(t *testing.T) { check(t, v) })
		}
	}
}

var answers = map[string]func(*testing.T, vector){
	"session_keys": func(t *testing.T, v vector) { sessionCipher(t, v) },
	"control_iv": func(t *testing.T, v vector) {
		v.want(t, "iv", control.Cipher{Model: v.model(), Salt: v.block("salt")}.IV(v.number("counter")))
	},
	"pairing_key": func(t *testing.T, v vector) {
		key := control.PairingKey(v.model(), int(v.number("column")), uint32(v.number("pin")))
		v.want(t, "key", key[:])
	},
	"ecdh": func(t *testing.T, v vector) {
		a := keys.Agreement{HandshakeKey: v.block("handshake_key"), Private: secp256k1.PrivKeyFromBytes(v.bytes("private_key"))}
		public, signature := a.Offer()
		secret, _ := a.Secret(v.bytes("peer_public_key"), v.bytes("peer_signature"))
		v.want(t, "public_key", public)
		v.want(t, "signature", signature)
		v.want(t, "secret", secret)
	},
	"key_stream": func(t *testing.T, v vector) {
		k, data := v.keys(), v.bytes("plain")
		k.XOR(v.number("offset"), data)
		v.want(t, "key", k.Key[:])
		v.want(t, "iv", k.IV[:])
		v.want(t, "cipher", data)
	},
	"gmac": func(t *testing.T, v vector) {
		k := keys.Keys{MACKey: v.block("mac_key_0"), IV: v.block("iv")}
		mac := k.MAC(v.number("key_pos"), v.bytes("data"))
		v.want(t, "tag", []byte{byte(mac >> 24), byte(mac >> 16), byte(mac >> 8), byte(mac)})
	},
	"mac_key": func(t *testing.T, v vector) {
		key := (&keys.Keys{MACKey: v.block("mac_key_0"), IV: v.block("iv")}).EpochKey(v.number("epoch"))
		v.want(t, "mac_key", key[:])
	},
	"packet_mac": func(t *testing.T, v vector) {
		captured := v.bytes("packet")
		report := takion.CongestionReport(uint16(captured[4]), uint16(captured[6]))
		copy(report[1:3], captured[1:]) // a word that clients leave zero
		takion.Sign(v.keys(), v.number("key_pos"), report)
		v.want(t, "packet", report)
	},
	"key_pos_widening": func(t *testing.T, v vector) {
		last, full := uint64(0), field[[]uint64](v, "full")
		for i, low := range field[[]uint32](v, "low") {
			last = keys.Widen(last, low)
			if last != full[i] {
				t.Errorf("step %d: got %d, want %d", i, last, full[i])
			}
		}
	},
	"video_header": func(t *testing.T, v vector) {
		p := videoPacket(t, v, v.bytes("packet"))
		v.wantNumbers(t, map[string]int{"codec": int(p.Codec), "profile": p.Profile, "payload_offset": p.PayloadAt()})
	},
	"video_packets": func(t *testing.T, v vector) {
		verifier, frames := takion.Verifier{Keys: v.keys()}, []av.Frame{}
		assembler := av.Assembler{OnFrame: func(f av.Frame) { frames = append(frames, f) }}
		for _, captured := range field[[]vector](v, "packets") {
			datagram := captured.bytes("packet")
			position, err := verifier.Verify(datagram)
			if err != nil || position != captured.number("key_pos") {
				t.Fatalf("position %d, %v", position, err)
			}
			p := videoPacket(t, captured, datagram)
			verifier.Crypt(position, p.Payload)
			captured.want(t, "unit", p.Payload)
			assembler.Add(p, time.Time{})
		}
		if len(frames) != 1 || !av.IsKey(frames[0].Data) {
			t.Errorf("%d frames, where only the first, a key frame, was captured whole", len(frames))
		}
	},
	"fec": func(t *testing.T, v vector) {
		whole, source := field[[]string](v, "units"), int(v.number("k"))
		units := make([][]byte, len(whole))
		for i, unit := range whole {
			if !slices.Contains(field[[]int](v, "erase"), i) {
				units[i] = unhex(unit)
			}
		}
		err := av.Repair(units, source)
		if err != nil || !slices.EqualFunc(units[:source], whole[:source], func(got []byte, want string) bool { return bytes.Equal(got, unhex(want)) }) {
			t.Errorf("not repaired: %v", err)
		}
	},
	"h264_header": func(t *testing.T, v vector) {
		var kinds []byte
		for kind := range av.NALs(v.bytes("video_header")) {
			kinds = append(kinds, kind)
		}
		if !slices.Equal(kinds, []byte{nal.TypeSPS, nal.TypePPS}) || av.IsKey(v.bytes("video_header")) {
			t.Errorf("NAL types %v", kinds)
		}
		if syntax := nal.ParseSyntax(v.bytes("video_header")); syntax == nil || syntax.Visible.Dx()*9 != syntax.Visible.Dy()*16 {
			t.Errorf("the header reads as %+v", syntax)
		}
	},
	"recorded": func(t *testing.T, v vector) {
		recordedHandshake(t, v)
		recordedPackets(t, v)
	},
}

func sessionCipher(t *testing.T, v vector) control.Cipher {
	c := control.ForSession(v.model(), v.block("nonce"), v.block("rp_key"))
	v.want(t, "key", c.Key[:])
	v.want(t, "salt", c.Salt[:])
	return c
}

func videoPacket(t *testing.T, v vector, datagram []byte) av.Packet {
	p, err := av.Parse(datagram)
	if err != nil {
		t.Fatal(err)
	}
	v.wantNumbers(t, map[string]int{
		"packet_index": int(p.Index), "frame_index": int(p.Frame), "unit_index": p.Unit, "units_total": p.Total, "units_parity": p.Parity,
	})
	return p
}

func recordedHandshake(t *testing.T, v vector) {
	account, _ := parseAccount(v.text("account_id"))
	body, _ := control.SealPairing(v.model(), uint32(v.number("pin")), v.block("pairing_salt"), control.PairingText(account))
	v.want(t, "pairing_body", body)

	cipher, headers := sessionCipher(t, v), field[[]vector](v, "ctrl_headers")
	secrets := ctrl.Secrets(v.model(), []byte(v.text("regist_key_text")), [16]byte(headers[1].bytes("plain")[10:]))
	for n, header := range headers {
		sealed := base64.StdEncoding.EncodeToString(cipher.Seal(uint64(n), secrets[n].Plain))
		if secrets[n].Name != header.text("name") || sealed != header.text("value_b64") {
			t.Errorf("header %d is %s: %s", n, secrets[n].Name, sealed)
		}
	}

	spec := message.Launch{Height: 720, FPS: 30, MTU: model.DefaultMTU, HandshakeKey: v.block("handshake_key")}.Spec(v.model())
	v.want(t, "launch_spec_sealed", cipher.Mask(spec))
	big, err := message.Parse(v.bytes("big_message"))
	if err != nil || big.LaunchSpec != base64.StdEncoding.EncodeToString(cipher.Mask(spec)) {
		t.Errorf("BIG holds another launch spec: %v", err)
	}
	v.want(t, "big_message", big.Marshal())
	if _, err := keys.NewAgreement(v.block("handshake_key")).Secret(big.PublicKey, big.Signature); err != nil {
		t.Error(err)
	}
}

// recordedPackets checks each MAC, decodes each payload, and encodes it to the same bytes again.
func recordedPackets(t *testing.T, v vector) {
	verifier := takion.Verifier{Keys: v.keys()}
	for _, recorded := range field[[]vector](v, "packets") {
		datagram, note := recorded.bytes("packet"), recorded.text("note")
		position, err := verifier.Verify(datagram)
		if err != nil {
			t.Fatalf("%s: %v", note, err)
		}
		if recorded["plain"] == nil {
			continue
		}
		payload, again := datagram[len(datagram)-len(recorded.bytes("plain")):], []byte(nil)
		if takion.KindOf(datagram) != takion.Control {
			verifier.Crypt(position, payload)
		}
		switch takion.KindOf(datagram) {
		case takion.Control:
			m, _ := message.Parse(payload)
			again = m.Marshal()
		case takion.State:
			state, _ := feedback.ParseState(payload, v.model())
			again = feedback.AppendState(nil, v.model(), feedback.State{Motion: feedback.AtRest, Left: state.Left, Right: state.Right})
		case takion.History:
			events, _ := feedback.ParseHistory(payload)
			for _, e := range events {
				again = e.Append(again)
			}
			if len(events) == 0 || !strings.HasSuffix(note, "presses "+events[0].Button.Names()[0]) {
				t.Errorf("%s: got %v", note, events)
			}
		}
		recorded.want(t, "plain", again)
	}
}
