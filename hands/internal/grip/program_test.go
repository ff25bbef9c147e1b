package grip_test

import (
	"slices"
	"testing"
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

// steps is a grip.Program that plays a sequence. Its fields belong to the grip's goroutine.
type steps struct {
	rig      *rig
	program  pad.Program
	player   *pad.Player
	start    time.Duration
	answered bool
	heldBack pad.Buttons

	busy, panics bool
	parting      *pad.State // what it presses once the agent is gone, if it stays
	gone         bool
}

func (s *steps) Advance(m grip.Moment) (pad.State, time.Duration, pad.Phase) {
	switch {
	case s.panics:
		s.panics = false
		panic("a fault in the program")
	case s.gone && !s.busy:
		return *s.parting, pad.Never, pad.Running
	case s.player == nil:
		s.rig.locked(func() { s.player, s.start = s.program.Play(s.rig.status.Pad), m.Now })
	}
	state, next, phase := s.player.Advance(m.Now - s.start)
	if phase == pad.Lingering && !s.answered {
		s.End(m.Now, wire.RanDone)
	}
	if next != pad.Never {
		next += s.start
	}
	return state, next, phase
}

func (s *steps) Sent(_ time.Duration, heldBack pad.Buttons) { s.heldBack |= heldBack }
func (s *steps) Busy() bool                                 { return s.busy }

func (s *steps) Part(_, _ string) bool {
	s.gone = s.parting != nil
	return s.gone
}

func (s *steps) End(_ time.Duration, ending string) {
	if ending == "" {
		ending = string(s.player.Ending())
	}
	if !s.answered {
		s.rig.locked(func() { s.rig.endings = append(s.rig.endings, ending) })
	}
	s.answered = true
}

func (r *rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

// frame returns the delivery, to the last program, of a frame on which every cue reads the same.
func (r *rig) frame(truth bool) func() {
	s := r.last
	return func() {
		r.Feed(s, func(now time.Duration) {
			readings := slices.Repeat([]cue.Reading{{True: truth}}, len(s.program.Cues))
			s.player.See(now-s.start, cue.Readings{Turns: s.player.Arming(), Cues: readings})
		})
	}
}

func (r *rig) show(truth bool) { r.frame(truth)() }

func TestAProgramWaitsForABusyOneAndIsDroppedByARelease(t *testing.T) {
	test(t, func(r *rig) {
		r.play(longCross)
		first := r.last
		r.Call(func() { first.busy = true })
		r.play(`{"steps":[{"ms":900,"buttons":["square"]}]}`)
		r.play(`{"steps":[{"ms":9000,"buttons":["o"]}]}`)
		r.after(3*time.Second, cross)
		r.Call(func() { first.busy = false })
		r.after(0, circle)
		r.Call(func() { r.last.busy = true })
		r.play(holdCross)
		r.release(1)
		r.after(time.Second, neutral)
		r.ended("", wire.RanTakenOver, wire.RanTakenOver, wire.RanReleased, wire.RanDropped)
	})
}

func TestOnlyAnAgentWhoIsGoneLeavesHerProgramInForce(t *testing.T) {
	gone := func(r *rig) { r.Release(wire.Release{Epoch: 1, Gone: "silence"}, r.now()) }
	for name, c := range map[string]struct {
		cut  func(*rig)
		want []pad.State
	}{
		"she is gone":  {gone, []pad.State{neutral, circle}},
		"the link":     {func(r *rig) { r.Detach(); r.after(time.Second, neutral); r.Attach(r, nil) }, []pad.State{circle}},
		"a stop":       {func(r *rig) { r.release(1) }, []pad.State{neutral}},
		"the lease":    {func(r *rig) { r.skipped.Add(int64(time.Second)); gone(r) }, []pad.State{neutral, neutral}},
		"hold limit":   {func(r *rig) { r.Guard(pad.Guards{HoldMax: ms}) }, []pad.State{neutral}},
		"in an outage": {func(r *rig) { r.Detach(); r.release(1); r.Attach(r, nil) }, []pad.State{neutral}},
		"a stop behind it in the pipe": {func(r *rig) {
			r.Release(wire.Release{Epoch: 1, Gone: "silence"}, r.now()-50*ms)
			time.Sleep(24 * ms)
			r.release(2)
		}, []pad.State{neutral, neutral}},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(r *rig) {
				r.play(longCross)
				r.Call(func() { r.last.parting = &circle })
				r.after(10*ms, cross)
				c.cut(r)
				r.after(500*ms, c.want...)
			})
		})
	}
}

func TestAPanicInAProgramLetsGoAndKeepsTheSession(t *testing.T) {
	test(t, func(r *rig) {
		r.play(longCross)
		r.Call(func() { r.last.panics = true })
		r.after(0, cross, neutral)
		r.play(holdCross)
		r.after(time.Second, cross)
		r.ended("", wire.RanBlind, wire.RanDone)
	})
}

func TestNoReflexFiresAfterAnyLettingGo(t *testing.T) {
	for name, stop := range map[string]func(*rig){
		"release":    func(r *rig) { r.release(1) },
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
				first, onItsWay := r.last, r.frame(true)
				stop(r)
				onItsWay()
				r.after(400*ms, neutral)
				if r.Call(func() {}); first.player.TakeEvents() != nil {
					t.Error("a reflex fired")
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
			if r.last.program.Cues != nil {
				r.show(true)
			}
			time.Sleep(200 * ms)
			r.release(1)
			if r.last.heldBack != want {
				t.Errorf("%s: held back %v", text, r.last.heldBack.Names())
			}
		})
	}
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
		r.release(1)
		r.Drive(wire.Drive{Pad: cross}, r.now())
		r.Drive(wire.Drive{Epoch: r.epoch(), Pad: cross}, r.now()-500*ms)
		r.after(time.Second, cross, neutral)
		r.Drive(wire.Drive{Epoch: r.epoch(), Pad: cross}, r.now()-100*ms)
		r.after(24 * ms)
		r.release(2)
		r.after(time.Second, neutral)
	})
}
