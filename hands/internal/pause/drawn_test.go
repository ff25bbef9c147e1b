package pause_test

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"oriel/hands/internal/pause"
	"oriel/hands/pad"
	"oriel/hands/practice"
	"oriel/hands/video"
)

// A drawn game has what Ember lacks. It is 80 by 45 blocks, each 8 pixels wide and 1 high.
type drawn struct {
	speed   float64         // of the camera, in blocks a second
	menu    image.Rectangle // in blocks
	fade    time.Duration   // that the menu takes to come and go
	slides  bool            // from the right, instead of fading
	blurs   bool
	dims    bool // the scene darkens while the menu fades in, and the menu shows only at the end
	blinks  bool
	plain   bool // the game is a grey screen, perhaps with a moving square, and its menu a white one
	plasma  bool // the menu fills the screen with a moving background
	noisy   bool // as from a starved encoder, with a key frame every second
	ignores int  // so many presses
	cutAt   time.Duration
	cutTo   func(x, y int) float64

	taps      []time.Duration
	open      bool
	shown     float64 // how much of the menu, from 0 to 1
	at, clock time.Duration
}

var corner, middle = image.Rect(66, 2, 78, 9), image.Rect(25, 10, 55, 35)

func (g *drawn) tap(at time.Duration, _ pad.Buttons) { g.taps = append(g.taps, at) }

func (g *drawn) paused() bool { return g.open }

func speckle(x, y int) float64 {
	var random rand.PCG
	random.Seed(uint64(x), uint64(y))
	return float64(random.Uint64()%1000) / 1000
}

func hills(x, y float64) float64 {
	return 110 + 40*wave(x*0.61+3*wave(y*0.4)) + 30*wave(x*0.23+y*0.7+2*wave(x*0.11))
}

// wave is much like a sine, and far cheaper.
func wave(x float64) float64 {
	x = x/math.Pi - 2*math.Floor(x/(2*math.Pi)) - 1
	return 4 * x * (math.Abs(x) - 1)
}

func lettering(x, y int) float64 {
	if y%3 == 1 && speckle(x, y) > 0.4 {
		return 220
	}
	return 40
}

//go:norace
func (g *drawn) draw(at time.Duration) *image.YCbCr {
	for ; len(g.taps) > 0 && g.taps[0] <= at; g.taps = g.taps[1:] {
		if g.ignores--; g.ignores < 0 {
			g.open = !g.open
		}
	}
	step := float64(at-g.at) / float64(g.fade+1)
	if !g.open {
		g.clock, step = g.clock+at-g.at, -step
	}
	g.at, g.shown = at, min(max(g.shown+step, 0), 1)
	img := image.NewYCbCr(image.Rect(0, 0, 640, 45), image.YCbCrSubsampleRatio420)
	for i := range 80 * 45 {
		level := g.level(i%80, i/80)
		if g.noisy {
			level += 7*speckle(i, int(at/time.Second)) + 2*speckle(i, int(at))
		}
		for x := range 8 {
			img.Y[8*i+x] = uint8(level)
		}
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = 128, 128
	}
	return img
}

//go:norace
func (g *drawn) level(x, y int) float64 {
	if g.cutTo != nil && g.at >= g.cutAt {
		return g.cutTo(x, y)
	}
	if g.plain {
		if at := int(g.speed * g.clock.Seconds()); g.speed > 0 && x >= at%70 && x < at%70+8 && y > 17 && y < 27 {
			return 235
		}
		return 60 + 175*g.shown
	}
	u, v := float64(x)+g.speed*g.clock.Seconds(), float64(y)
	behind, over := hills(u, v), g.shown
	scene := behind
	if g.blurs && over > 0 {
		behind = (hills(u-2, v) + hills(u+2, v) + hills(u, v-2) + hills(u, v+2)) / 6
	}
	if g.plasma {
		behind = hills(v*1.7+9*g.at.Seconds(), float64(x)/2)
	}
	if g.dims {
		behind = 16 + (behind-16)/6
	}
	if g.slides && over > 0 {
		x, over = x-int((1-over)*float64(80-g.menu.Min.X)), 1
	}
	if image.Pt(x, y).In(g.menu) && (!g.dims || over == 1) {
		behind = lettering(x, y)
		if g.blinks && x < g.menu.Min.X+3 && y < g.menu.Min.Y+3 && g.at/(230*ms)%2 == 0 {
			behind = 160
		}
	}
	return scene + over*(behind-scene)
}

