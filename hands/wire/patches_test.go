package wire_test

import (
	"bufio"
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"oriel/hands/cue"
	"oriel/hands/wire"
)

const patchBytes = 12_000

func likeNumber(n int) cue.Cue {
	pixels := append(fmt.Append(nil, n), make([]byte, patchBytes)...)
	return cue.Cue{Ask: cue.Like{Patches: []cue.Patch{{Crop: cue.Box{0, 0, 0.1, 0.1}, PNG: pixels}}}}
}

func TestAPatchCrossesThePipeOnce(t *testing.T) {
	var pipe bytes.Buffer
	var sender wire.Sender
	var receiver wire.Receiver
	in := bufio.NewReader(&pipe)
	// crossed counts the patches that took the pipe with a look at two, one of which it uses twice.
	crossed := func(a, b int) int {
		t.Helper()
		look := func() *wire.Look {
			return &wire.Look{ID: 1, UntilCue: new(likeNumber(a)), Cues: []cue.Cue{likeNumber(a), {Ask: cue.Not{Cue: new(likeNumber(b))}}}}
		}
		sent := look()
		if err := sender.Write(&pipe, wire.Request{Look: sent}); err != nil {
			t.Fatal(err)
		}
		size := pipe.Len()
		got, err := receiver.Read(in)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Look, look()) || !reflect.DeepEqual(sent, look()) {
			t.Fatalf("the look at %d and %d was changed, at one end or the other", a, b)
		}
		return size / (patchBytes * 4 / 3)
	}
	if first, again, oneNew := crossed(0, 1), crossed(1, 0), crossed(0, 2); first != 2 || again != 0 || oneNew != 1 {
		t.Errorf("%d crossed at first, then %d, then %d with one new", first, again, oneNew)
	}
	// The hands keep only so many, so the patch that is always in use crosses again now and then.
	var resent int
	for n := 3; n < 600; n++ {
		resent += crossed(0, n) - 1
	}
	if resent != 2 {
		t.Errorf("it crossed %d more times beside 600 others", resent)
	}
}

func TestAPatchThatTheHandsLackIsRefusedAndThePipeGoesOn(t *testing.T) {
	var pipe bytes.Buffer
	unknown := cue.Cue{Ask: cue.Like{Patches: []cue.Patch{{Picture: "kept-7", Crop: cue.Whole}}}}
	if err := wire.WriteRequest(&pipe, wire.Request{Look: &wire.Look{Cues: []cue.Cue{unknown}}}); err != nil {
		t.Fatal(err)
	}
	if got, err := new(wire.Receiver).Read(bufio.NewReader(&pipe)); err != nil || cue.CheckSet(got.Look.Cues) == nil {
		t.Errorf("it was read as %+v (%v)", got.Look, err)
	}
}
