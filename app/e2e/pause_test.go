package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/practice"
	"oriel/hands/remoteplay/standin"
)

// A console takes this long from a press to its picture.
const consoleLag, consoleLagSpike = 130 * time.Millisecond, 265 * time.Millisecond

const (
	// menuCue sees the dark corner of Ember's pause menu, unless a red flash lies over it.
	menuCue = `{"box": [0.79, 0.12, 0.03, 0.06], "color": "#15182e", "above": 0.8}`
	// cloudCue is meant for the menu's pale bar, but a cloud over the road matches it too.
	cloudCue = `{"box": [0.86, 0.2, 0.1, 0.02], "color": "#fff6e4", "above": 0.5}`
	noHealth = `{"box": [0.11, 0.03, 0.045, 0.025], "color": "#f23d4f", "below": 0.3}`
	neverCue = `{"box": [0, 0, 0.02, 0.02], "color": "#00ff00"}`

	// These steps start a chapter from the title. The first hit comes 2.3 s after them.
	toRoad  = `{"tap": "triangle"}, {"tap": "triangle"}`
	toReefs = `{"tap": "circle"}, {"tap": "triangle"}`
	toDeath = toRoad + `, {"ms": 1000}, {"ms": 9000, "until": ` + noHealth + `}`
	holdL1  = `{"ms": 300, "buttons": ["l1"]}` // Ember ignores L1
)

// An emberPlay is a session on Ember behind a console's lag, judged by what the game really did.
type emberPlay struct{ *heldPlay }

func playEmberWithLag(t *testing.T, seed uint64, pausedCue string) emberPlay {
	t.Helper()
	console := standin.Config{Video: standin.Ember, Lag: consoleLag, LagSpike: consoleLagSpike, Seed: seed}
	e := emberPlay{newHeldPlay(t, holdWiring{console: console})}
	e.open()
	if pausedCue != "" {
		e.Do("set_playbook", `{"cues": {"paused": %s}}`, pausedCue)
	}
	return e
}

func (e emberPlay) open() {
	e.Press("/solo", "console", "den", "title", "Ember")
	e.session = fmt.Sprint(e.playing().ID)
	e.awaitPicture()
}

// truth waits until the game has had every press, also one that a spike delays.
func (e emberPlay) truth() practice.Truth {
	need.Eventually(e.t, "the controller is neutral", func() bool { return e.console.Pad() == pad.State{} })
	events := e.console.Events()
	time.Sleep(time.Until(events[len(events)-1].At.Add(consoleLagSpike - consoleLag)))
	return e.console.Game()
}

// toTitle leaves any scene by way of the pause menu. The next turn must say that the game runs.
func (e emberPlay) toTitle() {
	const blindly = `"game_is": "running", "resume": false, "steps": `
	need.Eventually(e.t, "Ember is at its title", func() bool {
		e.play(blindly + `[{"tap": "cross", "ms": 40, "gap_ms": 40}, {"tap": "options", "ms": 40, "gap_ms": 40}]`)
		if !e.truth().Paused {
			return false
		}
		quit := e.play(blindly + `[{"tap": "up", "ms": 40, "gap_ms": 40}, {"tap": "cross"}, {"ms": 200}]`)
		return quit.Ending == "done" && !e.truth().Paused
	})
}

// A playedTurn is what she was told of one turn, and what really happened in it.
type playedTurn struct {
	info.Played
	answer engine.Answer
	state  string // of data.pause
	truth  practice.Truth
	lines  []practice.Received // what the game did
	events []standin.Event     // what the console received
}

// watch runs calls that end in an answer of play, and notes what the game and the console did.
func (e emberPlay) watch(calls func() engine.Answer) (turn playedTurn) {
	e.t.Helper()
	lines := len(e.console.Game().Record)
	e.before = len(e.console.Events())
	turn.answer = calls()
	turn.Played, turn.truth = rig.Data[info.Played](e.t, turn.answer), e.truth()
	turn.lines, turn.events = turn.truth.Record[lines:], e.received()
	if turn.Pause != nil {
		turn.state = turn.Pause.State
	}
	if turn.Paused != (turn.state == "paused") || turn.state == map[bool]string{true: "running", false: "paused"}[turn.truth.Paused] {
		e.t.Fatalf("she was told wrongly: %s", turn)
	}
	return turn
}

func (e emberPlay) send(args string, values ...any) engine.Answer {
	e.t.Helper()
	return e.Do("play", `{"session": %q, %s}`, e.session, fmt.Sprintf(args, values...))
}

// turn plays steps and pauses. It fails if she is told wrongly, or if a second press undoes the pause.
func (e emberPlay) turn(steps, more string) playedTurn {
	e.t.Helper()
	turn := e.watch(func() engine.Answer { return e.send(`"steps": [%s], "end": "pause", "look": true %s`, steps, more) })
	if regexp.MustCompile(`paused.*resumed`).MatchString(turn.story()) {
		e.t.Fatalf("a second press set the game running: %s", turn)
	}
	return turn
}

