package ember

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"oriel/hands/pad"
)

// hold returns how many of its ticks rumbled.
func (g *Game) hold(state pad.State, ticks int) (rumbled int) {
	for range ticks {
		if g.Step(state).Rumble > 0 {
			rumbled++
		}
	}
	return rumbled
}

func (g *Game) tap(buttons ...pad.Buttons) *Game {
	for _, button := range buttons {
		g.Step(pad.State{Buttons: button})
		g.Step(pad.State{})
	}
	return g
}

// gameIn starts a chapter at a tick, which decides its layout.
func gameIn(c chapter, tick int) *Game {
	g := New().tap(pad.Cross)
	g.ticks = tick
	g.enter(c, playScreen)
	return g
}

func (g *Game) playing(c chapter) bool { return g.screen == playScreen && g.chapter == c }

func (g *Game) hearTheOwl() {
	for g.playing(owlChapter) {
		g.tap(pad.Cross)
	}
}

// runRoad taps once for each enemy, when it is a distance ahead.
func (g *Game) runRoad(ahead float64, each func()) {
	for next := 0; g.playing(roadChapter); each() {
		var state pad.State
		if next < len(g.road.enemies) && g.road.enemies[next].at-g.road.run <= ahead {
			state.Buttons = pad.Cross
			if g.road.enemies[next].wasps {
				state.Buttons = pad.Circle
			}
			next++
		}
		g.Step(state)
	}
}

// sail steers by where the arch was on the screen some ticks ago.
func (g *Game) sail(gain float64, late int, each func()) {
	for seen := make([]float64, late); g.playing(seaChapter); each() {
		x, _, _ := project(g.sea.arch-g.sea.boat, g.sea.neared())
		seen = append(seen, x/640-0.5)
		g.Step(pad.State{Left: pad.Stick{X: int16(math.MaxInt16 * min(max(gain*seen[0], -1), 1))}})
		seen = seen[1:]
	}
}

func playThrough(each func(*Game)) *Game {
	g := New()
	each(g)
	for g.tap(pad.Cross); g.playing(owlChapter); g.tap(pad.Cross) {
		each(g)
	}
	each(g)
	each(g.tap(pad.Options))
	sometimes := func() {
		if g.ticks%150 == 0 {
			each(g)
		}
	}
	g.tap(pad.Options, pad.Triangle).runRoad(100, sometimes)
	g.hold(pad.State{}, 8*second)
	each(g)
	g.tap(pad.Triangle).sail(3, 0, sometimes)
	for _, sign := range g.talk.signs {
		each(g)
		g.tap(sign)
	}
	each(g)
	return g
}

func newFrame(height int) *image.YCbCr {
	return image.NewYCbCr(image.Rect(0, 0, (height*16/9+1)&^1, height), image.YCbCrSubsampleRatio420)
}

func (g *Game) picture(height int) []byte {
	img := newFrame(height)
	g.Draw(img)
	return bytes.Join([][]byte{img.Y, img.Cb, img.Cr}, nil)
}

func TestTheLessonsLeadToTheEnding(t *testing.T) {
	g := playThrough(func(*Game) {})
	if !g.tap(faceButtons[:]...).tap(pad.Options).Finished() || g.falls != 1 {
		t.Fatalf("ended at %+v", g.state)
	}
	if g.tap(pad.R1, pad.Cross); !g.playing(owlChapter) || g.falls != 0 || g.furthest != owlChapter {
		t.Errorf("a second game starts at %+v", g.state)
	}
}

func TestEveryLayoutForgivesAnEarlyOrLatePlayer(t *testing.T) {
	for seed := range 200 {
		for _, ahead := range []float64{35, 170} {
			g := gameIn(roadChapter, seed)
			g.runRoad(ahead, func() {
				if g.health < fullHealth {
					t.Fatalf("seed %d: hit, though moving %v ahead", seed, ahead)
				}
			})
		}
		for _, c := range []struct {
			gain float64
			late int
		}{{2, 0}, {2, second * 4 / 10}, {5, second / 5}, {10, second / 10}} {
			g := gameIn(seaChapter, seed)
			g.sail(c.gain, c.late, func() {
				if g.health < fullHealth {
					t.Fatalf("seed %d: hit, though steering with %+v", seed, c)
				}
			})
		}
	}
}

