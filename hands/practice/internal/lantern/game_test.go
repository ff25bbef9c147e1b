package lantern

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/paint"
	"oriel/hands/video"
)

func stick(x, y float64) pad.State {
	return pad.State{Left: pad.Stick{X: int16(x * math.MaxInt16), Y: int16(y * math.MaxInt16)}}
}

func trigger(travel float64) pad.State { return pad.State{R2: uint8(math.Round(travel * 255))} }

func (g *Game) hold(state pad.State, seconds float64) {
	for range int(math.Round(seconds * ticksPerSecond)) {
		g.Step(state)
	}
}

func (g *Game) tap(buttons ...pad.Buttons) *Game {
	for _, button := range buttons {
		g.Step(pad.State{Buttons: button})
		g.Step(pad.State{})
	}
	return g
}

func (g *Game) walkTo(to spot) {
	for range 10 * ticksPerSecond {
		from := g.world.hero
		d := from.distance(to)
		if d < 3 {
			return
		}
		room := g.world.room
		if g.Step(stick((to.x-from.x)/d, (to.y-from.y)/d)); g.world.room != room {
			return
		}
	}
}

func gameIn(room roomID) *Game {
	g := New().tap(pad.Cross, pad.Cross)
	g.world.room, g.world.hero = room, rooms[room].entrance
	return g
}

func newFrame(height int) *image.YCbCr {
	return image.NewYCbCr(image.Rect(0, 0, (height*16/9+1)&^1, height), image.YCbCrSubsampleRatio420)
}

func (g *Game) picture() *image.YCbCr {
	img := newFrame(360)
	g.Draw(img)
	return img
}

func same(a, b *image.YCbCr) bool {
	return bytes.Equal(a.Y, b.Y) && bytes.Equal(a.Cb, b.Cb) && bytes.Equal(a.Cr, b.Cr)
}

// playThrough does what the hints say, and stops at each stage.
func playThrough(stage func(*Game)) *Game {
	g := New()
	stage(g)
	stage(g.tap(pad.Cross))
	stage(g.tap(pad.Cross))
	for _, firefly := range fireflies {
		g.walkTo(firefly)
		stage(g)
	}
	g.walkTo(spot{612, doorY})
	for _, b := range braziers {
		g.walkTo(b.ring())
		stage(g)
		g.hold(trigger(b.travel), 1)
	}
	stage(g)
	g.walkTo(spot{612, doorY})
	stage(g)
	stage(g.tap(pad.Cross))
	g.hold(stick(1, 0), 2.5)
	g.hold(stick(0, -1), 1)
	g.walkTo(lampRing)
	stage(g)
	stage(g.tap(pad.Cross))
	return g
}

func TestTheHintsLeadToTheEndingHoweverLongEachTurnTakes(t *testing.T) {
	g := playThrough(func(g *Game) {
		if g.world.gateOpen == 0 {
			g.hold(pad.State{}, 120)
		}
	})
	if !g.Finished() {
		t.Fatalf("stuck at %+v", g.world)
	}
	if !g.tap(pad.Cross).Finished() {
		t.Error("one Cross too many left the ending")
	}
	if g.tap(pad.Triangle, pad.Cross, pad.Cross); g.screen != roomScreen || g.world.room != garden || g.world.catches() != 0 {
		t.Errorf("a second game starts at %+v", g.world)
	}
}

func TestAPictureDependsOnInputsAloneNotOnEarlierDrawing(t *testing.T) {
	playThrough(func(g *Game) {
		uncached := *g
		uncached.art = art{}
		if !same(g.picture(), uncached.picture()) {
			t.Errorf("screen %d, %+v: a stale layer shows", g.screen, g.world.words())
		}
	})
}

func TestTheMenuIsStillAndWraps(t *testing.T) {
	g := New().tap(pad.Cross)
	first := g.picture()
	if g.hold(pad.State{}, 1.3); !same(first, g.picture()) {
		t.Error("the menu moved by itself")
	}
	if g.tap(pad.Up); g.cursor != len(menu)-1 {
		t.Errorf("up from the top is row %d", g.cursor)
	}
	if g.hold(stick(0, 1), 1); !same(first, g.picture()) {
		t.Errorf("the stick held down from the bottom is row %d", g.cursor)
	}
}