// firstTurn starts at the title.
func (e emberPlay) firstTurn(steps, more string) playedTurn {
	e.t.Helper()
	e.toTitle()
	return e.turn(steps, `, "game_is": "running"`+more)
}

// story is what the game did, such as "resumed died paused".
func (p playedTurn) story() string {
	var kinds []string
	for _, line := range p.lines {
		kinds = append(kinds, line.Kind)
	}
	return strings.Join(kinds, " ")
}

// presses lists when a button went down.
func (p playedTurn) presses(button pad.Buttons) (times []time.Time) {
	for i, event := range p.events {
		if event.Pad.Buttons&button != 0 && (i == 0 || p.events[i-1].Pad.Buttons&button == 0) {
			times = append(times, event.At)
		}
	}
	return times
}

func (p playedTurn) String() string {
	var happened []string
	for _, event := range p.events {
		happened = append(happened, event.At.Format("04:05.000 ")+event.Pad.String())
	}
	for _, line := range p.lines {
		happened = append(happened, line.At.Format("04:05.000 THE GAME ")+line.Kind)
	}
	slices.Sort(happened)
	return fmt.Sprintf("%q, %+v; really paused: %v\n%s", p.answer.Summary, p.Pause, p.truth.Paused,
		strings.Join(happened[max(len(happened)-20, 0):], "\n"))
}

// once repeats a scene until it goes as it should. A starved machine may miss the moment of a scene,
// or leave Oriel rightly unsure; what must never happen fails the test in any try.
func (e emberPlay) once(what string, scene func() (playedTurn, bool)) playedTurn {
	e.t.Helper()
	const tries = 8
	for try := 1; ; try++ {
		turn, ok := scene()
		if ok {
			return turn
		}
		e.t.Logf("try %d at %q: %s", try, what, turn)
		if try == tries {
			e.t.Fatalf("not once in %d tries: %s", tries, what)
		}
	}
}

// pauseOnTheRoad leaves the game paused, and known to be, well before the first enemy.
func (e emberPlay) pauseOnTheRoad() playedTurn {
	e.t.Helper()
	return e.once("an ordinary pause is paused", func() (playedTurn, bool) {
		turn := e.firstTurn(toRoad+`, `+holdL1, "")
		return turn, turn.state == "paused" && len(turn.presses(pad.Options)) == 1
	})
}

// reads tries a cue on the present frame, or on the one that more names.
func (e emberPlay) reads(cue, more string) bool {
	e.t.Helper()
	return rig.Data[info.Looked](e.t, e.Do("look", `{"cues": [%s] %s}`, cue, more)).Cues[0].True
}

// playsOn takes one more turn from a paused game, as she would: if unsure, she looks and says how it is.
func (e emberPlay) playsOn(last playedTurn) bool {
	e.t.Helper()
	next := e.turn(holdL1, map[string]string{"unsure": `, "game_is": "paused"`}[last.state])
	return next.story() == "resumed paused" && len(next.presses(pad.L1)) == 1
}

func TestWhatSheIsToldOfAHardPauseIsNeverWrong(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	scenes := func(e emberPlay, cued bool) {
		e.once("a flash lies over the menu", func() (playedTurn, bool) {
			turn := e.firstTurn(toRoad+`, {"ms": 2550}`, "")
			return turn, turn.truth.Paused && !e.reads(menuCue, "") && e.playsOn(turn)
		})
		e.once("the menu's background moves", func() (playedTurn, bool) {
			turn := e.firstTurn(toReefs+`, {"ms": 800}`, "")
			return turn, turn.truth.Paused && (turn.state == "paused" || !cued) && e.playsOn(turn)
		})
		e.once("a still scene is paused", func() (playedTurn, bool) {
			turn := e.firstTurn(`{"tap": "triangle"}, {"ms": 700}`, "")
			return turn, turn.truth.Paused && (turn.state == "paused" || !cued) && e.playsOn(turn)
		})
		e.once("a press falls in a death", func() (playedTurn, bool) {
			turn := e.firstTurn(toDeath, "")
			presses := turn.presses(pad.Options)
			return turn, len(presses) > 0 && strings.HasPrefix(turn.story(), "died") && presses[0].Sub(turn.lines[0].At) < time.Second
		})
		for what, steps := range map[string]string{"a cutscene": `{"tap": "square"}, {"ms": 1000}`, "the still title": holdL1} {
			e.once(what+" ignores the press", func() (playedTurn, bool) {
				turn := e.firstTurn(steps, "")
				return turn, len(turn.presses(pad.Options)) > 0 && turn.story() == "" && turn.state != ""
			})
		}
	}
	sideBySide(t, map[string]func(*testing.T){
		"with a cue":  func(t *testing.T) { scenes(playEmberWithLag(t, 1, menuCue), true) },
		"with no cue": func(t *testing.T) { scenes(playEmberWithLag(t, 2, ""), false) },
	})
}

