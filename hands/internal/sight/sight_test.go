package sight_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/internal/history"
	"oriel/hands/internal/sight"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	ms    = time.Millisecond
	frame = 20 * ms
	dim   = 60
	lit   = 200
)

// A scene gives the picture's brightness at a time after the first input; 0 sends no frame.
type scene func(at time.Duration) byte

func litFrom(from time.Duration) scene {
	return func(at time.Duration) byte {
		if at >= from {
			return lit
		}
		return dim
	}
}

type rig struct {
	*sight.Monitor
	t         *testing.T
	history   *history.History
	zero      time.Time
	seen      chan wire.Seen
	latencies chan wire.Latency
	live      chan wire.Live
	trouble   atomic.Value // a string
}

// test streams a scene for a second, then runs body. Frames fall at 10 ms, 30 ms and so on.
func test(t *testing.T, paint scene, body func(*rig)) {
	img := image.NewYCbCr(image.Rect(0, 0, 128, 72), image.YCbCrSubsampleRatio420)
	stream(t, func(at time.Duration) video.Frame {
		if level := paint(at); level != 0 {
			return video.Frame{Image: grey(img, level)}
		}
		return video.Frame{}
	}, body)
}

func grey(img *image.YCbCr, level byte) *image.YCbCr {
	copy(img.Y, bytes.Repeat([]byte{level}, len(img.Y)))
	copy(img.Cb, bytes.Repeat([]byte{128}, len(img.Cb)))
	copy(img.Cr, img.Cb)
	return img
}

// stream is test for any frames. One without an image is not sent.
func stream(t *testing.T, draw func(at time.Duration) video.Frame, body func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, zero: time.Now().Add(time.Second), seen: make(chan wire.Seen, 100), latencies: make(chan wire.Latency, 100), live: make(chan wire.Live, 1000)}
		r.trouble.Store("")
		r.history = history.New()
		t.Cleanup(r.history.Close)
		written := make(chan struct{})
		close(written)
		r.Monitor = sight.New(sight.Options{History: r.history, Clock: r.now, Trouble: func() string { return r.trouble.Load().(string) }, Report: func(e wire.Event) <-chan struct{} {
			if e.Seen != nil {
				r.seen <- *e.Seen
			} else if e.Live != nil {
				r.live <- *e.Live
			} else {
				r.latencies <- *e.Latency
			}
			return written
		}})
		var streaming sync.WaitGroup
		t.Cleanup(streaming.Wait)
		streaming.Go(func() {
			for time.Sleep(frame / 2); t.Context().Err() == nil; time.Sleep(frame) {
				if f := draw(r.now()); f.Image != nil {
					f.Arrived = time.Now()
					r.Frame(f)
				}
			}
		})
		time.Sleep(time.Second)
		body(r)
	})
}

func (r *rig) now() time.Duration { return time.Since(r.zero) }

// press does what the grip does for an input of one step.
func (r *rig) press(id uint64, length time.Duration, moments int) {
	r.wait(id, length, moments).Moved(time.Now(), time.Time{})
}

func (r *rig) wait(id uint64, length time.Duration, moments int) *sight.Effect {
	effect := r.Begin(wire.Turn{ID: id, Moments: moments, Program: pad.Program{Moves: []pad.Move{{For: length}}}})
	time.AfterFunc(length, effect.Ended)
	return effect
}

// look checks when the answer comes, and what it says of the screen.
func (r *rig) look(look wire.Look, at time.Duration, screen string) wire.Seen {
	r.t.Helper()
	r.Look(r.t.Context(), look)
	seen := <-r.seen
	if r.now() != at || seen.Screen != screen {
		r.t.Errorf("answered at %v with %q, want %v and %q", r.now(), seen.Screen, at, screen)
	}
	return seen
}

func (r *rig) latency(at time.Duration, want wire.Latency) {
	r.t.Helper()
	if got := <-r.latencies; got != want || r.now() != at {
		r.t.Errorf("%+v at %v, want %+v at %v", got, r.now(), want, at)
	}
}

func TestALookWaitsOutTheStepsAndTheMeasuredLatency(t *testing.T) {
	test(t, litFrom(130*ms), func(r *rig) {
		r.press(1, 500*ms, 0)
		r.latency(500*ms, wire.Latency{ID: 1, Measured: true, Delay: 130 * ms})
		seen := r.look(wire.Look{After: 1}, 650*ms, wire.ScreenChanged)
		picture, err := jpeg.Decode(bytes.NewReader(seen.JPEG))
		if err != nil || picture.(*image.YCbCr).Y[0] < lit || seen.Arrived != 650*ms || seen.Sight != wire.SightStill {
			t.Errorf("a %s frame from %v (%v)", seen.Sight, seen.Arrived, err)
		}
		time.Sleep(350 * ms)
		r.press(2, 100*ms, 0)
		r.look(wire.Look{After: 2}, 1250*ms, wire.ScreenUnchanged)
		r.latency(3*time.Second, wire.Latency{ID: 2})
	})
}

