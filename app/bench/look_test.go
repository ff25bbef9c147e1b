//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

// lampView shows only the inside of the lamp.
const lampView = `"crop":[0.1,0.1,0.0125,0.02]`

// lampScene has a lamp that is lit while cross is held. With moving, a band across the foot of the picture scrolls by itself.
func lampScene(moving bool) func(*image.YCbCr, pad.State) {
	scrolled := 0
	return func(img *image.YCbCr, state pad.State) {
		level := byte(40)
		if state == cross {
			level = 220
		}
		for y := 48; y < 144; y++ {
			copy(img.Y[y*img.YStride+96:], bytes.Repeat([]byte{level}, 96))
		}
		if moving {
			scrolled += 6
		}
		band := make([]byte, img.Rect.Dx())
		for x := range band {
			band[x] = byte(120 + 80*math.Sin(float64(x+scrolled)/20))
		}
		for y := 576; y < 704; y++ {
			copy(img.Y[y*img.YStride:], band)
		}
	}
}

func lampLit(t *testing.T, a engine.Answer) bool {
	picture, err := jpeg.Decode(bytes.NewReader(a.Image.Bytes))
	must(t, err)
	return color.GrayModel.Convert(picture.At(0, 0)).(color.Gray).Y > 128
}

func TestChangedFrame(t *testing.T) {
	t.Run("still", func(t *testing.T) { changedFrame(t, "still scene", lampScene(false)) })
	t.Run("moving", func(t *testing.T) { changedFrame(t, "moving scene", lampScene(true)) })
}

func changedFrame(t *testing.T, name string, scene func(*image.YCbCr, pad.State)) {
	q := q720p30
	c := startConsole(t, standin.Config{Scene: scene, Lag: -1}) // a console's lag would flatter the ratio
	h := startHouse(t, c, q, rig.Options{})
	ffmpeg, looks := c.startBare(q, tell, q.frame()/2), dial(t, h.Door)
	h.open()
	time.Sleep(time.Second) // Oriel learns what moves by itself

	count := (*inputs + 1) / 2 // the other scene has the rest
	var oriel, baseline, wrong, inbound, outbound, decoding, share samples
	var frames []time.Time
	for n := range count {
		args, state := h.toggle(n, `"until":"changed","timeout_ms":200,`+lampView)
		sent, err := h.door.ask("play", args)
		must(t, err)
		arrived := c.reached(state)
		frame := c.drawnWith(state, arrived)
		for shown := false; !shown; {
			a, _, answered := looks.call(t, "look", "{"+lampView+"}")
			if shown = lampLit(t, a) == (state == cross); shown {
				oriel.add(answered.Sub(sent))
				inbound.add(arrived.Sub(sent))
				outbound.add(answered.Sub(frame.Sent))
			} else if time.Since(sent) > patience {
				t.Fatal("no look showed the input")
			}
		}
		baseline.add(frame.Sent.Sub(arrived))
		frames = append(frames, frame.Sent)

		a, _ := h.door.answer(t)
		if reported := rig.Data[info.Played](t, a).LatencyMS; reported != nil {
			wrong = append(wrong, math.Abs(*reported-baseline[n]))
		}
		pause(time.Until(sent.Add(75*time.Millisecond)), q)
	}
	took := c.decodeTimes(ffmpeg)
	for n, frame := range frames {
		baseline[n], decoding = baseline[n]+took[frame], append(decoding, took[frame])
		share = append(share, oriel[n]-baseline[n])
	}
	t.Logf("call to packet: %v\nframe sent to look answered: %v\nbare decoding: %v", inbound, outbound, decoding)
	t.Logf("Oriel: %v\nstand-in and bare ffmpeg: %v", oriel, baseline)
	report(t, row{"input to first changed frame, " + name + ", median", "ms", oriel.median(), baseline.median(), byRatio, 1.15})
	report(t, row{Measure: "Oriel's own share of that, " + name, Unit: "ms", Oriel: share.median()})
	report(t, row{Measure: "inputs left unmeasured, " + name, Unit: "%", Oriel: 100 * float64(count-len(wrong)) / float64(count)})
	if len(wrong) == 0 {
		t.Fatal("no input had its latency reported")
	}
	report(t, row{"reported latency's worst error, " + name, "ms", wrong.quantile(1), 0, byValue, millis(q.frame())})
}

func TestLookAge(t *testing.T) {
	q := q720p60
	c := startConsole(t, busy(t, q))
	h := startHouse(t, c, q, rig.Options{})
	ffmpeg := c.startBare(q, tell, q.frame()/2)
	h.open()
	time.Sleep(time.Second) // both decoders catch up
	for _, size := range []struct {
		width int
		limit float64
	}{{640, 1.6}, {1280, 2.3}} {
		var ages, decoding samples
		var frames []time.Time
		for range *inputs {
			pause(0, q)
			a, _, answered := h.door.call(t, "look", fmt.Sprintf(`{"width":%d}`, size.width))
			// The reported age only says which frame it was. The age that counts runs from the console to the caller.
			reported := time.Duration(rig.Data[info.Looked](t, a).AgeMS * float64(time.Millisecond))
			frame := c.lastSent(answered.Add(time.Millisecond - reported))
			ages.add(answered.Sub(frame))
			frames = append(frames, frame)
		}
		took := c.decodeTimes(ffmpeg)
		for _, frame := range frames {
			decoding = append(decoding, took[frame])
		}
		t.Logf("ages: %v\nbare decoding: %v", ages, decoding)
		report(t, row{fmt.Sprintf("a look's age, %d wide, median", size.width), "ms", ages.median(), millis(q.frame()/2) + decoding.median(), byRatio, size.limit})
	}
}

func TestEyeLook(t *testing.T) {
	q, file := q720p30, filepath.Join(t.TempDir(), "footage.mp4")
	must(t, os.WriteFile(file, inMP4(t, busyFootage(t, q), q), 0o600))
	h := startHouse(t, startConsole(t, busy(t, q)), q, rig.Options{TOML: fmt.Sprintf("[[eye]]\nname = \"card\"\ninput = %q\n", file)})
	h.open()
	h.Press("/eyes/open", "eye", "card", "minutes", "60")
	need.Eventually(t, "the eye has a picture", func() bool { return h.Call(rig.Call{Action: "look", Args: `{"eye":"card"}`}).OK })
	var eye, console samples
	for range *inputs {
		// Two looks at one source are over a frame apart, so none is answered from the cache.
		pause(q.frame()/2, q720p60)
		_, sent, answered := h.door.call(t, "look", `{"eye":"card"}`)
		eye.add(answered.Sub(sent))
		time.Sleep(q.frame() / 2)
		_, sent, answered = h.door.call(t, "look", `{}`)
		console.add(answered.Sub(sent))
	}
	t.Logf("eye: %v\nconsole: %v", eye, console)
	report(t, row{"a look through a 720p eye, median", "ms", eye.median(), console.median(), byRatio, 2})
}
