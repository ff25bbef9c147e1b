package wire_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"oriel/hands/pad"
	"oriel/hands/wire"
)

func reader(text string) *bufio.Reader { return bufio.NewReader(strings.NewReader(text)) }

func framed(text, picture string) string {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(text))), uint32(len(picture)))
	return string(header) + text + picture
}

func TestEventsAndPicturesCrossThePipe(t *testing.T) {
	var pipe bytes.Buffer
	events := []wire.Event{
		{Seen: &wire.Seen{ID: 7, JPEG: []byte("\xff\xd8\n\x00")}},
		{Seen: &wire.Seen{ID: 8}},
		{Found: &[]wire.Found{}},
		{Status: &wire.Status{Pad: pad.State{Buttons: pad.Cross, Left: pad.Stick{Y: -5}}}},
	}
	for _, event := range events {
		if err := wire.WriteEvent(&pipe, event); err != nil {
			t.Fatal(err)
		}
	}
	r := bufio.NewReader(&pipe)
	for _, want := range events {
		if got, err := wire.ReadEvent(r); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%v: %s", err, cmp.Diff(want, got))
		}
	}
	if _, err := wire.ReadEvent(r); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func TestTheLongestSequenceFitsAndIsStamped(t *testing.T) {
	far, finger := pad.Stick{X: -32767, Y: -32767}, pad.Touch{Down: true, X: 65535, Y: 65535}
	move := pad.Move{
		State: pad.State{Buttons: pad.PS, Left: far, Right: far, L2: 255, R2: 255, Touch: [2]pad.Touch{finger, finger}},
		For:   60 * time.Millisecond, Gap: 60 * time.Millisecond, Ramp: 100 * time.Millisecond, Tap: pad.Touchpad, Times: 1,
	}
	want := &wire.Turn{ID: 1, Program: pad.Program{Moves: slices.Repeat([]pad.Move{move}, pad.MaxSteps)}}
	var pipe bytes.Buffer
	before := wire.BootClock()
	if err := wire.WriteRequest(&pipe, wire.Request{Turn: want}); err != nil {
		t.Fatal(err)
	}
	got, err := wire.ReadRequest(bufio.NewReader(&pipe))
	if err != nil || !cmp.Equal(want, got.Turn) || got.Sent < before || got.Sent > wire.BootClock() {
		t.Errorf("sent at %v, after %v: %v", got.Sent, before, err)
	}
}

var badRequests = map[string]error{
	"\x00\x00":                                          io.ErrUnexpectedEOF,
	"\x00\x00\x00\x05\x00\x00\x00\x00":                  io.ErrUnexpectedEOF,
	"\x00\x80\x00\x01\x00\x00\x00\x00":                  wire.ErrGarbled,
	"typed by hand\n":                                   wire.ErrGarbled,
	framed(`{"Beat":true}`, "picture"):                  wire.ErrGarbled,
	framed(`{"Passcode":1234}`, ""):                     wire.ErrGarbled,
	framed(`{"Turn":{"ID":1,"Program":7}}`, ""):         wire.ErrUnfit,
	framed(`{"Look":{"ID":1,"Cues":[{"like":7}]}}`, ""): wire.ErrUnfit,
}