func TestInputShowsInTheNextFrame(t *testing.T) {
	litHall := gameIn(hall)
	litHall.world.lit = len(braziers)
	for name, c := range map[string]struct {
		game  *Game
		input pad.State
		want  video.Change
	}{
		"cross on the title":     {New(), pad.State{Buttons: pad.Cross}, video.Changed},
		"down in the menu":       {New().tap(pad.Cross), pad.State{Buttons: pad.Down}, video.Changed},
		"the controller check":   {New().tap(pad.Cross, pad.Down, pad.Down, pad.Cross), pad.State{Buttons: pad.L1}, video.Changed},
		"walking":                {gameIn(garden), stick(1, 0), video.Changed},
		"a button in the garden": {gameIn(garden), pad.State{Buttons: pad.Square}, video.Changed},
		"R2 in the garden":       {gameIn(garden), trigger(0.5), video.Changed},
		"walking by the fires":   {litHall, stick(1, 0), video.Changed},
		"fireflies alone":        {gameIn(garden), pad.State{}, video.Unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			var motion video.Motion
			now, img := time.Unix(1e9, 0), newFrame(360)
			show := func(state pad.State) {
				c.game.Step(state)
				c.game.Draw(img)
				now = now.Add(time.Second / ticksPerSecond)
				motion.Observe(video.Frame{Image: img, Arrived: now})
			}
			for range 90 {
				show(pad.State{})
			}
			mark := motion.Mark(now)
			show(c.input)
			if got, _ := motion.Since(mark); got != c.want {
				t.Errorf("%s, want %s", got, c.want)
			}
		})
	}
}

func TestWalkingIsAnalog(t *testing.T) {
	for state, want := range map[pad.State]float64{
		stick(1, 0): 160, stick(0.5, 0): 80, stick(0.05, 0): 0, {Buttons: pad.Right}: 160, stick(-1, 0): 40, // the last meets a wall
	} {
		g := gameIn(garden)
		g.hold(state, 1)
		if got := g.world.hero.distance(rooms[garden].entrance); math.Abs(got-want) > 0.1 {
			t.Errorf("%v: walked %.1f, want %v", state, got, want)
		}
	}
	if got := tilt(stick(1, 1)).distance(spot{}); got > 1.001 {
		t.Errorf("a diagonal is %.2f times as fast", got)
	}
}

func TestShutDoorsAndThePondBlockTheWay(t *testing.T) {
	for _, room := range []roomID{garden, hall, pier} {
		g := gameIn(room)
		g.hold(stick(1, 0), 5)
		if g.hold(stick(0, -1), 2); g.world.room != room {
			t.Errorf("walked out of %s", rooms[room].name)
		}
	}
	g := gameIn(garden)
	if g.walkTo(pond.spot); g.world.hero.distance(pond.spot) < pond.radius-0.01 {
		t.Errorf("stands in the pond, at %v", g.world.hero)
	}
}

func TestABrazierNeedsTheRightTravelForLongEnough(t *testing.T) {
	for _, c := range []struct {
		travel, seconds float64
		lit             int
		hint            string
	}{
		{0.38, 2, 0, "Too gentle"}, {0.42, 0.7, 1, "cold brazier"}, {0.58, 0.7, 1, "cold brazier"},
		{0.62, 2, 0, "Too hard"}, {1, 2, 0, "Too hard"}, {0.5, 0.68, 0, "a whole second"},
	} {
		g := gameIn(hall)
		g.hold(trigger(0.5), 2) // too far away
		g.Step(pad.State{})
		g.walkTo(braziers[0].ring())
		g.hold(trigger(c.travel), c.seconds)
		g.hold(pad.State{}, 10)
		if hint := g.world.words().goal; g.world.lit != c.lit || !strings.Contains(hint, c.hint) {
			t.Errorf("%+v: %d lit, and the hint is %q", c, g.world.lit, hint)
		}
	}
}

func TestTheGatePunishesAPauseAndCanBeTriedAgain(t *testing.T) {
	g := gameIn(pier)
	run := func(pause float64) {
		g.tap(pad.Cross).hold(stick(1, 0), 2.5)
		g.hold(pad.State{}, pause)
		g.hold(stick(0, -1), 1)
	}
	if run(0.9); g.world.room != pier || !g.world.inRing() || !strings.Contains(g.world.words().goal, "Too slow") {
		t.Fatalf("after a slow run: %+v", g.world)
	}
	if run(0.7); g.world.room != lampRoom {
		t.Errorf("after a run just in time: %+v", g.world)
	}
}

func TestDrawCoversEverySizeInVideoRange(t *testing.T) {
	g := gameIn(pier)
	for _, height := range []int{360, 480, 540, 1080} {
		img := newFrame(height)
		g.Draw(img)
		for _, plane := range [][]byte{img.Y, img.Cb, img.Cr} {
			for _, illegal := range []byte{0, 15, 241, 255} {
				if bytes.IndexByte(plane, illegal) >= 0 {
					t.Errorf("%dp has a sample of %d", height, illegal)
				}
			}
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	img := newFrame(720)
	for room := range rooms {
		g := gameIn(roomID(room))
		b.Run(fmt.Sprint("frame/", rooms[room].name), func(b *testing.B) {
			g.Draw(img)
			for b.Loop() {
				g.Step(pad.State{})
				g.Draw(img)
			}
		})
		b.Run(fmt.Sprint("entering/", rooms[room].name), func(b *testing.B) {
			for b.Loop() {
				g.art.scenery.Update(&g.art.canvas, img, coastAtNight, func(*paint.Canvas) {})
				g.art.still.Update(&g.art.canvas, img, still{place: coastAtNight}, func(*paint.Canvas) {})
				g.Draw(img)
			}
		})
	}
}
