package grip_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/grip"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	crossOnRumble = `"reflexes":[{"when":{"rumble":true},"do":[{"ms":100,"buttons":["x"]}],"cooldown_ms":0}]`
	holdAndReflex = `{"steps":[{"buttons":["o"]}],"end":"hold",` + crossOnRumble + `}`
)

var circle, both = pad.State{Buttons: pad.Circle}, pad.State{Buttons: pad.Circle | pad.Cross}

// screen is the rig's side of the latest input's cues.
type screen struct {
	cues      int
	deliver   func(cue.Readings)
	arming    cue.Arming
	following int
	snaps     []string
}

func (r *rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *rig) Lag() time.Duration    { return 200 * ms }
func (r *rig) Snap(label string)     { r.locked(func() { r.snaps = append(r.snaps, label) }) }
func (r *rig) Collect(cue.Box)       {}
func (r *rig) Set(arming cue.Arming) { r.locked(func() { r.arming = arming }) }
func (r *rig) Close()                { r.locked(func() { r.following-- }) }

func (r *rig) Follow(cues []cue.Cue, deliver func(cue.Readings)) grip.Follower {
	r.locked(func() { r.cues, r.deliver, r.following = len(cues), deliver, r.following+1 })
	return r
}

// frame returns the delivery of a frame on which every cue reads the same.
func (r *rig) frame(truth bool) func() {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	deliver, readings := r.deliver, cue.Readings{Turns: r.arming, Cues: slices.Repeat([]cue.Reading{{True: truth}}, r.cues)}
	return func() { deliver(readings) }
}

func (r *rig) show(truth bool) { r.frame(truth)() }

func TestRanSaysHowFarTheStepsGot(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":100,"snap":true},{"ms":3000,"buttons":["x"]},{"tap":"triangle"}]}`)
		r.after(300*ms, cross)
		r.Release(1)
		r.after(0, neutral)
		if r.last.Finished != 1 || r.last.Step != 2 || r.last.Elapsed != 300*ms || !slices.Equal(r.snaps, []string{"step 1"}) {
			t.Errorf("ran %+v, with snaps %v", r.last, r.snaps)
		}
	})
}

func TestBlindLetsGoOfAHoldWithReflexes(t *testing.T) {
	test(t, func(r *rig) {
		r.play(holdAndReflex)
		r.after(900*ms, circle)
		r.show(true)
		r.after(100*ms, both, circle)
		r.exactlyAfter(900*ms, neutral)
		r.show(true)
		r.after(time.Second)
		r.ended("", wire.RanDone, "then blind")
		if r.following != 0 || r.fired != 1 {
			t.Errorf("%d still followed, and %d fired", r.following, r.fired)
		}
	})
}

func TestNoReflexFiresAfterAnyLettingGo(t *testing.T) {
	for name, stop := range map[string]func(*rig){
		"release":    func(r *rig) { r.Release(1) },
		"lost link":  func(r *rig) { r.Detach(); r.Attach(r, nil) },
		"lease":      func(r *rig) { r.skipped.Add(int64(time.Second)) },
		"hold limit": func(r *rig) { r.Guard(pad.Guards{HoldMax: 10 * ms}) },
		"takeover":   func(r *rig) { r.play(`{"steps":[{"ms":5000}]}`) },
		"the owner":  func(r *rig) { r.Drive(wire.Drive{}, r.now()) },
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(r *rig) {
				r.play(holdAndReflex)
				r.after(10*ms, circle)
				onItsWay := r.frame(true)
				stop(r)
				onItsWay()
				r.after(400*ms, neutral)
				if r.following != 0 || r.fired != 0 {
					t.Errorf("%d still followed, and %d fired", r.following, r.fired)
				}
			})
		})
	}
}

func TestAReadingThatWaitedThroughAFreezeFiresNothing(t *testing.T) {
	test(t, func(r *rig) {
		r.play(holdAndReflex)
		r.after(10*ms, circle)
		r.skipped.Add(int64(500 * ms))
		r.show(true)
		r.after(25 * ms)
		r.show(true)
		r.after(0, both)
	})
}

