package e2e

import (
	"image"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine/info"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

// An arena has two red enemies, a full green bar, a prompt and a knight. Once triangle
// has been pressed, the prompt shows ○ for ✕, and the knight has turned and flashes red.
type arena struct {
	hit      atomic.Bool
	steered  atomic.Int32 // the right stick's x, when it was last pushed
	drawn    bool
	drawnHit bool
}

func (a *arena) press(_ time.Time, state pad.State) {
	if state.Buttons&pad.Triangle != 0 {
		a.hit.Store(true)
	}
	if state.Right.X != 0 {
		a.steered.Store(int32(state.Right.X))
	}
}

func (a *arena) draw(img *image.YCbCr, _ pad.State) {
	hit := a.hit.Load()
	if a.drawn && a.drawnHit == hit {
		return
	}
	a.drawn, a.drawnHit = true, hit
	scale := 640 / float64(img.Rect.Dx())
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			c, i := arenaAt(float64(x)*scale, float64(y)*scale, hit), img.COffset(x, y)
			img.Y[img.YOffset(x, y)], img.Cb[i], img.Cr[i] = byte(c[0]), byte(c[1]), byte(c[2])
		}
	}
}

func arenaAt(x, y float64, hit bool) [3]float64 {
	in := func(left, top, w, h float64) bool { return x >= left && x < left+w && y >= top && y < top+h }
	white, dark, red, green := [3]float64{230, 128, 128}, [3]float64{30, 128, 128}, [3]float64{76, 110, 205}, [3]float64{135, 90, 70}
	flash := func(c [3]float64) [3]float64 {
		if hit {
			return [3]float64{0.7*c[0] + 19, 0.7*c[1] + 31, 0.7*c[2] + 72}
		}
		return c
	}
	if hit && in(200, 240, 80, 80) {
		x = 480 - x
	}
	across, down := math.Abs(x-320), math.Abs(y-60)
	switch r := math.Hypot(across, down); {
	case !hit && r < 10 && math.Abs(across-down) < 1.6, hit && math.Abs(r-8) < 1.1:
		return white
	case r < 16:
		return dark
	case in(106, 160, 32, 40), in(504, 160, 30, 40):
		return red
	case in(32, 330, 128, 14):
		return green
	case in(248, 272, 15, 11), in(238, 258, 10, 12):
		return flash(white)
	case in(230, 270, 18, 20):
		return flash([3]float64{90, 190, 100})
	case in(230, 290, 6, 10), in(242, 290, 6, 10):
		return flash(dark)
	}
	return [3]float64{110, 140, 120}
}

func TestCuesMeanWhatTheySayOnAStream(t *testing.T) {
	t.Parallel()
	game := new(arena)
	h := newHeldPlay(t, holdWiring{console: standin.Config{Scene: game.draw, Taps: standin.Taps{Controller: game.press}}})
	h.session = h.Solo("den", 30)
	const bar = `"box": [0.06, 0.925, 0.18, 0.025], "color": "#20a840"`
	look := func(cues string) []info.TriedCue {
		return rig.Data[info.Looked](t, h.Do("look", `{"cues": [%s]}`, cues)).Cues
	}
	need.Eventually(t, "the arena shows", func() bool {
		a := h.Call(rig.Call{Action: "look", Args: `{"cues": [{` + bar + `, "above": 0.9}]}`})
		return a.OK && len(rig.Data[info.Looked](t, a).Cues) == 1 && rig.Data[info.Looked](t, a).Cues[0].True
	})
	h.Do("set_playbook", `{"cues": {"cross": {"like": {"picture": %[1]q, "crop": [0.468, 0.11, 0.064, 0.114]}},
		"tight": {"like": {"picture": %[1]q, "crop": [0.475, 0.122, 0.05, 0.089]}},
		"knight": {"like": {"picture": %[1]q, "crop": [0.35, 0.7, 0.07, 0.15]}}}}`, h.Do("look", `{}`).Image.ID)
	if got := look(`"cross", "tight", "knight"`); !got[0].True || !got[1].True || !got[2].True || got[2].Mirrored {
		t.Errorf("as they were cut: %+v", got)
	}

	played := h.play(`"steps": [{"ms": 20000, "steer": {"toward": {"box": [0, 0.4, 1, 0.2], "color": "#d02020"}, "stick": "right", "axes": "x"},
		"until": {"still_ms": 300}}, {"tap": "triangle"}], "abort_if": {` + bar + `, "below": 0}`)
	if stick := float64(game.steered.Load()) / math.MaxInt16; played.Ending != "done" || math.Abs(stick-2*(0.19-0.5)) > 0.02 {
		t.Errorf("it ended as %s, and steered by %v", played.Ending, stick)
	}

	var got []info.TriedCue
	need.Eventually(t, "the knight is seen to have turned", func() bool {
		got = look(`"cross", "tight", "knight", {"name": "knight", "facing": "same"}`)
		return len(got) == 4 && got[2].True && got[2].Mirrored
	})
	if got[0].True || got[1].True || got[3].Mirrored {
		t.Errorf("after the hit: %+v", got)
	}
}
