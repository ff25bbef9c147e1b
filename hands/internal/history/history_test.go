package history

import (
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/video"
)

const tick = 50 * time.Millisecond

// A drawing is a console that draws small frames, each with its number as its brightness.
type drawing struct {
	*History
	t      *testing.T
	img    *image.YCbCr
	number uint64
}

func draw(t *testing.T, test func(*drawing)) {
	synctest.Test(t, func(t *testing.T) {
		d := &drawing{History: New(), t: t, img: image.NewYCbCr(image.Rect(0, 0, 33, 19), image.YCbCrSubsampleRatio420)}
		defer d.Close()
		test(d)
	})
}

// play sends frames for a time, and returns when the last one arrived, which is now.
func (d *drawing) play(span time.Duration) time.Time {
	for range span / tick {
		time.Sleep(tick)
		d.number++
		d.img.Y[7] = byte(d.number / 3) // three frames in a row are the same
		d.Keep(video.Frame{Image: d.img, Arrived: time.Now(), Number: d.number})
	}
	return time.Now()
}

func (d *drawing) frames(from, to time.Duration) (frames []Frame) {
	d.t.Helper()
	for f, err := range d.Past().Frames(d.t.Context(), from, to) {
		if err != nil || f.Image.Y[7] != byte(f.Number/3) || f.Image.Rect != d.img.Rect {
			d.t.Fatalf("frame %d is wrong (%v)", f.Number, err)
		}
		frames = append(frames, f)
	}
	return frames
}

func numbers(frames []Frame) (all []uint64) {
	for _, f := range frames {
		all = append(all, f.Number)
	}
	return all
}

func count(first, last uint64) (all []uint64) {
	for n := first; n <= last; n++ {
		all = append(all, n)
	}
	return all
}

func wantNumbers(t *testing.T, frames []Frame, want ...uint64) {
	t.Helper()
	if got := numbers(frames); !slices.Equal(got, want) {
		t.Errorf("got frames %v, want %v", got, want)
	}
}

func TestTheLastThirtySecondsAreKept(t *testing.T) {
	draw(t, func(d *drawing) {
		if _, err := d.Past().At(d.t.Context(), 0); !errors.Is(err, ErrEmpty) {
			d.t.Errorf("before the first frame: %v", err)
		}
		d.play(100 * time.Second)
		wantNumbers(d.t, d.frames(-time.Hour, time.Hour), count(1400, 2000)...)
		past := d.Past()
		for at, want := range map[time.Duration]uint64{time.Hour: 2000, 0: 2000, -1: 1999, -tick: 1999, -Span: 1400, -time.Hour: 1400} {
			if f, err := past.At(d.t.Context(), at); err != nil || f.Number != want || f.Image.Y[7] != byte(want/3) {
				d.t.Errorf("at %v is frame %d, want %d (%v)", at, f.Number, want, err)
			}
		}
		if past.Oldest != -Span || len(d.store.segments) > 20 {
			d.t.Errorf("the oldest is at %v, in %d segments", past.Oldest, len(d.store.segments))
		}
	})
}

func TestASpreadEndsOnItsLastFrameAndHasNoneTwice(t *testing.T) {
	draw(t, func(d *drawing) {
		d.play(40 * time.Second)
		spread := func(from, to time.Duration, n int) []Frame {
			frames, err := d.Past().Spread(d.t.Context(), from, to, n)
			if err != nil {
				d.t.Fatal(err)
			}
			return frames
		}
		wantNumbers(d.t, spread(-2*time.Second, -time.Second, 5), 760, 765, 770, 775, 780)
		wantNumbers(d.t, spread(-2*tick, 0, 9), 798, 799, 800)
		for seconds := range 30 {
			from := -time.Duration(seconds+1) * time.Second
			frames := spread(from, 0, 9)
			for i, f := range frames {
				if even := from - from/8*time.Duration(i); len(frames) != 9 || (f.At-even).Abs() > -from/16 || f.At < from {
					d.t.Fatalf("from %v the frames are %v", from, numbers(frames))
				}
			}
		}
	})
}

func TestAPauseDoesNotPushPlayOut(t *testing.T) {
	draw(t, func(d *drawing) {
		lastLive := d.play(Span)
		d.play(pauseLateness)
		d.Pause(lastLive)
		menu := d.play(5 * time.Minute)
		d.Pause(menu)
		wantNumbers(d.t, d.frames(-Span, 0), count(1, 600)...)
		if n := len(d.store.segments); n > 19 {
			d.t.Errorf("the pause's frames are kept: there are %d segments", n)
		}

		firstLive, first := d.play(tick), d.number
		d.play(resumeLateness - tick)
		d.Resume(firstLive)
		d.play(time.Second)
		frames := d.frames(-4*time.Second, 0)
		wantNumbers(d.t, frames, slices.Concat(count(579, 600), count(first, d.number))...)
		past := d.Past()
		for _, f := range frames {
			if f.Gap || f.Repeat || past.Offset(f.Arrived) != f.At || !past.Played(f.Arrived) {
				d.t.Errorf("frame %d: gap %v, repeat %v, at %v", f.Number, f.Gap, f.Repeat, f.At)
			}
		}
		if past.Played(menu) || past.Offset(menu) != past.Offset(firstLive) {
			d.t.Errorf("the menu is at %v, and the first live frame at %v", past.Offset(menu), past.Offset(firstLive))
		}
	})
}