func TestSevenIdleSecondsAreFatalUnlessPaused(t *testing.T) {
	for seed := range 200 {
		for _, c := range []chapter{roadChapter, seaChapter} {
			g := gameIn(c, seed).tap(pad.Options)
			before := g.state
			g.hold(pad.State{}, 60*second)
			if before.sea.swell = g.sea.swell; g.state != before {
				t.Fatalf("seed %d: %s went on while paused", seed, chapterNames[c])
			}
			if g.tap(pad.Options).hold(pad.State{}, 7*second); g.screen != fallenCard || g.falls != 1 {
				t.Fatalf("seed %d: %s was survived", seed, chapterNames[c])
			}
			if g.tap(pad.Cross, pad.Circle); g.screen != fallenCard {
				t.Fatal("a late jump dismissed the card")
			}
			if g.tap(pad.Triangle); !g.playing(c) || g.health != fullHealth {
				t.Fatalf("the next try starts at %+v", g.state)
			}
		}
	}
}

func TestAWinningRunFailsWhenReplayedAtAnotherTime(t *testing.T) {
	var script []pad.State
	begin := func(tick int) *Game {
		g := New()
		g.hold(pad.State{}, tick)
		g.tap(pad.Cross).hearTheOwl()
		return g.tap(pad.Triangle)
	}
	g := begin(0)
	note := func() { script = append(script, g.pad) }
	g.runRoad(100, note)
	g.sail(3, 0, note)
	for _, sign := range g.talk.signs {
		script = append(script, pad.State{Buttons: sign}, pad.State{})
	}
	for seed := range 300 {
		g := begin(seed)
		for _, state := range script {
			g.Step(state)
		}
		if g.Finished() != (seed == 0) {
			t.Errorf("starting %d ticks later, it reached %s", seed, chapterNames[g.chapter])
		}
	}
}

func TestNoSingleHabitPassesTheRoad(t *testing.T) {
	for _, held := range []pad.Buttons{pad.Cross, pad.Circle, pad.Cross | pad.Circle} {
		for seed := range 50 {
			g := gameIn(roadChapter, seed)
			if g.hold(pad.State{Buttons: held}, 30*second); g.chapter != roadChapter || g.falls != 1 {
				t.Fatalf("seed %d: holding %v passed", seed, held.Names())
			}
		}
	}
}

func TestAHitRumblesAndCostsHealth(t *testing.T) {
	g := gameIn(roadChapter, 1)
	if rumbled := g.hold(pad.State{}, 2*second); rumbled != 0 {
		t.Error("it rumbled before any hit")
	}
	if rumbled := g.hold(pad.State{}, 3*second/2); rumbled != hurtTicks || g.health != fullHealth-1 {
		t.Errorf("%d ticks of rumble, and health %d", rumbled, g.health)
	}
}

func TestForgottenSignsCostAFallButNotTheWay(t *testing.T) {
	g := gameIn(doorChapter, 0)
	old := g.talk.signs
	for range fullHealth {
		g.tap(old[1], old[0], old[2])
	}
	if g.screen != fallenCard {
		t.Fatalf("three wrong tries led to %+v", g.state)
	}
	g.tap(pad.Triangle).hearTheOwl()
	if !g.tap(g.talk.signs[:]...).Finished() {
		t.Errorf("the new signs led to %+v", g.state)
	}
}

