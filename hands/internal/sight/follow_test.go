package sight_test

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

var isLit = cue.Cue{Ask: cue.Color{Color: "#d6d6d6"}}

// follow reads a cue until it is true or blind, and says when that was. It gives up after 5 s.
func (r *rig) follow(c cue.Cue) (at time.Duration, blind bool) {
	over := make(chan bool, 1)
	f := r.wait(1, time.Minute, 0).Follow([]cue.Cue{c}, func(readings cue.Readings) {
		if readings.Blind || readings.Turns[0] == 7 && readings.Cues[0].True {
			select {
			case over <- readings.Blind:
			default:
			}
		}
	})
	defer f.Close()
	f.Set(cue.Arming{7})
	select {
	case blind = <-over:
	case <-time.After(5 * time.Second):
	}
	return r.now(), blind
}

func (r *rig) follows(c cue.Cue, at time.Duration, blind bool) {
	r.t.Helper()
	if gotAt, gotBlind := r.follow(c); gotAt != at || gotBlind != blind {
		r.t.Errorf("over at %v, blind %v; want %v and %v", gotAt, gotBlind, at, blind)
	}
}

func until(end time.Duration, paint scene) scene {
	return func(at time.Duration) byte {
		if at > end {
			return 0
		}
		return paint(at)
	}
}

func flickering(at time.Duration) byte { return 40 + 40*byte((at+time.Second)/frame%2) }

func TestACueFiresOnItsFirstFrame(t *testing.T) {
	test(t, litFrom(300*ms), func(r *rig) { r.follows(isLit, 310*ms, false) })
	test(t, litFrom(5*ms), func(r *rig) { r.follows(cue.Cue{Ask: cue.Changed}, 10*ms, false) })
}

func TestAStillScreenThatSendsNothingIsNotBlindness(t *testing.T) {
	test(t, until(120*ms, litFrom(100*ms)), func(r *rig) {
		time.AfterFunc(1100*ms, func() { r.trouble.Store(wire.SightStalled) })
		r.follows(cue.Cue{Ask: cue.Still{MS: 3000}}, 3110*ms, false)
	})
}

func TestVideoThatIsCutOffInMotionIsBlindnessAndNotStillness(t *testing.T) {
	test(t, until(120*ms, flickering), func(r *rig) { r.follows(cue.Cue{Ask: cue.Still{MS: 60}}, 1110*ms, true) })
}

func TestTroubleIsBlindnessASecondAfterTheLastFrame(t *testing.T) {
	for _, trouble := range []string{wire.SightLinkDown, wire.SightDecoderDown, wire.SightBlocked} {
		test(t, until(120*ms, litFrom(time.Hour)), func(r *rig) {
			time.AfterFunc(1100*ms, func() { r.trouble.Store(trouble) })
			r.follows(isLit, 1110*ms, true)
		})
	}
	test(t, litFrom(time.Hour), func(r *rig) { // a console goes on sending frames of a blocked scene
		time.AfterFunc(120*ms, func() { r.trouble.Store(wire.SightBlocked) })
		r.follows(isLit, 1110*ms, true)
	})
}

func TestDamagedFramesFireNothing(t *testing.T) {
	damagedFor := func(span time.Duration) func(time.Duration) video.Frame {
		img := image.NewYCbCr(image.Rect(0, 0, 128, 72), image.YCbCrSubsampleRatio420)
		return func(at time.Duration) video.Frame {
			return video.Frame{Image: grey(img, litFrom(100*ms)(at)), Damaged: at >= 100*ms && at < 100*ms+span}
		}
	}
	stream(t, damagedFor(980*ms), func(r *rig) { r.follows(isLit, 1090*ms, false) })
	stream(t, damagedFor(1000*ms), func(r *rig) { r.follows(isLit, 1090*ms, true) })
}

func TestARumbleShorterThanAFrameCounts(t *testing.T) {
	test(t, litFrom(0), func(r *rig) {
		r.Rumble(1)
		r.Rumble(0)
		time.AfterFunc(205*ms, func() {
			r.Rumble(0.5)
			r.Rumble(0)
		})
		r.follows(cue.Cue{Ask: cue.Rumble}, 205*ms, false)
	})
}

func TestASlowFollowerSkipsToTheNewestFrame(t *testing.T) {
	test(t, flickering, func(r *rig) {
		var oldest time.Duration
		deliveries := make(chan time.Duration, 100)
		f := r.wait(1, time.Second, 0).Follow([]cue.Cue{isLit}, func(readings cue.Readings) {
			deliveries <- time.Since(readings.Arrived)
			time.Sleep(95 * ms)
		})
		for range 10 {
			oldest = max(oldest, <-deliveries)
		}
		f.Close()
		if time.Sleep(time.Second); oldest > frame {
			t.Errorf("it read a frame that was %v old", oldest)
		}
	})
}

func TestThePageHearsOfCuesFiveTimesASecondAndOfTheirEnd(t *testing.T) {
	test(t, flickering, func(r *rig) {
		r.follow(isLit)
		synctest.Wait()
		count := len(r.live)
		first, last := <-r.live, wire.Live{}
		for len(r.live) > 0 {
			last = <-r.live
		}
		if count < 25 || count > 27 || first.Input != 1 || first.Marks[0].Label != "color #d6d6d6" || last.Marks != nil {
			t.Errorf("%d reports, from %+v to %+v", count, first, last)
		}
	})
}

func TestALookWaitsForACue(t *testing.T) {
	test(t, litFrom(700*ms), func(r *rig) {
		if seen := r.look(wire.Look{UntilCue: &isLit, Timeout: 500 * ms, Blank: true}, 500*ms, ""); !seen.TimedOut || seen.JPEG != nil {
			t.Errorf("%+v", seen)
		}
		if seen := r.look(wire.Look{UntilCue: &isLit}, 710*ms, ""); seen.TimedOut || !seen.Cues[0].True || seen.Cues[0].Low != 0 || seen.JPEG == nil {
			t.Errorf("%+v", seen.Cues)
		}
		r.Look(r.t.Context(), wire.Look{ID: 9, UntilCue: &cue.Cue{Ask: cue.Rumble}})
		r.Cancel(9)
		if time.Sleep(time.Minute); len(r.seen) > 0 {
			t.Error("a cancelled look was answered")
		}
	})
	test(t, litFrom(50*ms), func(r *rig) { // the change came during the steps
		r.press(1, 100*ms, 0)
		time.Sleep(100 * ms)
		r.look(wire.Look{After: 1, UntilCue: &cue.Cue{Ask: cue.Changed}}, 170*ms, wire.ScreenChanged)
	})
}

func TestAPauseIsNotKeptWaitingWhileTheGameRunsOn(t *testing.T) {
	test(t, flickering, func(r *rig) {
		r.press(1, 100*ms, 0)
		r.look(wire.Look{After: 1, Urgent: true}, 110*ms, wire.ScreenUnknown)
	})
	test(t, litFrom(time.Hour), func(r *rig) { // at rest, there is time to see what the steps did
		r.press(1, 100*ms, 0)
		r.look(wire.Look{After: 1, Urgent: true}, 310*ms, wire.ScreenUnchanged)
	})
}
