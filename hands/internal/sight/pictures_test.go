package sight_test

import (
	"image"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/cue"
	"oriel/hands/internal/sight"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// crossing is a bright cross on grey, 32 pixels wide, at x 320 and y 180 until 500 ms and then at x 480.
func crossing() func(time.Duration) video.Frame {
	var images [2]*image.YCbCr
	for i := range images {
		images[i] = grey(image.NewYCbCr(image.Rect(0, 0, 640, 360), image.YCbCrSubsampleRatio420), dim)
		for y := -16; y < 16; y++ {
			for x := -16; x < 16; x++ {
				if min(x*x, y*y) < 25 {
					images[i].Y[(180+y)*640+320+160*i+x] = lit
				}
			}
		}
	}
	return func(at time.Duration) video.Frame { return video.Frame{Image: images[min(max(at/(500*ms), 0), 1)]} }
}

func (r *rig) ask(look wire.Look) wire.Seen {
	r.Look(r.t.Context(), look)
	return <-r.seen
}

func TestAPatchIsCutFromWhatThePictureShowed(t *testing.T) {
	stream(t, crossing(), func(r *rig) {
		r.ask(wire.Look{Keep: "plain", View: video.View{Width: 200}, Grid: true})
		r.ask(wire.Look{Keep: "cropped", View: video.View{Crop: &[4]float64{0.25, 0.25, 0.5, 0.5}}})
		r.press(1, 900*ms, 2)
		tiled := r.ask(wire.Look{Keep: "tiled", After: 1})
		w, h := float64(tiled.Width), float64(tiled.Height)
		crops := map[string]cue.Box{
			"plain": {0.45, 0.4, 0.1, 0.2}, "cropped": {0.4, 0.3, 0.2, 0.4}, "tiled": {0.45 * 640 / w, (18 + 0.4*360) / h, 64 / w, 72 / h},
		}
		for _, wait := range []time.Duration{0, 3 * time.Second} { // and once they are compressed
			time.Sleep(wait)
			for id, crop := range crops {
				patch := r.ask(wire.Look{Cut: []cue.Patch{{Picture: id, Crop: crop}}}).Patches[0]
				got := r.ask(wire.Look{Cues: []cue.Cue{{Ask: cue.Like{Patches: []cue.Patch{patch}}}}}).Cues[0]
				if patch.Crop != crops["plain"] || got.Value < 0.95 || math.Abs(got.At[0]-0.75) > 0.004 || got.Colors[0].Color != "#333333" {
					t.Errorf("%s, cut at %v: %+v at %v", id, patch.Crop, got, got.At)
				}
			}
		}
		if f := r.ask(wire.Look{Cut: []cue.Patch{{Picture: "tiled", Crop: cue.Box{0.4, 0.4, 0.2, 0.2}}}}).Failure; f == nil || !strings.Contains(f.Reason, "one tile") {
			t.Errorf("a crop across two tiles: %v", f)
		}
	})
}

func TestSixteenPicturesAreKept(t *testing.T) {
	test(t, litFrom(0), func(r *rig) {
		for id := range 17 {
			r.ask(wire.Look{Keep: strconv.Itoa(id)})
			r.ask(wire.Look{}) // the page's
		}
		cut := func(id string) wire.Seen { return r.ask(wire.Look{Cut: []cue.Patch{{Picture: id, Crop: cue.Whole}}}) }
		if old, kept := cut("0"), cut("1"); old.Failure == nil || !strings.Contains(old.Failure.Reason, `the newest is "16"`) || kept.Failure != nil {
			t.Errorf("%v, and %v", old.Failure, kept.Failure)
		}
	})
}

func TestALookTriesChangeSinceTheLastPictureAndWatchesForStillness(t *testing.T) {
	test(t, litFrom(100*ms), func(r *rig) {
		r.ask(wire.Look{Keep: "1"})
		time.Sleep(time.Second)
		seen := r.look(wire.Look{Cues: []cue.Cue{{Ask: cue.Changed}, {Ask: cue.All{Cues: []cue.Cue{{Ask: cue.Still{MS: 290}}, isLit}}}}}, 1290*ms, "")
		if !seen.Cues[0].True || !seen.Cues[1].True || len(seen.Cues[1].Parts) != 2 {
			t.Errorf("%+v", seen.Cues)
		}
	})
}

func TestRecentMomentsAreTheMostDifferentSinceTheLastPicture(t *testing.T) {
	// An old flash, then a shimmer throughout, and two brief flashes that she has not seen.
	paint := func(at time.Duration) byte {
		if level, ok := map[time.Duration]byte{-2: 235, 10: 230, 40: 150}[at/(200*ms)]; ok {
			return level
		}
		return dim + 20*byte(at/frame%3&1)
	}
	test(t, paint, func(r *rig) {
		r.ask(wire.Look{Keep: "1"})
		time.Sleep(12 * time.Second)
		seen := r.ask(wire.Look{Keep: "2", Moments: 3})
		var slots []time.Duration
		for _, at := range seen.Moments {
			slots = append(slots, (seen.Arrived+at)/(200*ms))
		}
		if diff := cmp.Diff([]time.Duration{10, 40, 59}, slots); diff != "" {
			t.Error(diff)
		}
		if again := r.ask(wire.Look{Moments: 6}); again.Moments != nil || again.JPEG == nil {
			t.Errorf("told again of %v", again.Moments)
		}
	})
}

func pages(at time.Duration) byte { return 40 + 50*byte(max(at, 0)/(400*ms)%4) }

func TestSnapsAndViewsAreTiledInOrder(t *testing.T) {
	test(t, pages, func(r *rig) {
		effect := r.wait(1, 1100*ms, 0)
		effect.Collect(cue.Box{0, 0.6, 1, 0.4})
		time.AfterFunc(700*ms, func() { effect.Snap("step 1") })
		seen := r.ask(wire.Look{After: 1})
		want := []time.Duration{90 * ms, 510 * ms, 690 * ms, 910 * ms, 1310 * ms, 1410 * ms}
		if diff := cmp.Diff(want, seen.Moments); diff != "" || seen.Tiles != (wire.Tiles{Snaps: 1, Views: 4}) {
			t.Errorf("%+v: %s", seen.Tiles, diff)
		}
	})
}

func TestALongSequenceLosesNoTileWithoutAWord(t *testing.T) {
	test(t, pages, func(r *rig) {
		r.wait(1, time.Minute, 4)
		time.Sleep(25 * time.Second)
		if seen := r.ask(wire.Look{After: 1, SoFar: true}); len(seen.Moments)+seen.Tiles.Alike != 4 || seen.Tiles.More {
			t.Errorf("after 25 s: %v, %+v", seen.Moments, seen.Tiles)
		}
		r.wait(2, 13*time.Second, 0).Collect(cue.Whole)
		time.Sleep(12 * time.Second)
		if seen := r.ask(wire.Look{After: 2, SoFar: true}); seen.Tiles != (wire.Tiles{Views: 24, Dropped: 7, More: true}) || seen.Height > 2000 {
			t.Errorf("so far: %+v", seen.Tiles)
		}
		time.Sleep(time.Minute)
		if seen := r.ask(wire.Look{Moments: 2}); seen.Tiles != (wire.Tiles{Views: 3}) {
			t.Errorf("the rest: %+v", seen.Tiles)
		}
	})
}

func TestNoTileDoublesTheOneAfterIt(t *testing.T) {
	snaps := func(r *rig, at ...time.Duration) wire.Seen {
		effect := r.wait(1, 600*ms, 0)
		for _, at := range at {
			time.AfterFunc(at, func() { effect.Snap("step") })
		}
		return r.ask(wire.Look{After: 1})
	}
	test(t, litFrom(time.Hour), func(r *rig) {
		r.press(1, 600*ms, 6)
		if seen := r.ask(wire.Look{After: 1}); seen.Moments != nil || seen.Tiles.Alike != 5 || seen.Width != 128 {
			t.Errorf("a still screen gave %v, %+v, %d wide", seen.Moments, seen.Tiles, seen.Width)
		}
	})
	test(t, litFrom(350*ms), func(r *rig) {
		if diff := cmp.Diff([]time.Duration{90 * ms, 810 * ms}, snaps(r, 100*ms, 200*ms, 400*ms).Moments); diff != "" {
			t.Errorf("one change: %s", diff)
		}
	})
	drifting := func(at time.Duration) byte { return 20 + byte(max(at, 0)/(4*ms)) }
	test(t, drifting, func(r *rig) {
		if diff := cmp.Diff([]time.Duration{290 * ms, 810 * ms}, snaps(r, 300*ms, 599*ms).Moments); diff != "" {
			t.Errorf("a snap of the last step, in a moving scene: %s", diff)
		}
	})
}

func TestAGivenFrameIsShownAsThingsStoodThen(t *testing.T) {
	test(t, litFrom(300*ms), func(r *rig) {
		r.press(1, 100*ms, 0)
		var last video.Frame
		r.Watch(r.t.Context(), func(s sight.Sighting) bool {
			last = s.Frame.Hold()
			return r.now() < 250*ms
		})
		time.Sleep(time.Second)
		if seen := r.Show(wire.Look{After: 1}, last, false); seen.Screen != wire.ScreenUnchanged || seen.Arrived != 250*ms || seen.Moments != nil || !seen.Paused {
			t.Errorf("alone: %s, from %v, with the tiles %v", seen.Screen, seen.Arrived, seen.Moments)
		}
		if diff := cmp.Diff([]time.Duration{250 * ms, 1230 * ms}, r.Show(wire.Look{After: 1}, last, true).Moments[:2], cmp.Comparer(nearly)); diff != "" {
			t.Errorf("with the present: %s", diff)
		}
	})
}

func nearly(a, b time.Duration) bool { return (a - b).Abs() <= frame }
