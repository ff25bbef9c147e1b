package av

import (
	"encoding/hex"
	"testing"

	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/video/nal"
)

func TestAudioHeaderIsThatOfACapture(t *testing.T) {
	header, _ := hex.DecodeString("0311a411a50002502105000000000000000000")
	datagram := append(header, make([]byte, 240)...)
	p, err := ParseAudio(datagram, model.PS4)
	if err != nil || p.Index != 0x11a4 || p.Frame != 0x11a5 || p.Fresh != 1 || p.Repeats != 2 || string(p.Append(nil, model.PS4)) != string(datagram) {
		t.Errorf("%+v, %v", p, err)
	}
	if _, err := ParseAudio(datagram, model.PS5); err == nil {
		t.Error("took a payload that is a byte short")
	}
}

func TestEachAudioFrameComesOnceAndInOrder(t *testing.T) {
	for want, packets := range map[string][]uint16{
		"010203":               {1, 2, 3},
		"0102030405":           {2, 5, 4, 5},
		"01----040506":         {1, 6},
		"ff000102":             {65535, 2},
		"e80102":               {1000, 1, 2}, // the count began again
		"fc------000102030405": {65532, 2, 5},
	} {
		var order AudioOrder
		var got string
		for _, f := range packets {
			for _, frame := range order.Frames(AudioPacket{Frame: f, Fresh: 1, Repeats: 2, Payload: []byte{byte(f), byte(f - 2), byte(f - 1)}}) {
				got += hex.EncodeToString(frame)
				if frame == nil {
					got += "--"
				}
			}
		}
		if got != want {
			t.Errorf("%v gave %s, want %s", packets, got, want)
		}
	}
}

func FuzzAudioAndSlices(f *testing.F) {
	f.Add([]byte("\x03\x00\x00\x00\x01\x00\x02\x01\x21\x05\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02abc"))
	f.Add([]byte("\x00\x00\x01\x67\x64\x00\x28\xad\x84\x00\x00\x01\x68\xce\x38\x80\x00\x00\x01\x41\x9a\x02"))
	f.Fuzz(func(t *testing.T, b []byte) {
		if p, err := ParseAudio(b, model.PS5); err == nil {
			for offset, frame := range new(AudioOrder).Frames(p) {
				if len(frame) != int(b[7]) {
					t.Errorf("frame %d has %d bytes", offset, len(frame))
				}
			}
		}
		if good, intra := new(References).Take(Frame{Data: b}, nal.ParseSyntax(b)); good != intra {
			t.Error("a first frame that needs another is good")
		}
	})
}
