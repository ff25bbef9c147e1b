package chiaki_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/remoteplay/standin/chiaki"
	"oriel/hands/remoteplay/standin/netns"
)

func enter(t *testing.T) bool {
	for _, program := range chiaki.Programs {
		need.Program(t, program)
	}
	return netns.Enter(t)
}

func TestChiakiPairs(t *testing.T) {
	if !enter(t) {
		return
	}
	for _, model := range []string{"PS5", "PS4"} {
		console := standin.ForTest(t, standin.Config{Model: model})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		settings, err := chiaki.Pair(ctx, model, console.Address(), "FYHpffQQIhE=", standin.PIN)
		cancel()
		if err != nil || !strings.Contains(settings, "rp_regist_key=@ByteArray("+string(console.Credentials().RegistKey)) {
			t.Errorf("%s, which saw %+v: %v\n%s", model, console.Counts(), err, settings)
		}
	}
}

func TestChiakiStreamsAndItsKeysArrive(t *testing.T) {
	if !enter(t) {
		return
	}
	t.Run("PS5", func(t *testing.T) { play(t, standin.Config{}) })
	t.Run("PS4", func(t *testing.T) { play(t, standin.Config{Model: "PS4", KeyPosition: 1<<32 - 30000}) })
}

// keys has chiaki's default bindings, by X key code.
var keys = map[byte]pad.State{
	36: {Buttons: pad.Cross}, 22: {Buttons: pad.Circle}, 51: {Buttons: pad.Square}, 54: {Buttons: pad.Triangle},
	111: {Buttons: pad.Up}, 116: {Buttons: pad.Down}, 113: {Buttons: pad.Left}, 114: {Buttons: pad.Right},
	32: {Buttons: pad.Options}, 41: {Buttons: pad.Create}, 9: {Buttons: pad.PS}, 28: {Buttons: pad.Touchpad},
	10: {L2: 255}, 11: {Buttons: pad.L1}, 12: {Buttons: pad.R1}, 13: {R2: 255}, 14: {Buttons: pad.L3}, 15: {Buttons: pad.R3},
	34: {Left: pad.Stick{X: -32767}}, 35: {Left: pad.Stick{X: 32767}},
	118: {Left: pad.Stick{Y: -32767}}, 119: {Left: pad.Stick{Y: 32767}},
	20: {Right: pad.Stick{X: -32767}}, 21: {Right: pad.Stick{X: 32767}},
	112: {Right: pad.Stick{Y: -32767}}, 117: {Right: pad.Stick{Y: 32767}},
}

func play(t *testing.T, config standin.Config) {
	// The grey picture's key frames overflow chiaki's receive buffer of 100 KB on a busy machine.
	config.Video, config.BusyFor = standin.Lantern, time.Hour
	console := standin.ForTest(t, config)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	client, err := chiaki.Start(ctx, chiaki.Options{Console: console.Credentials(), Height: 360, FPS: 30})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Stop()
	await := func(what string, err error, ok func() bool) {
		for ; err == nil && !ok(); err = ctx.Err() {
			time.Sleep(time.Millisecond)
		}
		if err != nil {
			t.Fatalf("%s: %v; the console saw %v\n%s", what, err, console.Events(), client.Log())
		}
	}
	button, err := client.CrossButton()
	if err != nil {
		t.Fatal(err)
	}
	defer button.Close()
	for key, want := range keys {
		button.Key = key
		await("pressing "+want.String(), button.Set(true), func() bool { return console.Pad() == want })
		await("releasing "+want.String(), button.Set(false), func() bool { return console.Pad() == pad.State{} })
	}
	for _, complaint := range []string{"MAC mismatch", "Senkusha failed", "FEC failed", "Missing unit", "error while decoding"} {
		if strings.Contains(client.Log(), complaint) {
			t.Errorf("chiaki says %q:\n%s", complaint, client.Log())
		}
	}

	client.Stop()
	await("the end of the session", nil, func() bool { return !console.Connected() })
	_, err = remoteplay.Dial(ctx, remoteplay.Options{Console: console.Credentials(), Height: 360, FPS: 30})
	if err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("after a killed client, Dial gave %v", err)
	}
}

func TestChiakiRefusesToRunOnARealNetwork(t *testing.T) {
	if netns.Inside() {
		t.Skip("the whole run is in a namespace")
	}
	if _, err := chiaki.Start(t.Context(), chiaki.Options{}); err == nil || !strings.Contains(err.Error(), "namespace") {
		t.Errorf("got %v", err)
	}
}