func onDrawn(t *testing.T, g drawn, test func(*rig)) {
	for _, l := range links {
		t.Run(l.name, func(t *testing.T) {
			g := g
			r := newRig(t, l, &g, nil)
			r.run(700 * ms)
			test(r)
		})
	}
}

func TestMenusOfEveryKindAreAPauseWithoutACue(t *testing.T) {
	for name, g := range map[string]drawn{
		"small, in a corner":    {speed: 10, menu: corner},
		"small, fast camera":    {speed: 150, menu: corner},
		"blinking, fast camera": {speed: 150, menu: middle, blinks: true},
		"filling the screen":    {speed: 10, menu: image.Rect(0, 0, 80, 45)},
		"blurring":              {speed: 10, menu: middle, blurs: true},
		"fading":                {speed: 10, menu: middle, fade: 250 * ms},
		"fading, fast camera":   {speed: 150, menu: middle, fade: 250 * ms, blurs: true},
		"after a slow dimming":  {speed: 1, menu: corner, fade: 500 * ms, dims: true},
		"plain":                 {plain: true},
		"plain, over a square":  {plain: true, speed: 48},
		"sliding":               {speed: 10, menu: middle, fade: 250 * ms, slides: true},
		"noisy":                 {speed: 10, menu: corner, noisy: true},
		"noisy and still":       {menu: corner, noisy: true},
	} {
		t.Run(name, func(t *testing.T) {
			onDrawn(t, g, func(r *rig) {
				for range 2 {
					r.turn(max(g.fade*3/2, 50*ms), 550*ms+g.fade)
					r.run(400 * ms)
				}
			})
		})
	}
}

// The press that skips a cutscene looks just the same, so the first such pause is in doubt.
func TestAMovingMenuThatFillsTheScreenIsKnownOnceItHasBeenLeft(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: middle, plasma: true}, func(r *rig) {
		r.want(r.pause(), pause.Unsure, 1)
		r.want(r.resume(), pause.Running, 1)
		r.run(400 * ms)
		r.turn(0, 450*ms)
	})
}

func TestACutAfterAnIgnoredPressIsNoPause(t *testing.T) {
	black := func(int, int) float64 { return 16 }
	for name, g := range map[string]drawn{
		"to black at once":              {cutAt: 750 * ms, cutTo: black},
		"to black":                      {cutAt: 1300 * ms, cutTo: black},
		"to a card":                     {cutAt: 1300 * ms, cutTo: lettering},
		"to a card at the second press": {cutAt: 1850 * ms, cutTo: lettering},
	} {
		t.Run(name, func(t *testing.T) {
			g.speed, g.ignores = 10, 9
			onDrawn(t, g, func(r *rig) {
				r.want(r.pause(), pause.Unsure, 1+int(g.cutAt/(1700*ms)))
			})
		})
	}
}

func TestAnIgnoredPressIsMadeAgain(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: middle, ignores: 1}, func(r *rig) {
		r.want(r.pause(), pause.Paused, 2)
		r.game.(*drawn).ignores = 2
		r.want(r.resume(), pause.Running, 3)
		r.want(r.pause(), pause.Paused, 1)
		r.game.(*drawn).ignores = 9
		r.want(r.resume(), pause.Paused, pause.MaxPresses)
	})
}

