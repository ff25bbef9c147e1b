package sight_test

import (
	"bytes"
	"image"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/sight"
	"oriel/hands/video"
	"oriel/hands/wire"
)

var isLit = cue.Cue{Ask: cue.Color{Color: "#d6d6d6"}}

// follow reads a cue until it is true or blind, and says when that was. It gives up after 5 s.
func (r *rig) follow(c cue.Cue) (at time.Duration, blind bool) {
	over := make(chan bool, 1)
	f := r.Follow(1, []cue.Cue{c}, func(readings cue.Readings) {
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
		f := r.Follow(1, []cue.Cue{isLit}, func(readings cue.Readings) {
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
func TestNoProgramActsOnAnOldFrame(t *testing.T) {
	for behind, blind := range map[time.Duration]bool{200 * ms: false, 201 * ms: true} {
		for _, paint := range []scene{litFrom(-time.Hour), func(at time.Duration) byte { return lit + flickering(at)/8 }} {
			test(t, func(time.Duration) byte { return 0 }, func(r *rig) {
				img := image.NewYCbCr(image.Rect(0, 0, 128, 72), image.YCbCrSubsampleRatio420)
				go func() { // The decoder is behind, with newer frames in its queue.
					for ; r.now() < 2*time.Second; time.Sleep(frame) {
						r.Decoding(time.Now())
						r.Frame(video.Frame{Image: grey(img, paint(r.now())), Arrived: time.Now().Add(-behind)})
					}
				}()
				if at, got := r.follow(isLit); got != blind || blind && at != time.Second {
					t.Errorf("%v behind: blind is %v at %v", behind, got, at)
				}
				time.Sleep(3 * time.Second)
			})
		}
	}
}

func TestAStillScreenIsOutOfDateOnceANewerFrameIsInTheDecoder(t *testing.T) {
	test(t, until(0, litFrom(time.Hour)), func(r *rig) {
		time.AfterFunc(2*time.Second, func() { r.Decoding(time.Now()) })
		if at, blind := r.follow(cue.Cue{Ask: cue.Still{MS: 2500}}); !blind || at < 2900*ms {
			t.Errorf("over at %v, blind %v", at, blind)
		}
	})
}

func TestAPanicIsBlindnessAndThenAFreshStart(t *testing.T) {
	broken := &image.YCbCr{Rect: image.Rect(0, 0, 128, 72), SubsampleRatio: image.YCbCrSubsampleRatio420, YStride: 128}
	img := image.NewYCbCr(broken.Rect, broken.SubsampleRatio)
	stream(t, func(at time.Duration) video.Frame {
		if at == 110*ms {
			return video.Frame{Image: broken}
		}
		return video.Frame{Image: grey(img, litFrom(500*ms)(at))}
	}, func(r *rig) {
		r.follows(isLit, 110*ms, true)
		r.follows(isLit, 510*ms, false)
		r.follows(cue.Cue{Ask: cue.Like{Patches: []cue.Patch{{}}}}, 510*ms, true)

		var blind []bool
		r.Watch(r.t.Context(), func(s sight.Sighting) bool {
			if blind = append(blind, s.Blind); len(blind) == 1 {
				panic("a fault")
			}
			return len(blind) < 3
		})
		if !slices.Equal(blind, []bool{false, true, false}) {
			t.Errorf("a watch was blind: %v", blind)
		}

		// A large picture is encoded on several goroutines. More looks fail than there are encoders.
		large := &image.YCbCr{Rect: image.Rect(0, 0, 1280, 720), SubsampleRatio: broken.SubsampleRatio, Y: bytes.Repeat([]byte{lit}, 1280*720), YStride: 1280}
		for range 3 {
			if seen := r.Show(wire.Look{View: video.View{Width: 1280}}, video.Frame{Image: large}, false); seen.Failure == nil || seen.Failure.Code != "no_frame" {
				t.Errorf("a broken frame gave %+v", seen.Failure)
			}
		}
		if seen := r.ask(wire.Look{}); seen.JPEG == nil {
			t.Errorf("the next look gave %+v", seen)
		}
		time.Sleep(time.Second)
	})
}
