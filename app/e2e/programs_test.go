package e2e

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine/info"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

// corridor is a game that counts frames. The left stick walks a white square toward the right edge,
// triangle puts it back, and options pauses, which covers the screen.
type corridor struct {
	mu     sync.Mutex
	x      float64
	paused bool
	was    pad.State
}

func corridorConsole() standin.Config {
	c := new(corridor)
	return standin.Config{Scene: c.draw, Taps: standin.Taps{Controller: c.press}}
}

// press hears every packet, since on a busy machine a tap can fall between two frames.
func (c *corridor) press(_ time.Time, state pad.State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paused, c.was = c.paused != (state.Buttons&^c.was.Buttons&pad.Options != 0), state
}

func (c *corridor) draw(img *image.YCbCr, state pad.State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.paused:
	case state.Buttons&pad.Triangle != 0:
		c.x = 0
	default:
		c.x = min(max(c.x+0.02*float64(state.Left.X)/32767, 0), 0.9)
	}
	w, h := img.Rect.Dx(), img.Rect.Dy()
	square := image.Rect(0, h*4/10, w/10, h*6/10).Add(image.Pt(int(c.x*float64(w)), 0))
	for i := range img.Y {
		img.Y[i] = 60
		if at := image.Pt(i%img.YStride, i/img.YStride); c.paused || at.In(square) {
			img.Y[i] = 235
		}
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = 128, 128
	}
}

// awaitCorridor waits out the grey key frame with which the stand-in begins.
func (h *heldPlay) awaitCorridor() {
	h.t.Helper()
	need.Eventually(h.t, "the square is on screen", func() bool {
		look := h.Call(rig.Call{Action: "look", Args: `{"cues": [{"box": [0, 0.45, 0.08, 0.1], "color": "#ffffff", "above": 0.5}]}`})
		return strings.Contains(string(look.Data), `"true":true`)
	})
}

// farSide is true when the square has passed the middle, and on the pause screen.
const farSide = `{"box": [0.55, 0.45, 0.45, 0.1], "color": "#ffffff", "above": 0.05}`

func (h *heldPlay) play(args string) info.Played {
	h.t.Helper()
	h.before = len(h.console.Events())
	return rig.Data[info.Played](h.t, h.Do("play", `{"session": %q, %s}`, h.session, args))
}

// wantPresses waits until the console has had these states, and no others, since the last play began.
func (h *heldPlay) wantPresses(want ...string) {
	h.t.Helper()
	need.Eventually(h.t, fmt.Sprint("the console has had ", want), func() bool {
		var got []string
		for _, e := range h.received() {
			got = append(got, e.Pad.String())
		}
		return slices.Equal(got, want)
	})
}

func TestAProgramPlaysByWhatItSees(t *testing.T) {
	t.Parallel()
	h := newHeldPlay(t, holdWiring{console: corridorConsole()})
	h.session = h.Solo("den", 30)
	h.awaitCorridor()
	h.Do("set_playbook", `{"title": " LANTERN ", "cues": {"far side": %s, "square": {"like": {"picture": %q, "crop": [0, 0.35, 0.13, 0.3]}, "box": [0, 0.3, 0.2, 0.4]}},
		"macros": {"back": [{"ms": 9000, "buttons": ["triangle"], "until": "square"}]}}`, farSide, h.Do("look", "").Image.ID)

	walked := h.play(`"steps": [{"ms": 20000, "left_stick": [1, 0], "until": "far_side"}], "end": "pause", "goal": "Cross over"`)
	h.wantPresses("left stick right", "nothing", "options", "nothing")
	if walked.Ending != "done" || len(walked.Events) != 1 || walked.Cues[0].Lowest > 0.05 || walked.Cues[0].Highest <= 0.05 || !h.playing().Paused {
		t.Errorf("the walk gave %+v", walked)
	}

	if back := h.play(`"steps": [{"macro": "back"}]`); back.Ending != "done" || h.playing().Paused {
		t.Errorf("the way back gave %+v", back)
	}
	h.wantPresses("options", "nothing", "triangle", "nothing")

	idle := h.play(`"steps": [{"tap": "cross", "until": {"all": [{"not": "far_side", "for_ms": 50}, "square"]}}, {"macro": "back"},
		{"repeat": [{"ms": 100, "left_stick": [1, 0], "until": "square"}], "times": 20}, {"tap": "r3"}]`)
	h.wantPresses("r3", "nothing")
	if len(idle.Events) != 3 || idle.Events[2].Count != 20 || !idle.Events[2].Already || len(idle.Cues) != 3 || idle.Cues[2].Where != "step 3.1, until" {
		t.Errorf("steps whose cue was true gave %+v", idle)
	}

	running := h.Do("play", `{"session": %q, "steps": [{"ms": 60000, "buttons": ["l3", "square"]}], "wait": false, "look": true}`, h.session)
	if played := rig.Data[info.Played](t, running); played.Ending != "running" || running.Image == nil {
		t.Errorf("without waiting it gave %s", running.Data)
	}
	h.Press("/settings/blocked_buttons", "value", "square")
	need.Eventually(t, "wait tells of the button that was blocked", func() bool {
		waited := rig.Data[info.Waited](t, h.Do("wait", `{"seconds": 0.05}`))
		return slices.Equal(waited.HeldBack, []string{"square"}) && waited.Played.Step == 1 && h.console.Pad() == pad.State{Buttons: pad.L3}
	})

	h.Do("let_go", "")
	need.Eventually(t, "it is let go", func() bool { return h.console.Pad() == pad.State{} })

	h.play(`"steps": [{"ms": 9000, "buttons": ["r1"], "until": {"not": {"changed": true}, "for_ms": 300}}]`)
	h.wantPresses("r1", "nothing") // a step that goes on until nothing moves must first try

	if late := h.play(`"steps": [{"ms": 300, "buttons": ["l1"], "until": "far_side"}, {"tap": "r1"}], "end": "hold"`); late.Ending != "timed_out" {
		t.Errorf("a cue that never came gave %+v", late)
	}
	h.wantPresses("l1", "nothing")

	aborted := h.play(`"steps": [{"ms": 20000, "left_stick": [1, 0]}], "abort_if": "far_side",
		"reflexes": [{"when": {"not": "square"}, "do": [{"ms": 40, "buttons": ["cross"]}], "times": 1}]`)
	h.wantPresses("left stick right", "cross + left stick right", "left stick right", "nothing")
	if aborted.Ending != "aborted" || len(aborted.Events) != 2 || !strings.Contains(aborted.Events[0].What, "reflex 1") {
		t.Errorf("the run gave %+v", aborted)
	}

	// Steering away from the square's own place brings it to the aim.
	if steered := h.play(`"steps": [{"ms": 20000, "steer": {"toward": {"color": "#ffffff", "above": 0.005}, "axes": "x", "aim": [0.05, 0.5], "gain": -4}, "until": "square"}]`); steered.Ending != "done" {
		t.Errorf("steering gave %+v", steered)
	}
}

