package practice

import (
	"bytes"
	"encoding/json"
	"image"
	"io"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/sound"
	"oriel/hands/video"
)

var epoch = time.Unix(1e9, 0)

func after(ms int) time.Time { return epoch.Add(time.Duration(ms) * time.Millisecond) }

// A scripted game notes its inputs. Cross finishes it, and Square is a fatal hit.
type scripted struct{ ticks []pad.State }

func (s *scripted) Step(state pad.State) game.Effects {
	if s.ticks = append(s.ticks, state); state.Buttons == pad.Square {
		return game.Effects{Sound: sound.Hit, Rumble: 1, Died: true}
	}
	return game.Effects{}
}

func (s *scripted) Draw(*image.YCbCr) {}

func (s *scripted) Finished() bool { return slices.Contains(s.ticks, pad.State{Buttons: pad.Cross}) }

func scriptedTimeline() (*Timeline, *scripted) {
	g := &scripted{}
	return &Timeline{game: g, start: epoch}, g
}

func TestEveryTapWithinOneFrameCounts(t *testing.T) {
	timeline, g := scriptedTimeline()
	down := pad.State{Left: pad.Stick{Y: math.MaxInt16}}
	for i, state := range []pad.State{{Buttons: pad.Cross}, {}, {Buttons: pad.Down}, {}, down, {}} {
		timeline.Send(after(1+i), state)
	}
	timeline.Advance(after(84))
	if want := []pad.State{{}, {Buttons: pad.Cross}, {Buttons: pad.Down}, {}, down, {}}; !slices.Equal(g.ticks, want) {
		t.Errorf("the ticks saw %v", g.ticks)
	}
}

func TestATapCountsThoughItsPressIsDelayedPastItsRelease(t *testing.T) {
	timeline, g := scriptedTimeline()
	timeline.Send(after(135), pad.State{Buttons: pad.Cross})
	timeline.Send(after(10), pad.State{})
	if timeline.Advance(after(200)); !g.Finished() || g.ticks[len(g.ticks)-1] != (pad.State{}) {
		t.Errorf("the ticks saw %v", g.ticks)
	}
}

func TestLettingGoIsNotQueuedBehindAFloodOfTaps(t *testing.T) {
	timeline, g := scriptedTimeline()
	for ms := range 1000 {
		timeline.Send(after(ms), pad.State{Buttons: pad.Square << (ms % 2)})
	}
	timeline.Send(after(1000), pad.State{})
	timeline.Advance(after(1117))
	if last := g.ticks[len(g.ticks)-1]; last != (pad.State{}) {
		t.Errorf("still holding %v", last)
	}
}

func TestALateFrameChangesNothingInTheGame(t *testing.T) {
	timeline, g := scriptedTimeline()
	timeline.Send(after(200), pad.State{R2: 9})
	timeline.Send(after(700), pad.State{})
	timeline.Advance(after(3000))
	if want := slices.Concat(make([]pad.State, 12), slices.Repeat([]pad.State{{R2: 9}}, 30), make([]pad.State, 139)); !slices.Equal(g.ticks, want) {
		t.Errorf("the ticks saw %v", g.ticks)
	}
}

func TestTheTruthSaysWhenEmberPausedAndHowLongItRan(t *testing.T) {
	timeline := NewTimeline(Ember, epoch)
	for _, press := range []struct {
		ms     int
		button pad.Buttons
	}{{50, pad.Options}, {200, pad.Cross}, {1000, pad.Options}, {4000, pad.Options}, {4500, pad.Options}} {
		timeline.Send(after(press.ms), pad.State{Buttons: press.button})
		timeline.Send(after(press.ms+50), pad.State{})
	}
	timeline.Advance(after(9000))
	truth := timeline.Truth()
	want := []Received{
		{At: after(1000), Kind: "paused", RanMS: 999}, {At: after(4000), Kind: "resumed", RanMS: 999}, {At: after(4500), Kind: "paused", RanMS: 1499},
	}
	if !slices.Equal(truth.Record, want) || !truth.Paused || truth.Ran.Round(time.Millisecond) != 1500*time.Millisecond {
		t.Errorf("the truth is %+v", truth)
	}
}