func TestManyShortTurnsMakeOnePast(t *testing.T) {
	draw(t, func(d *drawing) {
		var want []uint64
		for range 60 {
			d.Resume(d.play(tick))
			d.Pause(d.play(8 * tick))
			want = append(want, count(d.number-8, d.number)...)
			d.play(4 * time.Second)
		}
		wantNumbers(d.t, d.frames(-Span, 0), want...)
	})
}

func TestAPauseThatNeverWasCutsNothing(t *testing.T) {
	draw(t, func(d *drawing) {
		pressed := d.play(time.Second)
		d.Pause(pressed)
		d.play(time.Second)
		d.Resume(pressed)
		wantNumbers(d.t, d.frames(-Span, 0), count(1, 40)...)
	})
}

func TestAPauseToldWithNoTimeOrResumedTooLateLosesNoPlay(t *testing.T) {
	draw(t, func(d *drawing) {
		d.play(time.Second)
		d.Pause(time.Time{})
		d.play(time.Minute)
		d.Resume(time.Time{})
		wantNumbers(d.t, d.frames(-Span, 0), slices.Concat(count(1, 20), count(1180, 1220))...)
	})
}

func TestAStillPictureRepeatsWithItsRumbleAndDamageIsAGap(t *testing.T) {
	draw(t, func(d *drawing) {
		d.play(time.Second)
		time.Sleep(time.Minute + tick/2)
		d.Rumble(0.8)
		time.Sleep(time.Millisecond)
		d.Rumble(0.2)
		time.Sleep(tick*3/2 - time.Millisecond)
		d.Rumble(0)
		d.play(tick)
		d.Keep(video.Frame{Image: d.img, Arrived: time.Now(), Damaged: true})
		time.Sleep(time.Second)
		d.play(tick)

		type seen struct {
			number      uint64
			rumble      float64
			repeat, gap bool
		}
		var got []seen
		for _, f := range d.frames(-time.Second-4*tick, 0) {
			got = append(got, seen{f.Number, f.Rumble, f.Repeat, f.Gap})
		}
		want := []seen{{20, 0, false, false}, {20, 0.8, true, false}, {20, 0.2, true, false}, {21, 0, false, false}, {22, 0, false, true}}
		if !slices.Equal(got, want) {
			d.t.Errorf("got %v, want %v", got, want)
		}
		if n := len(d.frames(-Span, -20*time.Second)); n != 201 {
			d.t.Errorf("10 s of a still picture are %d frames", n)
		}
		time.Sleep(time.Second)
		wantNumbers(d.t, d.frames(17*tick, time.Hour), 22, 22, 22)
		d.Keep(video.Frame{Image: d.img, Arrived: time.Now(), Damaged: true})
		wantNumbers(d.t, d.frames(17*tick, time.Hour), 22)
	})
}

func TestMemoryIsCappedAndWhatWasDroppedIsNeverGiven(t *testing.T) {
	draw(t, func(d *drawing) {
		d.img = image.NewYCbCr(image.Rect(0, 0, 160, 90), image.YCbCrSubsampleRatio420)
		d.play(tick)
		d.flush()
		whole := d.store.mapped
		d.store.mapped = whole[:2<<20]
		defer func() { d.store.mapped = whole }()
		random := rand.NewChaCha8([32]byte{})
		noise := func() {
			for range 200 {
				_, _ = random.Read(d.img.Y)
				d.play(tick)
			}
		}
		noise()
		old := d.Past()
		if frames := d.frames(-Span, 0); len(frames) < 80 || len(frames) > 145 || frames[len(frames)-1].Number != d.number {
			d.t.Errorf("2 MB hold the frames %v", numbers(frames))
		}
		noise()
		d.flush()
		if f, err := old.At(d.t.Context(), 0); err == nil {
			d.t.Errorf("frame %d came from memory that has been used again", f.Number)
		}
	})
}

func TestKeepNeverWaitsForTheStore(t *testing.T) {
	d := &drawing{History: New(), t: t, img: image.NewYCbCr(image.Rect(0, 0, 32, 18), image.YCbCrSubsampleRatio420)}
	defer d.Close()
	d.store.mu.Lock()
	for range 3 * maxWaiting {
		d.Keep(video.Frame{Image: d.img, Arrived: time.Now()})
		d.Rumble(1)
		d.Resume(time.Now())
	}
	d.store.mu.Unlock()
	d.flush()
	d.play(tick)
	if frames := d.frames(-Span, 0); !frames[len(frames)-1].Gap {
		t.Error("frames were left out, and the next does not say so")
	}
}