func TestTheScreenCorrectsACueAndABelief(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	e := playEmberWithLag(t, 3, cloudCue)
	e.once("a cue that is true by mistake neither stops the pause nor presses resume", func() (playedTurn, bool) {
		e.toTitle()
		e.send(`"game_is": "running", "steps": [%s, {"ms": 400}]`, toRoad)
		mistaken := e.reads(cloudCue, "")
		turn := e.turn(holdL1, "")
		return turn, mistaken && turn.story() == "paused"
	})

	e.Do("set_playbook", `{"cues": {"paused": %s}}`, menuCue)
	e.once("her own presses leave the menu and open it", func() (turn playedTurn, ok bool) {
		e.pauseOnTheRoad()
		var states []string
		for _, step := range []string{holdL1, `{"tap": "cross"}`, `{"tap": "options"}`} {
			turn = e.watch(func() engine.Answer { return e.send(`"resume": false, "look": true, "steps": [%s, {"ms": 700}]`, step) })
			states = append(states, turn.state)
		}
		return turn, slices.Equal(states, []string{"paused", "running", "paused"})
	})

	e.Do("set_playbook", `{"macros": {"resume": [{"tap": "r3"}]}}`)
	stuck := e.turn(holdL1, "")
	if stuck.story() != "" || len(stuck.presses(pad.L1)) > 0 || !strings.Contains(stuck.answer.Summary, "NOT resumed") {
		t.Errorf("after a resume that does nothing: %s", stuck)
	}
}

func decodeImage(t *testing.T, a engine.Answer) *image.YCbCr {
	t.Helper()
	if a.Image == nil {
		t.Fatalf("no picture came with %q", a.Summary)
	}
	img, err := jpeg.Decode(bytes.NewReader(a.Image.Bytes))
	if err != nil {
		t.Fatal(err)
	}
	return img.(*image.YCbCr)
}

// roadBetween is how long the fox ran from one picture of the road to another, by the flowers' shift.
func roadBetween(from, to *image.YCbCr) (ran time.Duration) {
	const perPixel = 5 * time.Millisecond
	least := math.MaxInt
	for shift := -100; shift <= 100; shift++ {
		sum := 0
		for y := 298; y < 314; y++ {
			for x := 100; x < 540; x++ {
				d := int(from.Y[from.YOffset(x+shift, y)]) - int(to.Y[to.YOffset(x, y)])
				sum += d * d
			}
		}
		if sum < least {
			least, ran = sum, time.Duration(shift)*perPixel
		}
	}
	return ran
}

// The times here are compared with the console's lag only to tell what waited for a picture and what did not.
func TestATurnLeavesNoGameUnguardedOrUnseen(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	const frame = time.Second / 30
	e := playEmberWithLag(t, 4, "")
	e.once("the pause is pressed before the steps' last picture can have come", func() (turn playedTurn, ok bool) {
		e.pauseOnTheRoad()
		const jump = 40 * time.Millisecond
		for range 3 {
			turn = e.turn(`{"ms": 40, "buttons": ["cross"]}`, "")
			jumps, options := turn.presses(pad.Cross), turn.presses(pad.Options)
			if turn.state != "paused" || len(jumps) != 1 || len(options) != 2 || options[1].Sub(jumps[0])-jump > consoleLag/2 {
				return turn, false
			}
		}
		return turn, true
	})
	e.once("the picture is the last live frame", func() (playedTurn, bool) {
		turn := e.pauseOnTheRoad()
		picture := decodeImage(t, turn.answer)
		if picture.Rect.Size() != image.Pt(640, 360) || picture.Y[picture.YOffset(510, 56)] < 100 {
			t.Fatalf("the picture is tiled, or shows the menu: %s", turn)
		}
		unseen := roadBetween(picture, decodeImage(t, e.Do("look", "")))
		return turn, unseen >= 0 && unseen <= frame+frame/2 && unseen <= time.Duration(turn.Pause.UnseenMS)*time.Millisecond+frame
	})
	e.once("the steps begin on the first live frame", func() (playedTurn, bool) {
		e.pauseOnTheRoad()
		turn := e.turn(holdL1, "")
		steps := turn.presses(pad.L1)
		if len(steps) == 0 || turn.story() != "resumed paused" {
			return turn, false
		}
		after := steps[0].Sub(turn.lines[0].At)
		if after < 0 {
			t.Fatalf("a step was pressed in the menu: %s", turn)
		}
		return turn, after < consoleLag+2*frame
	})
	e.once("reflexes guard an until that is never met, and the pause ends it", func() (playedTurn, bool) {
		const limit = 3 * time.Second
		turn := e.firstTurn(toRoad, fmt.Sprintf(`, "until": %s, "timeout_ms": %d, "reflexes": [
			{"when": {"box": [0.3, 0.7, 0.18, 0.1], "color": "#9b30f0", "above": 0.05}, "do": [{"tap": "cross"}]},
			{"when": {"box": [0.3, 0.45, 0.18, 0.27], "color": "#ffe012", "above": 0.03}, "do": [{"tap": "circle"}]}]`,
			neverCue, limit.Milliseconds()))
		if turn.state != "paused" || len(turn.presses(pad.Cross|pad.Circle)) == 0 {
			return turn, false
		}
		const lastTap = 200 * time.Millisecond
		waited := turn.presses(pad.Options)[0].Sub(turn.presses(pad.Triangle)[1]) - lastTap
		return turn, (waited - limit).Abs() < consoleLag/2
	})
}

