package remoteplay_test

import (
	"slices"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

// everyControl works each control in turn, with neutral after each.
func everyControl() (states []pad.State) {
	for button := pad.Cross; button <= pad.PS; button <<= 1 {
		if button != pad.L2 && button != pad.R2 {
			states = append(states, pad.State{Buttons: button}, pad.State{})
		}
	}
	one, two := pad.Touch{Down: true, X: 65535}, pad.Touch{Down: true, Y: 65535}
	return append(states,
		pad.State{L2: 1}, pad.State{L2: 128}, pad.State{L2: 128, R2: 255}, pad.State{R2: 255}, pad.State{},
		pad.State{Touch: [2]pad.Touch{one}}, pad.State{Touch: [2]pad.Touch{one, two}}, pad.State{Touch: [2]pad.Touch{two, two}},
		pad.State{Touch: [2]pad.Touch{1: two}}, pad.State{},
		pad.State{Left: pad.Stick{X: -32767, Y: 1}, Right: pad.Stick{X: 258, Y: 32767}}, pad.State{})
}

func TestWholeControllerArrives(t *testing.T) {
	eachModel(t, func(t *testing.T, model string) {
		r := connected(t, standin.Config{Model: model, Video: standin.NoVideo})
		for _, state := range everyControl() {
			r.DropController(1)
			r.conn.Send(state)
			r.awaitPad(state)
		}
		if got := r.padChanges(); !slices.Equal(got, everyControl()) || r.Counts().ControllerDrops == 0 {
			t.Errorf("with %d packets lost the console saw %v", r.Counts().ControllerDrops, got)
		}
	})
}

var held = pad.State{Buttons: pad.Cross | pad.Options, L2: 9, Left: pad.Stick{X: 500}}

func (r *rig) hold(state pad.State) {
	r.t.Helper()
	r.conn.Send(state)
	r.awaitPad(state)
}

func (r *rig) letGo() <-chan struct{} {
	r.conn.Send(pad.State{})
	return r.conn.Confirm()
}

// wantConfirmed judges a confirmation by what the console holds at that moment.
func (r *rig) wantConfirmed(confirmed <-chan struct{}) {
	r.t.Helper()
	select {
	case <-confirmed:
	case <-time.After(patience):
		r.t.Fatal("the release was never confirmed")
	}
	if got := r.Pad(); got != (pad.State{}) {
		r.t.Fatalf("confirmed while the console holds %v", got)
	}
}

func TestMotionArrivesAndIsLetGo(t *testing.T) {
	eachModel(t, func(t *testing.T, model string) {
		r := connected(t, standin.Config{Model: model, Video: standin.NoVideo})
		tilt := pad.Tilt{Roll: 170 * pad.Degree, Pitch: -40 * pad.Degree}
		r.hold(pad.State{Tilt: tilt})
		r.hold(pad.State{Tilt: tilt, Shake: true, Buttons: pad.L1})
		r.wantConfirmed(r.letGo())
		r.hold(pad.State{Tilt: tilt})
		r.ResetMotion()
		r.awaitPad(pad.State{})
		r.wantConfirmed(r.letGo())
	})
}

func TestLostReleaseIsMadeGood(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Video: standin.NoVideo})
	r.hold(held)
	r.DropController(15)
	r.wantConfirmed(r.letGo())

	r.hold(held)
	r.DropController(30)
	err := r.conn.Close()
	if last := r.lastEvent(); err != nil || last.Kind != standin.EventDisconnect || last.Pad != (pad.State{}) {
		t.Errorf("the session ended with %+v, %v", last, err)
	}
}

func TestANewConnectionReleasesWhatTheLastLeftStuck(t *testing.T) {
	stuck := pad.State{L2: 255, R2: 1}
	for _, state := range everyControl() {
		stuck.Buttons |= state.Buttons
	}
	eachModel(t, func(t *testing.T, model string) {
		r := connected(t, standin.Config{Model: model, Video: standin.NoVideo})
		for _, redial := range []bool{false, true} {
			left := stuck
			if r.options.Replaces = nil; redial {
				r.options.Replaces, left.Touch = r.conn, [2]pad.Touch{{Down: true}, {Down: true, X: 65535}}
			}
			r.hold(left)
			r.DropSession()
			r.awaitEnd("link_lost")
			before := len(r.Events())
			r.DropController(40)
			r.wantConfirmed(r.dial().conn.Confirm())
			if found := r.Events()[before]; found.Kind != standin.EventConnect || found.Pad != left {
				t.Errorf("the connection began with %+v, want %v stuck", found, left)
			}
		}
	})
}

func TestALossyLinkConfirmsTruly(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Video: standin.NoVideo, Seed: 5})
	r.Impair(standin.Impairment{Loss: 0.3, InboundLoss: 0.3})
	for range 10 {
		r.hold(held)
		r.wantConfirmed(r.letGo())
	}
}

// However short the outage, the repeats may all fall into it, and the probe behind them arrive.
func TestAReleaseIntoAShortOutageIsSentAgain(t *testing.T) {
	t.Parallel()
	for _, outage := range []int{45, 70, 95, 150} {
		r := connected(t, standin.Config{Video: standin.NoVideo})
		r.hold(pad.State{Buttons: pad.R1})
		r.SetLinkDownToConsole(true)
		confirmed := r.letGo()
		time.Sleep(time.Duration(outage) * time.Millisecond)
		r.SetLinkDownToConsole(false)
		r.wantConfirmed(confirmed)
	}
}

func TestADeadLinkConfirmsNothingAndIsKept(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(*standin.Console, bool){
		"both ways": (*standin.Console).SetLinkDown, "to the console": (*standin.Console).SetLinkDownToConsole,
		"to the client": (*standin.Console).SetLinkDownToClient,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := connected(t, standin.Config{})
			r.hold(held)
			cut(r.Console, true)
			confirmed := r.letGo()
			select {
			case <-confirmed:
				t.Fatal("confirmed over a dead link")
			case <-r.conn.Outages():
			case <-time.After(patience):
				t.Fatal("the outage was never told")
			}
			cut(r.Console, false)
			r.wantConfirmed(confirmed)

			r.hold(held)
			cut(r.Console, true)
			if r.conn.Close() == nil {
				t.Error("Close claims a release that the console never confirmed")
			}
			if name == "to the client" && r.lastEvent().Pad != (pad.State{}) {
				t.Errorf("a console that could hear was left with %v", r.lastEvent().Pad)
			}
		})
	}
}

func TestADeadLinkIsKeptFor45Seconds(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Video: standin.NoVideo})
	r.SetLinkDown(true)
	need.Eventually(t, "nothing is on its way any more", func() bool { return r.conn.Silence() > time.Second/2 })
	r.conn.SilentFor(44 * time.Second)
	r.awaitEnd("link_lost")
	if silence := r.conn.Silence(); silence != 45*time.Second {
		t.Errorf("it hung up after %v", silence)
	}
}

func TestNoPressLandsAfterClose(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Video: standin.NoVideo})
	go func() {
		for n := int16(1); t.Context().Err() == nil; n++ {
			r.conn.Send(pad.State{Buttons: pad.Square, Right: pad.Stick{X: n}})
			time.Sleep(time.Millisecond)
		}
	}()
	need.Eventually(t, "presses arrive", func() bool { return r.Pad().Right.X > 5 })
	r.conn.Close()
	if last := r.lastEvent(); last.Kind != standin.EventDisconnect || last.Pad != (pad.State{}) {
		t.Errorf("the session ended with %+v", last)
	}
}
