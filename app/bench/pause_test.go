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
	t.Run("pixels", func(t *testing.T) { pausedTurns(t, "no cue", "") })
	t.Run("cue", func(t *testing.T) {
		pausedTurns(t, "with a cue", `"cues":{"paused":{"box":[0.3,0.3,0.4,0.4],"color":"#ffffff","above":0.9}}`)
	})
}

func pausedTurns(t *testing.T, name, playbook string) {
	const step = 400 * time.Millisecond
	q := q720p30
	c := startConsole(t, standin.Config{Scene: pausingScene(), Lag: 130 * time.Millisecond})
	h := startHouse(t, c, q, rig.Options{})
	ffmpeg := c.startBare(q, tell, q.frame()/2)
	h.open()
	if playbook != "" {
		h.door.call(t, "set_playbook", "{"+playbook+"}")
	}
	turn := fmt.Sprintf(`{"session":%q,"steps":[{"ms":%d,"buttons":["cross"]}],"end":"pause","look":true}`, h.session, step.Milliseconds())
	h.door.call(t, "play", turn)

	var toPause, toStep, decoding samples
	var firstLive []time.Time
	for range max(*inputs/10, 10) {
		pause(300*time.Millisecond, q)
		a, sent, _ := h.door.call(t, "play", turn)
		var presses []edge
		c.note(func() {
			presses = slices.DeleteFunc(slices.Clone(c.edges), func(e edge) bool { return e.at.Before(sent) || e.state == pad.State{} })
		})
		if len(presses) != 3 || presses[0].state != optionsHeld || presses[1].state != cross || presses[2].state != optionsHeld {
			t.Fatalf("a turn pressed %v: %s", presses, a.Summary)
		}
		var live time.Time
		c.note(func() {
			live = c.frames[slices.IndexFunc(c.frames, func(f standin.SentFrame) bool { return f.Drawn.After(sent) && f.Pad == optionsHeld })].Sent
		})
		firstLive = append(firstLive, live)
		toStep.add(presses[1].at.Sub(live))
		toPause.add(presses[2].at.Sub(presses[1].at.Add(step)))
	}
	took := c.decodeTimes(ffmpeg)
	for _, frame := range firstLive {
		decoding = append(decoding, took[frame])
	}
	t.Logf("to the pause: %v\nto the first step: %v\nbare decoding: %v", toPause, toStep, decoding)
	report(t, row{"a program's end to its pause press, " + name + ", median", "ms", toPause.median(), 0, byValue, 2})
	report(t, row{"first live frame to the first step, " + name + ", median", "ms", toStep.median(), decoding.median(), byExcess, millis(q.frame())})
}