func TestGuardsBindAReflex(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":900}],` + crossOnRumble + `}`)
		r.Guard(pad.Guards{Blocked: pad.Cross})
		r.show(true)
		r.after(200 * ms)
		r.Guard(pad.Guards{HoldMax: 50 * ms})
		r.show(true)
		r.after(0, cross)
		r.exactlyAfter(50*ms, neutral)
		r.ended("", wire.RanHoldLimit)
	})
}

func (r *rig) newest() (soFar wire.Ran, reports int) {
	synctest.Wait()
	r.locked(func() { soFar, reports = r.soFar[len(r.soFar)-1], len(r.soFar) })
	return soFar, reports
}

func TestWhatAGuardKeepsUpIsReported(t *testing.T) {
	for text, want := range map[string]pad.Buttons{
		holdCross: pad.Cross,
		`{"steps":[{"ms":100},{"repeat":[{"ms":10,"r2":0.5},{"tap":"x"}],"times":1},{"ms":900}]}`: pad.Cross | pad.R2,
		`{"steps":[{"ms":10}],"end":"hold",` + crossOnRumble + `}`:                                pad.Cross,
		`{"steps":[{"ms":10,"buttons":["x"]},{"ms":900},{"ms":10,"r2":1}]}`:                       0, // one is over, and the other never comes
	} {
		test(t, func(r *rig) {
			r.play(text)
			time.Sleep(20 * ms)
			r.Guard(pad.Guards{Blocked: pad.Cross | pad.R2})
			if r.deliver != nil {
				r.show(true)
			}
			time.Sleep(200 * ms)
			soFar, _ := r.newest()
			r.Release(1)
			if soFar.HeldBack != want || r.last.Ending != wire.RanDone && r.last.HeldBack != want {
				t.Errorf("%s: held back %v, and at the end %v", text, soFar.HeldBack.Names(), r.last.HeldBack.Names())
			}
		})
	}
}

func TestProgressIsReportedAtABoundedRate(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"repeat":[{"ms":1,"r2":1},{"ms":1}],"times":1000},{"ms":9000}]}`)
		time.Sleep(1001 * ms)
		if soFar, reports := r.newest(); soFar.Step != 1 || soFar.Round != 501 || soFar.Rounds != 1000 || reports != 21 {
			t.Errorf("%d reports, the last %+v", reports, soFar)
		}
		time.Sleep(4 * time.Second)
		if soFar, _ := r.newest(); soFar.Step != 2 || soFar.Rounds != 0 || soFar.Elapsed != 5*time.Second {
			t.Errorf("in a long step it reports %+v", soFar)
		}
	})
}

func TestTheOwnerOutranksTheAgentAndHerGuards(t *testing.T) {
	test(t, func(r *rig) {
		ps := pad.State{Buttons: pad.PS | pad.Cross}
		r.Guard(pad.Guards{Blocked: pad.PS, HoldMax: 300 * ms})
		r.play(longCross)
		r.Drive(wire.Drive{Pad: ps}, r.now())
		r.after(499*ms, cross, ps)
		r.Drive(wire.Drive{Pad: ps}, r.now())
		r.Guard(pad.Guards{Blocked: pad.PS, HoldMax: 300 * ms})
		r.play(holdCross)
		r.exactlyAfter(500*ms, neutral)
		r.play(holdCross)
		r.after(20*ms, cross)
		r.ended("", wire.RanTakenOver, wire.RanDropped, wire.RanDone)
	})
}

func TestEveryStopBeatsTheOwner(t *testing.T) {
	test(t, func(r *rig) {
		r.Drive(wire.Drive{Pad: cross}, r.now())
		r.Release(1)
		r.Drive(wire.Drive{Pad: cross}, r.now())
		r.Drive(wire.Drive{Epoch: r.epoch(), Pad: cross}, r.now()-500*ms)
		r.after(time.Second, cross, neutral)
		r.Drive(wire.Drive{Epoch: r.epoch(), Pad: cross}, r.now()-100*ms)
		r.after(24 * ms)
		r.Release(2)
		r.after(time.Second, neutral)
	})
}
