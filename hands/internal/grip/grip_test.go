package grip_test

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/internal/grip"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	ms        = time.Millisecond
	holdCross = `{"steps":[{"ms":10,"buttons":["x"]}],"end":"hold"}`
	longCross = `{"steps":[{"ms":60000,"buttons":["x"]}]}`
)

var neutral, cross = pad.State{}, pad.State{Buttons: pad.Cross}

// A rig is the console, the engine and the clock around one grip.
type rig struct {
	*grip.Grip
	t       *testing.T
	stop    func()
	began   time.Time
	skipped atomic.Int64 // time that passed on the clock alone, as in a freeze or a sleep
	beating atomic.Bool

	mu      sync.Mutex
	sent    []pad.State
	status  wire.Status
	endings []string
	failure string
	last    *steps
	answer  chan struct{} // what Confirm last returned
}

func (r *rig) Send(s pad.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent = append(r.sent, s)
}

func (r *rig) Confirm() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = make(chan struct{})
	return r.answer
}

func (r *rig) now() time.Duration {
	return time.Hour + time.Since(r.began) + time.Duration(r.skipped.Load())
}

func (r *rig) note(event wire.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if event.Status != nil {
		r.status = *event.Status
	}
}

func test(t *testing.T, body func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		r := &rig{t: t, stop: stop, began: time.Now()}
		r.Grip = grip.Start(ctx, grip.Options{Clock: r.now, Report: r.note, Changed: func(pad.State, bool) {}, Quit: func(f *wire.Failure) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.failure = f.Code
		}})
		r.Attach(r, &wire.Opened{})
		r.beating.Store(true)
		go func() {
			for beat := time.Tick(wire.BeatEvery); ; {
				select {
				case <-beat:
					if r.beating.Load() {
						r.Beat(r.now())
					}
				case <-ctx.Done():
					return
				}
			}
		}()
		body(r)
	})
}

func (r *rig) release(epoch uint32) { r.Release(wire.Release{Epoch: epoch}, r.now()) }

func (r *rig) epoch() wire.Epoch {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status.Epoch
}

func (r *rig) play(text string) { r.playAs(text, r.epoch(), r.now()) }

func (r *rig) playAs(text string, epoch wire.Epoch, sent time.Duration) {
	r.t.Helper()
	var sequence pad.Sequence
	if err := json.Unmarshal([]byte(text), &sequence); err != nil {
		r.t.Fatal(err)
	}
	program, err := sequence.Compile()
	if err != nil {
		r.t.Fatal(err)
	}
	r.last = &steps{rig: r, program: program}
	r.Play(r.last, epoch, sent)
}

// after waits, then checks all that the console has received since the last check.
func (r *rig) after(d time.Duration, want ...pad.State) {
	r.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !cmp.Equal(r.sent, want) {
		r.t.Fatalf("at %v the console got %v, want %v", time.Since(r.began), r.sent, want)
	}
	if len(want) > 0 && r.status.Pad != want[len(want)-1] {
		r.t.Fatalf("the last status has %v", r.status.Pad)
	}
	r.sent = nil
}

// exactlyAfter checks both sides of a limit.
func (r *rig) exactlyAfter(d time.Duration, want ...pad.State) {
	r.t.Helper()
	r.after(d - time.Nanosecond)
	r.after(time.Nanosecond, want...)
}

func (r *rig) ended(failure string, endings ...string) {
	r.t.Helper()
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure != failure || !cmp.Equal(r.endings, endings) {
		r.t.Fatalf("left for %q with inputs %v, want %q and %v", r.failure, r.endings, failure, endings)
	}
}

func TestEdgesKeepToTheScheduleForAMinute(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"tap":"x","times":300}]}`)
		r.after(0, cross)
		for range 299 {
			r.exactlyAfter(80*ms, neutral)
			r.exactlyAfter(120*ms, cross)
		}
		r.after(200*ms-1, neutral)
		r.ended("")
		r.after(1)
		r.ended("", wire.RanDone)
	})
}

func TestKeepLetsGoByItselfAndHoldDoesNot(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":10,"buttons":["x"]}],"end":"keep"}`)
		r.after(10*ms, cross)
		r.ended("", wire.RanDone)
		r.exactlyAfter(5*time.Second, neutral)
		r.playAs(holdCross, wire.Epoch{}, r.now())
		r.after(10*time.Minute, cross)
		r.ended("", wire.RanDone, wire.RanDone)
	})
}

func TestTakeoverLeavesNoGapAndRampsFromWhereTheStickIs(t *testing.T) {
	test(t, func(r *rig) {
		x := func(x int16) pad.State { return pad.State{Buttons: pad.Cross, Left: pad.Stick{X: x}} }
		r.play(`{"steps":[{"ms":900,"buttons":["x"],"left_stick":[1,0],"ramp_ms":32}]}`)
		r.after(20*ms, cross, x(8192), x(16384))
		r.play(`{"steps":[{"ms":900,"buttons":["x"],"left_stick":[-1,0],"ramp_ms":16}]}`)
		r.after(16*ms, x(-8192), x(-32767))
		r.exactlyAfter(884*ms, neutral)
		r.ended("", wire.RanTakenOver, wire.RanDone)
	})
}

