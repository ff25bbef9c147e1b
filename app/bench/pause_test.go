//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

var optionsHeld = pad.State{Buttons: pad.Options}

// pausingScene scrolls stripes until options is pressed, and then stands still under a white menu.
func pausingScene() func(*image.YCbCr, pad.State) {
	var was pad.State
	paused, scrolled := false, 0
	return func(img *image.YCbCr, state pad.State) {
		if state == optionsHeld && was != optionsHeld {
			paused = !paused
		}
		if was = state; !paused {
			scrolled += 7
		}
		width, height := img.Rect.Dx(), img.Rect.Dy()
		stripes := bytes.Repeat(slices.Concat(bytes.Repeat([]byte{50}, 40), bytes.Repeat([]byte{150}, 40)), width/80+2)
		menu := bytes.Repeat([]byte{235}, width/2)
		for y := range height {
			row := img.Y[y*img.YStride:][:width]
			if copy(row, stripes[(scrolled+y/60*30)%80:]); paused && y >= height/4 && y < height*3/4 {
				copy(row[width/4:], menu)
			}
		}
	}
}

func TestPause(t *testing.T) {
	const cue = `{"cues":{"paused":{"box":[0.3,0.3,0.4,0.4],"color":"#ffffff","above":0.9}}}`
	t.Run("ember", func(t *testing.T) { pausedTurns(t, "Ember", standin.Config{Video: standin.Ember}, "") })
	t.Run("sweep", func(t *testing.T) { pausedTurns(t, "a sweeping camera", standin.Config{Scene: pausingScene()}, "") })
	t.Run("cue", func(t *testing.T) { pausedTurns(t, "the same with a cue", standin.Config{Scene: pausingScene()}, cue) })
}

// pausedTurns holds triangle in each turn, which also starts Ember's road, and starts it again after a death.
func pausedTurns(t *testing.T, name string, config standin.Config, playbook string) {
	const step = 400 * time.Millisecond
	q := q720p30
	config.Lag = 130 * time.Millisecond
	c := startConsole(t, config)
	h := startHouse(t, c, q, rig.Options{})
	ffmpeg := c.startBare(q, tell, q.frame()/2)
	h.open()
	if playbook != "" {
		h.door.call(t, "set_playbook", playbook)
	}
	turn := fmt.Sprintf(`{"session":%q,"steps":[{"ms":%d,"buttons":["triangle"]}],"end":"pause","look":true}`, h.session, step.Milliseconds())
	h.door.call(t, "play", turn)

	var toPause, toStep, decoding samples
	var firstLive []time.Time
	var early float64
	turns := max(*inputs/10, 10)
	for range turns {
		pause(300*time.Millisecond, q)
		a, sent, _ := h.door.call(t, "play", turn)
		var presses []edge
		c.note(func() {
			presses = slices.DeleteFunc(slices.Clone(c.edges), func(e edge) bool { return e.at.Before(sent) || e.state == pad.State{} })
		})
		if len(presses) != 3 || presses[0].state != optionsHeld || presses[2].state != optionsHeld {
			t.Log("left out:", a.Summary) // Ember ignores options during a death
			continue
		}
		var live time.Time
		c.note(func() { // A starved console may draw no frame while the button is down, and resume all the same.
			live = c.frames[slices.IndexFunc(c.frames, func(f standin.SentFrame) bool { return f.Drawn.After(presses[0].at) })].Sent
		})
		firstLive = append(firstLive, live)
		if presses[1].at.Before(live) {
			early++
		}
		toStep.add(presses[1].at.Sub(live).Abs()) // a step that is early misses the frame too
		toPause.add(presses[2].at.Sub(presses[1].at.Add(step)))
	}
	if len(toStep) < turns/2 {
		t.Fatalf("only %d of %d turns were a resume, a step and a pause", len(toStep), turns)
	}
	took := c.decodeTimes(ffmpeg)
	for _, frame := range firstLive {
		decoding = append(decoding, took[frame])
	}
	t.Logf("to the pause: %v\nto the first step: %v\nbare decoding: %v", toPause, toStep, decoding)
	report(t, row{"a program's end to its pause press, " + name + ", median", "ms", toPause.median(), 0, byValue, 2})
	report(t, row{"first live frame to the first step, " + name + ", median", "ms",
		toStep.median(), decoding.median(), byExcess, millis(q.frame())})
	report(t, row{Measure: "steps that began before that frame, " + name, Unit: "%", Oriel: 100 * early / float64(len(toStep))})
}