func TestAChangeCountsAsLatencyForTwoSeconds(t *testing.T) {
	test(t, litFrom(1990*ms), func(r *rig) {
		r.press(1, 80*ms, 0)
		r.latency(1990*ms, wire.Latency{ID: 1, Measured: true, Delay: 1990 * ms})
	})
	test(t, litFrom(2010*ms), func(r *rig) {
		r.press(1, 80*ms, 0)
		r.latency(2000*ms, wire.Latency{ID: 1})
		r.look(wire.Look{After: 1, Until: wire.UntilChanged}, 2010*ms, wire.ScreenChanged)
	})
}

func TestTheAnswerToAnEarlierReleaseIsNoFastSample(t *testing.T) {
	litWhileHeld := func(at time.Duration) byte { return litFrom(130 * ms)(at % (5130 * ms)) }
	test(t, litWhileHeld, func(r *rig) {
		r.press(1, 5*time.Second, 0)
		r.latency(5*time.Second, wire.Latency{ID: 1, Measured: true, Delay: 130 * ms})
		released := time.Now()
		time.Sleep(100 * ms)
		r.wait(2, 80*ms, 0).Moved(time.Now(), released)
		r.latency(5180*ms, wire.Latency{ID: 2})
	})
}

func TestAPressWithNoEffectIsNotCreditedWithTheNextOnesChange(t *testing.T) {
	test(t, litFrom(1630*ms), func(r *rig) {
		r.press(1, 80*ms, 0)
		time.Sleep(1600 * ms)
		r.press(2, 80*ms, 0)
		r.latency(1630*ms, wire.Latency{ID: 1})
		r.latency(1680*ms, wire.Latency{ID: 2, Measured: true, Delay: 30 * ms})
	})
	for _, later := range []func(*sight.Effect, time.Time){(*sight.Effect).Pressed, (*sight.Effect).Stepped} {
		test(t, litFrom(630*ms), func(r *rig) {
			effect := r.wait(1, time.Second, 0)
			effect.Moved(time.Now(), time.Time{})
			time.Sleep(600 * ms)
			later(effect, time.Now())
			r.latency(time.Second, wire.Latency{ID: 1})
		})
	}
}

func TestAPressTooLateToBeTheCauseSpoilsNoMeasurement(t *testing.T) {
	test(t, func(at time.Duration) byte { return litFrom(190 * ms)(at % (5190 * ms)) }, func(r *rig) {
		r.press(1, 80*ms, 0)
		r.latency(190*ms, wire.Latency{ID: 1, Measured: true, Delay: 190 * ms})
		time.Sleep(4810 * ms)
		effect := r.wait(2, 400*ms, 0)
		effect.Moved(time.Now(), time.Time{})
		time.Sleep(100 * ms)
		effect.Pressed(time.Now())
		r.latency(5400*ms, wire.Latency{ID: 2, Measured: true, Delay: 190 * ms})
	})
}

func TestARestlessSceneIsUnmeasuredNotFast(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	test(t, func(time.Duration) byte { return byte(40 + random.IntN(180)) }, func(r *rig) {
		r.press(1, 100*ms, 0)
		if seen := r.look(wire.Look{After: 1, Until: wire.UntilSettled, Timeout: time.Second}, time.Second, wire.ScreenUnknown); !seen.TimedOut || seen.Sight != wire.SightLive {
			t.Errorf("timed out %v, %s", seen.TimedOut, seen.Sight)
		}
		r.latency(2*time.Second, wire.Latency{ID: 1})
	})
}

func TestUntilChangedGivesUpAtItsTimeoutWithAPicture(t *testing.T) {
	test(t, litFrom(time.Hour), func(r *rig) {
		r.press(1, 100*ms, 0)
		seen := r.look(wire.Look{After: 1, Until: wire.UntilChanged, Timeout: time.Second}, time.Second, wire.ScreenUnchanged)
		if !seen.TimedOut || len(seen.JPEG) == 0 {
			t.Errorf("timed out %v, with %d bytes", seen.TimedOut, len(seen.JPEG))
		}
	})
}

func TestUntilSettledOutlastsAFade(t *testing.T) {
	fade := func(at time.Duration) byte { return byte(30 + 10*min(max(at-90*ms, 0), 400*ms)/frame) }
	test(t, fade, func(r *rig) {
		r.press(1, 80*ms, 0)
		r.look(wire.Look{After: 1, Until: wire.UntilSettled}, 750*ms, wire.ScreenChanged)
	})
}