// firing is a hold in which only a reflex presses, over and over.
func (h *heldPlay) firing() {
	h.t.Helper()
	h.awaitPicture()
	var sent time.Time
	need.Eventually(h.t, "the reflex has fired several times", func() bool {
		if time.Since(sent) > 5*time.Second { // a starved decoder falls behind, and the hold then rightly ends as blind
			h.before, sent = len(h.console.Events()), time.Now()
			h.play(`"steps": [{"buttons": ["l1"]}], "end": "hold",
				"reflexes": [{"when": {"color": "#ff00ff", "below": 0.5}, "do": [{"ms": 60, "buttons": ["cross"]}], "cooldown_ms": 60}]`)
		}
		return len(h.received()) >= 20 && !neutralEvent(h.received()[len(h.received())-1]) // by when a late start would have shown
	})
}

func TestFaultMatrixWithAReflexFiring(t *testing.T) {
	t.Parallel()
	for name, e := range onEachRoute([]ending{
		{name: "Stop now", strike: (*heldPlay).stopNow},
		{name: "Stop now with the hands suspended", only: "direct", strike: stopWithFrozen("hands")},
		{name: "SIGKILL of the engine", strike: signalTo("engine", syscall.SIGKILL)},
		{name: "SIGTERM of the hands", only: "direct", strike: signalTo("hands", syscall.SIGTERM)},
	}) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHeldPlay(t, e.wiring)
			h.session = h.Solo("den", 30)
			h.firing()
			e.strike(h)
			h.wantLetGo()
		})
	}
}

func TestTheReportOfACrashedSessionIsTrue(t *testing.T) {
	t.Parallel()
	h := newHeldPlay(t, holdWiring{})
	h.session = h.Solo("den", 30)
	h.firing()
	claim := regexp.MustCompile(`fired at least (\d\d+) times`)
	need.Eventually(t, "the firings are on the record", func() bool { return claim.MatchString(h.Get("/sessions/1").Body) })
	h.Kill()
	h.wantLetGo()
	h.Serve()
	var presses int
	for _, e := range h.console.Events() {
		if e.Pad.Buttons&pad.Cross != 0 {
			presses++
		}
	}
	report := h.Get("/sessions/1").Body
	fired, _ := strconv.Atoi(claim.FindStringSubmatch(report)[1])
	if fired > presses || !regexp.MustCompile(`after at least [1-9]`).MatchString(report) {
		t.Errorf("the console got %d presses, and the report says: %s", presses, report)
	}
	wantPhrases(t, h.Get("/").Body, " or later</h2>")
}

func TestBlindMeansLetGo(t *testing.T) {
	t.Parallel()
	h := newHeldPlay(t, holdWiring{})
	h.session = h.Solo("den", 30)
	for name, blind := range map[string]func(on bool){
		"lost video": func(on bool) {
			h.console.IgnoreKeyFrameRequests(on)
			if on {
				h.console.LoseFrames(2)
			}
		},
		"a blocked scene": h.console.SetBlocked,
	} {
		h.firing()
		blind(true)
		waited := rig.Data[info.Waited](t, h.Do("wait", ""))
		h.awaitNeutral()
		if waited.Woke != "played" || waited.Played.Ending != "blind" || !neutralEvent(h.received()[len(h.received())-1]) {
			t.Errorf("after %s: %+v, %+v", name, waited, waited.Played)
		}
		blind(false)
		need.Eventually(t, "she can see again", func() bool {
			return h.play(`"steps": [{"ms": 500, "until": {"color": "#ff00ff", "below": 0.5}}]`).Ending == "done"
		})
	}
}