func TestNothingFromBeforeAReleaseLands(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"tap":"x","times":9}]}`)
		r.release(2)
		r.release(1)
		r.playAs(holdCross, wire.Epoch{Engine: 1}, r.now())
		r.after(time.Minute, cross, neutral, neutral)
		r.playAs(holdCross, wire.Epoch{Engine: 2}, r.now())
		r.after(time.Second, cross)
		r.ended("", wire.RanReleased, wire.RanDropped, wire.RanDone)
	})
}

func TestLeaseLetsGoAfterOneSecondAndLeavesAfterTen(t *testing.T) {
	test(t, func(r *rig) {
		r.beating.Store(false)
		r.play(longCross)
		r.after(0, cross)
		r.exactlyAfter(time.Second, neutral)
		r.play(holdCross)
		r.exactlyAfter(9*time.Second, neutral)
		r.ended("heartbeat_lost", wire.RanLease, wire.RanDropped)
	})
}

func TestOnlyAFreshBeatAndTheNewEpochEndALapse(t *testing.T) {
	test(t, func(r *rig) {
		r.beating.Store(false)
		r.after(3*time.Second, neutral)
		r.Beat(r.now() - time.Second)
		r.play(holdCross)
		r.Beat(r.now() - time.Second + 1)
		r.playAs(holdCross, wire.Epoch{}, r.now())
		r.after(0)
		r.play(holdCross)
		r.after(0, cross)
		r.ended("", wire.RanDropped, wire.RanDropped)
	})
}

func TestRequestsQueuedThroughALongFreezeDoNotLand(t *testing.T) {
	test(t, func(r *rig) {
		r.play(longCross)
		epoch := r.epoch()
		r.skipped.Add(int64(2 * time.Second))
		r.Beat(r.now())
		r.playAs(holdCross, epoch, r.now())
		r.after(time.Second, cross, neutral)
		r.ended("", wire.RanLease, wire.RanDropped)
	})
}

func TestAStopQueuedThroughAShortFreezeWins(t *testing.T) {
	for name, stop := range map[string]func(*rig){"release": func(r *rig) { r.release(1) }, "end of input": func(r *rig) { r.stop() }} {
		t.Run(name, func(t *testing.T) {
			test(t, func(r *rig) {
				r.play(`{"steps":[{"ms":20},{"ms":900,"buttons":["o"]}]}`)
				epoch, sent := r.epoch(), r.now()
				r.skipped.Add(int64(500 * ms))
				r.after(20 * ms)
				r.playAs(holdCross, epoch, sent)
				r.after(24 * ms)
				stop(r)
				r.after(time.Second, neutral)
				r.ended("", wire.RanReleased, wire.RanDropped)
			})
		})
	}
}

func TestALateInputWaitsBrieflyAndAStaleOneIsDropped(t *testing.T) {
	test(t, func(r *rig) {
		const tap = `{"steps":[{"ms":5,"buttons":["x"]}]}`
		r.playAs(tap, wire.Epoch{}, r.now()-50*ms+1)
		r.after(5*ms, cross, neutral)
		r.playAs(tap, wire.Epoch{}, r.now()-975*ms+1)
		r.exactlyAfter(25*ms, cross)
		r.after(5*ms, neutral)
		r.playAs(tap, wire.Epoch{}, r.now()-975*ms)
		r.after(time.Second)
		r.ended("", wire.RanDone, wire.RanDone, wire.RanDropped)
	})
}

func TestExpiryFollowsTheLastExtension(t *testing.T) {
	test(t, func(r *rig) {
		r.Expire(r.now() + time.Second)
		r.play(longCross)
		r.after(time.Second-1, cross)
		r.Expire(r.now() + 30*time.Second)
		r.exactlyAfter(30*time.Second, neutral)
		r.play(holdCross)
		r.after(time.Second)
		r.ended(wire.CodeExpired, wire.RanReleased)
	})
}

func TestExpiryCountsSleep(t *testing.T) {
	test(t, func(r *rig) {
		r.Expire(r.now() + time.Hour)
		r.play(longCross)
		r.after(0, cross)
		r.skipped.Add(int64(time.Hour))
		r.after(100*ms, neutral)
		r.ended(wire.CodeExpired, wire.RanReleased)
	})
}

func TestBlockedButtonsLiftAtOnceAndStayUp(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":100,"buttons":["x"],"r2":0.1},{"tap":"r2","buttons":["x"]}]}`)
		r.Guard(pad.Guards{Blocked: pad.R2})
		r.after(0, pad.State{Buttons: pad.Cross, R2: 26}, cross)
		r.exactlyAfter(300*ms, neutral)
	})
}

func TestHoldLimitSpansTakeoversAndBindsAtOnce(t *testing.T) {
	test(t, func(r *rig) {
		r.Guard(pad.Guards{HoldMax: 3 * time.Second})
		r.play(holdCross)
		r.after(2*time.Second, cross)
		r.play(longCross)
		r.exactlyAfter(time.Second, neutral)
		r.play(longCross)
		r.after(2*time.Second, cross)
		r.Guard(pad.Guards{HoldMax: 2 * time.Second})
		r.after(0, neutral)
		r.ended("", wire.RanDone, wire.RanHoldLimit, wire.RanHoldLimit)
	})
}

func TestInputIsNeverReplayedAfterALostLink(t *testing.T) {
	test(t, func(r *rig) {
		r.play(longCross)
		r.Detach()
		r.play(holdCross)
		r.after(time.Second, cross, neutral)
		r.Attach(r, nil)
		r.playAs(holdCross, wire.Epoch{}, r.now())
		r.after(time.Second)
		r.play(holdCross)
		r.after(0, cross)
		r.ended("", wire.RanLinkLost, wire.RanDropped, wire.RanDropped)
	})
}