func TestAPausedGameStaysPausedIntoTheNextSession(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	e := playEmberWithLag(t, 5, "")
	for _, leave := range []func(){
		func() { e.Do("close_play", `{"session": %q}`, e.session) },
		func() { e.Shutdown(); e.Serve() },
	} {
		e.once("the first turn resumes, plays and pauses", func() (playedTurn, bool) {
			e.pauseOnTheRoad()
			leave()
			awaitLeft(t, e.console)
			e.open()
			known := e.playing().Pause
			turn := e.turn(holdL1, "")
			if steps := turn.presses(pad.L1); len(steps) > 0 && len(turn.lines) > 0 && steps[0].Before(turn.lines[0].At) {
				t.Fatalf("the session knew %+v, so its pause set the game running: %s", known, turn)
			}
			return turn, turn.story() == "resumed paused" && turn.state == "paused"
		})
	}
}

func TestAPauseIsPressedWhole(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	e := playEmberWithLag(t, 6, menuCue)
	e.Do("set_playbook", `{"macros": {"pause": [{"ms": 500, "buttons": ["r1"]}, {"tap": "options"}]}}`)
	e.once("a play that arrives in mid-pause waits for it", func() (playedTurn, bool) {
		e.toTitle()
		var inTime bool
		turn := e.watch(func() engine.Answer {
			e.send(`"game_is": "running", "steps": [%s], "end": "pause", "wait": false`, toRoad)
			for limit := time.Now().Add(10 * time.Second); !inTime && time.Now().Before(limit); time.Sleep(time.Millisecond) {
				inTime = e.console.Pad().Buttons == pad.R1
			}
			return e.send(`"steps": [%s], "end": "pause"`, holdL1)
		})
		steps := turn.presses(pad.L1)
		return turn, inTime && turn.story() == "paused resumed paused" && len(steps) == 1 && steps[0].After(turn.lines[1].At)
	})

	e.Do("set_playbook", `{"macros": {"pause": [%s{"tap": "options"}]}}`, strings.Repeat(`{"ms": 2}, `, 399))
	e.pauseOnTheRoad()
}

func TestSheLooksBackAtADeathAndCutsAPatchFromBeforeThePause(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	e := playEmberWithLag(t, 7, menuCue)
	var death int64 // ms from the start of her input
	at := func(ms int64) string { return fmt.Sprintf(`, "at_ms": %d`, ms) }
	e.once("the frames around a death show it", func() (playedTurn, bool) {
		turn := e.firstTurn(toDeath+`, {"ms": 1700}`, "")
		if turn.story() != "died paused" || turn.state != "paused" {
			return turn, false
		}
		death = turn.lines[0].At.Sub(turn.events[0].At).Milliseconds()
		return turn, !e.reads(noHealth, at(death-100)) && e.reads(noHealth, at(death+500))
	})
	tiled := rig.Data[info.Looked](t, e.Do("look", `{"from_ms": %d, "to_ms": %d, "moments": 6}`, death-1000, death+500))
	if len(tiled.Tiles) != 6 || !slices.IsSorted(tiled.MomentsMS) {
		t.Errorf("the stretch came as the tiles %v, at %v", tiled.Tiles, tiled.MomentsMS)
	}
	if e.reads(menuCue, at(-1)) || !e.reads(menuCue, "") {
		t.Error("the menu is in the newest frame of play, or not on the screen")
	}
	// The menu now hides the cloud.
	cloud := fmt.Sprintf(`{"box": [0.75, 0.09, 0.25, 0.2], "like": {"picture": %q, "crop": [0.82, 0.125, 0.175, 0.125]}}`,
		e.Do("look", `{"at_ms": 1200}`).Image.ID)
	if !e.reads(cloud, at(2000)) || e.reads(cloud, "") {
		t.Error("a patch from before the pause does not match the road alone")
	}
}