func TestThePauseMenuRestartsAndQuits(t *testing.T) {
	g := gameIn(seaChapter, 0)
	g.hold(pad.State{}, 3*second)
	if g.tap(pad.Options, pad.Cross); g.paused || g.health != fullHealth-1 {
		t.Errorf("Resume led to %+v", g.state)
	}
	if g.tap(pad.Options, pad.Down, pad.Cross); g.paused || g.screen != readyCard || g.chapter != seaChapter || g.health != fullHealth {
		t.Errorf("Restart led to %+v", g.state)
	}
	if g.tap(pad.Options, pad.Up, pad.Cross); g.screen != titleScreen {
		t.Errorf("Quit led to %+v", g.state)
	}
}

func TestAPauseFreezesTheFlashOverTheMenu(t *testing.T) {
	clean := gameIn(roadChapter, 1).tap(pad.Options).picture(360)
	g := gameIn(roadChapter, 1)
	g.hold(pad.State{}, 26*second/10)
	g.tap(pad.Options).hold(pad.State{}, 5*second)
	const inMenu = 56*640 + 510
	if tinted := g.picture(360); !g.paused || tinted[inMenu] < clean[inMenu]+30 {
		t.Errorf("the menu has a brightness of %d, and %d with no hit", tinted[inMenu], clean[inMenu])
	}
}

func TestWhichScenesMoveAndWhichCanBePaused(t *testing.T) {
	fallen := func(ticksAgo int) *Game {
		g := gameIn(roadChapter, 1)
		for !g.Step(pad.State{}).Died {
		}
		g.hold(pad.State{}, ticksAgo)
		return g
	}
	for name, c := range map[string]struct {
		game          *Game
		paused, moves bool // after a press of Options
	}{
		"the title":             {New(), false, false},
		"the story":             {New().tap(pad.Square), false, true},
		"a skipped story":       {New().tap(pad.Square, pad.Cross), true, false},
		"the road's card":       {New().tap(pad.Triangle), true, false},
		"the road":              {New().tap(pad.Triangle, pad.Triangle), true, false},
		"the reefs":             {New().tap(pad.Circle, pad.Triangle), true, true},
		"a fall":                {fallen(second), false, true},
		"the card after it":     {fallen(fallTicks), true, false},
		"a try begun in a fall": {fallen(second).tap(pad.Triangle), true, false},
	} {
		before := c.game.tap(pad.Options).picture(360)
		c.game.hold(pad.State{}, second/4)
		if moves := !bytes.Equal(before, c.game.picture(360)); c.game.Step(pad.State{}).Paused != c.paused || moves != c.moves {
			t.Errorf("%s: paused is %v, and moving is %v", name, c.game.paused, moves)
		}
	}
	g := New().tap(pad.Square)
	if g.hold(pad.State{}, storyTicks); !g.playing(owlChapter) {
		t.Errorf("the story led to %+v", g.state)
	}
}

func TestAPictureDependsOnInputsAlone(t *testing.T) {
	playThrough(func(g *Game) {
		uncached := Game{state: g.state}
		if !bytes.Equal(g.picture(360), uncached.picture(360)) {
			t.Errorf("a stale layer shows at %+v", g.state)
		}
	})
}

func TestAnyInputDrawsInVideoRangeAtEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for c := range chapters {
		for _, height := range []int{360, 480, 540, 1080} {
			g := gameIn(c, height)
			for range 40 {
				g.hold(pad.State{Buttons: pad.Buttons(1) << random.IntN(16), Left: pad.Stick{X: int16(random.Int())}}, random.IntN(12))
			}
			picture := g.picture(height)
			for _, illegal := range []byte{0, 15, 241, 255} {
				if bytes.IndexByte(picture, illegal) >= 0 {
					t.Errorf("%s at %dp has a sample of %d", chapterNames[c], height, illegal)
				}
			}
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	img := newFrame(720)
	for _, c := range []chapter{roadChapter, seaChapter} {
		b.Run(chapterNames[c], func(b *testing.B) {
			g := gameIn(c, 0)
			for b.Loop() {
				if g.Step(pad.State{}); !g.playing(c) {
					g.enter(c, playScreen)
				}
				g.Draw(img)
			}
		})
	}
}