func TestAWaitSeesAChangeButHasNoLatency(t *testing.T) {
	test(t, litFrom(700*ms), func(r *rig) {
		r.wait(1, 100*ms, 0)
		r.look(wire.Look{After: 1, Until: wire.UntilChanged}, 710*ms, wire.ScreenChanged)
		if time.Sleep(3 * time.Second); len(r.latencies) > 0 {
			t.Errorf("%+v", <-r.latencies)
		}
	})
}

func TestAStreamThatStopsHangsNoLook(t *testing.T) {
	stops := func(at time.Duration) byte {
		if at > 0 {
			return 0
		}
		return 16
	}
	test(t, stops, func(r *rig) {
		r.press(1, 100*ms, 4)
		seen := r.look(wire.Look{After: 1, Timeout: time.Minute}, 800*ms, wire.ScreenUnknown)
		if seen.Arrived != -10*ms || seen.Sight != wire.SightBlack {
			t.Errorf("a %s frame from %v", seen.Sight, seen.Arrived)
		}
		r.look(wire.Look{After: 99}, 800*ms, wire.ScreenUnknown)
	})
}

// rising is dim until a time, and then grows lighter every 300 ms.
func rising(from time.Duration) scene {
	return func(at time.Duration) byte { return dim + 40*byte(min(max(at-from+300*ms, 0)/(300*ms), 4)) }
}

func TestMomentsSpreadOverTheStepsAndEndWithTheResult(t *testing.T) {
	test(t, rising(90*ms), func(r *rig) {
		r.press(1, 900*ms, 4)
		r.Look(r.t.Context(), wire.Look{After: 1})
		seen := <-r.seen
		if diff := cmp.Diff([]time.Duration{10 * ms, 410 * ms, 710 * ms, 1010 * ms}, seen.Moments); diff != "" || seen.Arrived != 1010*ms {
			t.Errorf("the last from %v: %s", seen.Arrived, diff)
		}
		if len(seen.Places) != 4 || seen.Places[3] != [4]float64{0.501, 0.524, 0.499, 0.476} {
			t.Errorf("the tiles lie at %v", seen.Places)
		}
	})
}

func TestRecentMomentsLeaveOutTheMenuOfAPauseThatIsOver(t *testing.T) {
	menu := func(at time.Duration) byte {
		if at > -500*ms && at < 350*ms {
			return lit
		}
		return dim
	}
	test(t, menu, func(r *rig) {
		r.history.Pause(r.zero.Add(-510 * ms))
		time.Sleep(400 * ms)
		r.history.Resume(r.zero.Add(350 * ms))
		time.Sleep(600 * ms)
		if seen := r.ask(wire.Look{Moments: 4}); len(seen.Moments) > 0 {
			t.Errorf("only the menu differed, and it is shown at %v", seen.Moments)
		}
	})
}

func TestLooksAreCappedAndEachIsAnswered(t *testing.T) {
	test(t, func(time.Duration) byte { return 0 }, func(r *rig) {
		for range 64 {
			r.Look(r.t.Context(), wire.Look{})
		}
		if seen := r.look(wire.Look{ID: 65}, 0, ""); seen.ID != 65 || seen.Failure.Code != "too_many_looks" {
			t.Errorf("%+v", seen)
		}
		for range 64 {
			if seen := <-r.seen; seen.Sight != wire.SightStalled || seen.JPEG != nil || r.now() != 2*time.Second {
				t.Fatalf("%+v at %v", seen, r.now())
			}
		}
		synctest.Wait()
		if seen := r.look(wire.Look{View: video.View{Width: -1}}, 2*time.Second, ""); seen.Failure.Code != "bad_args" {
			t.Errorf("%+v", seen.Failure)
		}
	})
}

func TestMotionRightAfterAResumeIsNoAnswerToTheSteps(t *testing.T) {
	for shows, want := range map[time.Duration]string{20 * ms: wire.ScreenUnknown, 120 * ms: wire.ScreenChanged} {
		test(t, litFrom(shows), func(r *rig) {
			effect := r.Begin(wire.Turn{ID: 1})
			effect.FollowsResume(130 * ms)
			effect.Moved(time.Now(), time.Time{})
			time.Sleep(300 * ms)
			effect.Ended()
			if latency := <-r.latencies; effect.Screen() != want || latency.Measured != (want == wire.ScreenChanged) {
				t.Errorf("a change at %v left the screen %s, with %+v", shows, effect.Screen(), latency)
			}
		})
	}
}