func TestOnlyEmbersOwnNameOpensIt(t *testing.T) {
	for title, want := range map[string]string{
		"Ember": Ember, " ember\n": Ember, "“EMBER”.": Ember, "Ｅｍｂｅｒ": Ember, "": Lantern, "Remember": Lantern, "Ember 2": Lantern, "엠버": Lantern,
	} {
		if got := Named(title); got != want {
			t.Errorf("%q opens %s", title, got)
		}
	}
}

func TestAHitRumblesAndSoundsOnlyWhileSomeoneListens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var record bytes.Buffer
		var listening atomic.Bool
		var rumbles []float64
		var heard []int16
		console := start(&scripted{}, Options{
			Record: &record, Frame: func(video.Frame) {}, Listening: listening.Load,
			Rumble: func(level float64) { rumbles = append(rumbles, level) },
			Sound:  func(pcm []int16) { heard = append(heard, pcm...) },
		})
		time.Sleep(time.Millisecond)
		for range 2 {
			console.Send(pad.State{Buttons: pad.Square})
			console.Send(pad.State{})
			time.Sleep(time.Second)
			listening.Store(true)
		}
		console.Close()
		if deaths := bytes.Count(record.Bytes(), []byte(`"kind":"died"`)); deaths != 2 || !slices.Equal(rumbles, []float64{1, 0, 1, 0}) {
			t.Errorf("%d deaths, and rumbles of %v", deaths, rumbles)
		}
		const second = sound.Channels * sound.Rate
		if len(heard) != second || slices.Max(heard[:second/4]) < 3000 || slices.Max(heard[second/2:]) != 0 {
			t.Errorf("a second of listening gave %d samples, or not one short sound", len(heard))
		}
	})
}

func TestBothGamesSoundAtTheirFirstPress(t *testing.T) {
	for _, title := range []string{Lantern, Ember} {
		g := newGame(title)
		if idle, pressed := g.Step(pad.State{}), g.Step(pad.State{Buttons: pad.Cross}); idle.Sound != sound.None || pressed.Sound == sound.None {
			t.Errorf("%s: %+v at rest, and %+v at Cross", title, idle, pressed)
		}
	}
}

func TestConsoleShowsSixtyFramesASecondAndRecordsWhatItReceives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var record bytes.Buffer
		frames, began, cross := 0, time.Now(), pad.State{Buttons: pad.Cross}
		console := start(&scripted{}, Options{Record: &record, Frame: func(f video.Frame) {
			frames++
			if size := f.Image.Rect.Size(); size != image.Pt(frameWidth, frameHeight) {
				t.Errorf("frames are %v", size)
			}
		}})

		time.Sleep(5 * time.Millisecond)
		console.Send(cross)
		console.Send(pad.State{})
		time.Sleep(240 * time.Millisecond)
		console.Close()
		console.Send(cross)
		console.Close()
		time.Sleep(time.Second)

		if frames != 15 {
			t.Errorf("%d frames in a quarter of a second", frames)
		}
		want := []Received{
			{began, "connect", pad.State{}, 0},
			{began.Add(5 * time.Millisecond), "pad", cross, 0},
			{began.Add(5 * time.Millisecond), "pad", pad.State{}, 0},
			{began.Add(time.Second / 60), "finished", pad.State{}, 16},
			{began.Add(245 * time.Millisecond), "disconnect", pad.State{}, 0},
		}
		var got []Received
		for line := range bytes.Lines(record.Bytes()) {
			var r Received
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatal(err)
			}
			got = append(got, r)
		}
		if !slices.EqualFunc(got, want, func(a, b Received) bool { return a.At.Equal(b.At) && a.Kind == b.Kind && a.Pad == b.Pad }) {
			t.Errorf("recorded:\n%s", &record)
		}
	})
}

func TestSendWaitsForNeitherTheRecordNorAFrame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, stuckRecord := io.Pipe()
		stuckFrame := make(chan struct{})
		console := Start(Options{Record: stuckRecord, Frame: func(video.Frame) { <-stuckFrame }})
		synctest.Wait()
		for i := range 500 {
			console.Send(pad.State{R2: uint8(i)}) // blocking here would deadlock the test
		}
		close(stuckFrame)
		go func() {
			console.Close()
			stuckRecord.Close()
		}()
		record, err := io.ReadAll(reader)
		if n := bytes.Count(record, []byte(`"kind":"pad"`)); err != nil || n != 500 {
			t.Errorf("recorded %d of 500 changes (%v)", n, err)
		}
	})
}