func TestAFalseCueAloneBringsNoSecondPress(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: middle, blinks: true}, func(r *rig) {
		r.cue = func(*image.YCbCr) bool { return false }
		out := r.pause()
		r.want(out, pause.Unsure, 1)
		if !strings.Contains(out.Evidence, "the cue read false (0.5)") {
			r.Error(out.Evidence)
		}
		r.want(r.resume(), pause.Running, 1)
		r.run(400 * ms)
		r.turn(0, 450*ms)
	})
}

func TestDamagedFramesAreNoEvidence(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: middle}, func(r *rig) {
		r.silent = false
		r.damaged = func(at time.Duration) bool { return at < 1300*ms }
		out := r.pause()
		r.want(out, pause.Paused, 1)
		if out.Frame.Damaged || out.Unseen < 500*ms {
			r.Errorf("damaged: %t, with %v unseen", out.Frame.Damaged, out.Unseen)
		}
		r.want(r.resume(), pause.Running, 1)
		r.run(400 * ms)
		r.damaged = func(time.Duration) bool { return true }
		r.want(r.pause(), pause.Unsure, 1)
		r.damaged = nil
		r.want(r.pause(), pause.Paused, 0)
	})
}

func TestAPauseThatIsCutShortIsStillWatched(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: middle}, func(r *rig) {
		r.judge.Pause(r.time())
		r.game.tap(r.now+r.lag, pad.Options)
		r.judge.Pressed(r.time())
		r.want(r.judge.End(r.time()), pause.Unsure, 1)
		r.run(500 * ms)
		r.believes(pause.Paused)
	})
}

func TestAnyMemoryIsTakenSafely(t *testing.T) {
	for _, memory := range []string{"", "{", `{"Believed":{"State":"gone"}}`,
		`{"Menu":{"Edges":"////////"}}`, `{"Marks":{"Edges":7}}`} {
		r := newRig(t, links[1], &drawn{speed: 10, menu: middle}, nil)
		r.session([]byte(memory))
		r.run(700 * ms)
		r.turn(0, 250*ms)
	}
}

func BenchmarkSee(b *testing.B) {
	img := image.NewYCbCr(image.Rect(0, 0, 1280, 720), image.YCbCrSubsampleRatio420)
	game := practice.NewTimeline(practice.Ember, epoch)
	game.Advance(epoch).Draw(img)
	for _, judging := range []bool{false, true} {
		b.Run(fmt.Sprint("judging=", judging), func(b *testing.B) {
			judge, now := pause.New(nil), epoch
			for n := 0; b.Loop(); n++ {
				now = now.Add(17 * ms)
				judge.See(video.Frame{Image: img, Arrived: now}, nil, now)
				if judging && n%30 == 0 {
					judge.Pause(now)
					judge.Pressed(now)
				}
			}
		})
	}
}

func TestAConsoleThatFallsSilentOnItsMenuIsPaused(t *testing.T) {
	onDrawn(t, drawn{speed: 10, menu: corner}, func(r *rig) {
		r.silent, r.cutOff = true, true
		for range 2 {
			r.turn(50*ms, 700*ms)
			r.run(400 * ms)
		}
	})
}

func TestAPauseRightAfterAWrongWordIsTakenBack(t *testing.T) {
	r := newRig(t, links[1], &drawn{speed: 10, menu: middle}, nil)
	r.run(700 * ms)
	r.want(r.pause(), pause.Paused, 1)
	r.run(400 * ms)
	r.judge.Told(pause.Running)
	r.want(r.pause(), pause.Paused, 2)
}

func TestAMenuThatGoesTooSoonWasNotSentAwayByTheResume(t *testing.T) {
	r := newRig(t, links[1], &drawn{speed: 10, menu: middle}, nil)
	r.run(700 * ms)
	r.want(r.pause(), pause.Paused, 1)
	r.game.tap(r.now+10*ms, pad.Options) // An earlier press takes effect, so the resume pauses the game again.
	r.want(r.resume(), pause.Running, 2)
}