func TestBadRequests(t *testing.T) {
	for text, want := range badRequests {
		if _, err := wire.ReadRequest(reader(text)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	}
}

func TestATurnIsValidOnlyWithinTheLimits(t *testing.T) {
	const tap = `{"Moves":[{"For":1000000}]}`
	for turn, want := range map[string]bool{
		`"Program":` + tap + `,"Pause":` + tap + `,"Resume":` + tap: true,
		`"Program":{}`:                    false,
		`"Program":{"Moves":[{"For":0}]}`: false,
		`"Program":{"Moves":[{"For":1000000}],"Keep":5000000001}`:        false,
		`"Program":{"Moves":[{"For":120000000000},{"For":1000000}]}`:     false,
		`"Program":{"Moves":[{"For":1000000,"Tap":1,"Gap":1000000}]}`:    false,
		`"Program":` + tap + `,"Pause":{}`:                               false,
		`"Program":` + tap + `,"Resume":{"Moves":[{"For":10000000001}]}`: false,
	} {
		if got, err := wire.ReadRequest(reader(framed(`{"Turn":{`+turn+`}}`, ""))); err != nil || got.Turn.Valid() != want {
			t.Errorf("%s: want valid=%t (%v)", turn, want, err)
		}
	}
}

func TestAnEventThatDoesNotFitStillAnswers(t *testing.T) {
	var pipe bytes.Buffer
	for _, event := range []wire.Event{
		{Seen: &wire.Seen{ID: 1, JPEG: make([]byte, 17<<20)}},
		{Outcome: &wire.Outcome{ID: 2, Presses: wire.Presses{Pause: 1}, Seen: &wire.Seen{Sight: strings.Repeat("x", 9<<20)}}},
		{Ran: &wire.Ran{ID: 3, Ending: wire.RanDone, Cues: []pad.Sense{{Lowest: math.NaN()}}}},
	} {
		if err := wire.WriteEvent(&pipe, event); err != nil {
			t.Fatal(err)
		}
	}
	r := bufio.NewReader(&pipe)
	look, _ := wire.ReadEvent(r)
	turn, _ := wire.ReadEvent(r)
	ran, err := wire.ReadEvent(r)
	if err != nil || look.Seen.ID != 1 || look.Seen.Failure == nil || turn.Outcome.Presses.Pause != 1 || turn.Outcome.Seen.Failure == nil ||
		ran.Ran.Ending != wire.RanDone {
		t.Errorf("got %+v, %+v and %+v (%v)", look.Seen, turn.Outcome, ran.Ran, err)
	}
}

func TestGreetingIsFoundBehindAProfilesOutput(t *testing.T) {
	for preamble, want := range map[string]error{
		"": nil, "Welcome\r\nno line end: oriel hands": nil,
		strings.Repeat("x", 256<<10): nil, strings.Repeat("x", 256<<10+1): wire.ErrNoGreeting,
	} {
		pipe := bytes.NewBufferString(preamble)
		if err := errors.Join(wire.Greet(pipe), wire.WriteEvent(pipe, wire.Event{Hello: &wire.Hello{PID: 4}})); err != nil {
			t.Fatal(err)
		}
		r := bufio.NewReader(pipe)
		if err := wire.AwaitGreeting(r); !errors.Is(err, want) {
			t.Errorf("after %d bytes: got %v, want %v", len(preamble), err, want)
		}
		if event, err := wire.ReadEvent(r); want == nil && (err != nil || event.Hello.PID != 4) {
			t.Errorf("after %d bytes: %+v, %v", len(preamble), event, err)
		}
	}
	if err := wire.AwaitGreeting(reader("refused\n")); !errors.Is(err, io.EOF) {
		t.Errorf("with no greeting: %v", err)
	}
}

func FuzzRequest(f *testing.F) {
	for text := range badRequests {
		f.Add(text)
	}
	f.Add(framed(`{"Sent":1,"Turn":{"ID":1,"Program":{"Moves":[{"State":{"L2":3},"For":9000000,"Ramp":9000000}]}}}`, ""))
	f.Fuzz(func(t *testing.T, text string) {
		request, err := wire.ReadRequest(reader(text))
		if err != nil || request.Turn == nil || !request.Turn.Valid() {
			return
		}
		program := request.Turn.Program
		player := program.Play(pad.State{})
		for now := time.Duration(0); now != pad.Never; {
			_, next, _ := player.Advance(now)
			if next <= now || now > pad.MaxDuration+pad.MaxKeep {
				t.Fatalf("at %v the next change is at %v", now, next)
			}
			now = next
		}
	})
}

func FuzzEvent(f *testing.F) {
	f.Add(framed(`{"Seen":{"ID":1,"Moments":[5]}}`, "\xff\xd8"))
	f.Add(framed(`{"Ended":{"Failure":{"Code":"expired"}}}`, ""))
	f.Fuzz(func(t *testing.T, text string) {
		event, err := wire.ReadEvent(reader(text))
		if err != nil {
			return
		}
		var pipe bytes.Buffer
		if err := wire.WriteEvent(&pipe, event); err != nil {
			t.Fatal(err)
		}
		if again, err := wire.ReadEvent(bufio.NewReader(&pipe)); err != nil || !cmp.Equal(event, again, cmpopts.EquateEmpty()) {
			t.Fatalf("%v: %s", err, cmp.Diff(event, again))
		}
	})
}
