package feed

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/hands/wire"
)

var both = Needs{Picture: true, Sound: true}

func newHub() *Hub {
	return &Hub{Changes: &changes.Broadcast{}, source: &source{changed: make(chan struct{}, 1)}}
}

// picture delivers one, named by a byte, and returns what the hands are then told.
func picture(h *Hub, track wire.Track, name byte, key bool) wire.Want {
	data := []byte{0, 0, 1, 0x41, name}
	if key {
		data = []byte{0, 0, 1, 0x67, 1, 0, 0, 1, 0x68, 1, 0, 0, 1, 0x65, name}
	}
	h.deliver(wire.Packet{Track: track, Data: data})
	return h.takeWant(h.source)
}

func got(v *Viewer) (names string) {
	for v.Waiting() {
		piece, _ := v.Next()
		names += string(piece.Picture[len(piece.Picture)-1][1])
	}
	return names
}

func TestOnlyWhoMissesAKeyFrameGetsCodedPictures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub()
		early := h.Join(t.Context(), both)
		picture(h, wire.TrackPicture, 'A', true)
		time.Sleep(time.Second)
		late, asked := h.Join(t.Context(), both), 0
		for range 12 {
			want := picture(h, wire.TrackPicture, 'b', false)
			if want&wire.WantCoded != 0 {
				t.Fatal("it did not wait for the console")
			}
			asked += int(want & wire.WantKey / wire.WantKey)
			time.Sleep(100 * time.Millisecond)
		}
		if want := picture(h, wire.TrackPicture, 'c', false); asked != 3 || want&wire.WantCoded == 0 {
			t.Fatalf("in 1.2 s it asked %d times, and now wants %b", asked, want)
		}
		picture(h, wire.TrackCoded, 'X', true)
		picture(h, wire.TrackCoded, 'y', false)
		picture(h, wire.TrackPicture, 'd', false)
		want := picture(h, wire.TrackPicture, 'E', true)
		picture(h, wire.TrackCoded, 'Z', true)
		if e, l := got(early), got(late); e != "AbbbbbbbbbbbbcdE" || l != "XyE" || want != wire.WantMedia {
			t.Errorf("early got %s, late got %s, and the hub wants %b", e, l, want)
		}
		early.Leave()
		late.Leave()
		if want := h.takeWant(h.source); want != 0 {
			t.Errorf("with nobody watching it wants %b", want)
		}
	})
}

func TestAStuckViewerCostsTheOthersNothing(t *testing.T) {
	h := newHub()
	stuck, patient, keen := h.Join(t.Context(), both), h.Join(t.Context(), Needs{Picture: true, Patient: true}), h.Join(t.Context(), both)
	for n := range maxBehind + 10 {
		if picture(h, wire.TrackPicture, 'a', n == 0); got(keen) != "a" {
			t.Fatalf("picture %d did not reach the viewer that reads", n)
		}
	}
	if _, err := stuck.Next(); !errors.Is(err, ErrSlow) {
		t.Errorf("the stuck viewer got %v", err)
	}
	got(patient)
	picture(h, wire.TrackPicture, 'b', false)
	picture(h, wire.TrackPicture, 'C', true)
	h.deliver(wire.Packet{Track: wire.TrackGap})
	picture(h, wire.TrackPicture, 'd', false)
	if p, k := got(patient), got(keen); p != "C" || k != "bC" {
		t.Errorf("after their gaps they got %q and %q", p, k)
	}
}

func TestAPictureOfHundredsOfSlicesArrivesWhole(t *testing.T) {
	h := newHub()
	v := h.Join(t.Context(), both)
	h.deliver(wire.Packet{Track: wire.TrackPicture, Data: []byte("\x00\x00\x01\x67s\x00\x00\x01\x68p" + strings.Repeat("\x00\x00\x01\x65A", 1000))})
	if !v.Waiting() {
		t.Fatal("it was refused")
	}
	if piece, _ := v.Next(); len(piece.Picture) != 1002 || !piece.Key {
		t.Errorf("it has %d units, and Key is %v", len(piece.Picture), piece.Key)
	}
}

func TestAPictureThatCannotBeReadIsAGap(t *testing.T) {
	h := newHub()
	v := h.Join(t.Context(), both)
	picture(h, wire.TrackPicture, 'A', true)
	h.deliver(wire.Packet{Track: wire.TrackPicture, Data: []byte("no start code")})
	picture(h, wire.TrackPicture, 'b', false)
	picture(h, wire.TrackPicture, 'C', true)
	if names := got(v); names != "AC" {
		t.Errorf("it got %s", names)
	}
}

func TestWithNothingToCodeOnlyALateViewerIsTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub()
		early := h.Join(t.Context(), both)
		picture(h, wire.TrackPicture, 'A', true)
		late, recorder := h.Join(t.Context(), both), h.Join(t.Context(), Needs{Picture: true, Patient: true})
		picture(h, wire.TrackPicture, 'b', false)
		time.Sleep(codeAfter)
		h.deliver(wire.Packet{Track: wire.TrackUndecoded})
		_, err := late.Next()
		if refusal, ok := errors.AsType[*code.Refusal](err); !ok || refusal.Code != code.NoFrame {
			t.Errorf("the late viewer got %v", err)
		}
		picture(h, wire.TrackPicture, 'C', true)
		if e, r := got(early), got(recorder); e != "AbC" || r != "C" || len(h.viewers) != 2 {
			t.Errorf("the %d others got %q and %q", len(h.viewers), e, r)
		}
	})
}
