package cue

import (
	"image"
	"testing"
)

// chase shows the imp over every kind of scenery in its odd frames, and in all of them a red one, a green square and some text.
func chase(t *testing.T, height, n int) (frames []*image.YCbCr, places [][2]float64) {
	for i := range n {
		x, y := 90+float64(i*211%460)+float64(i)*0.37, 120+float64(i*53%120)
		layers := []paint{scenery(float64(i) * 6.3), imp(300, 50, red, i), block(400, 290, 28, 28, moss), lettering(40, 300, "SCORE 004200", white)}
		if i%2 == 1 {
			layers = append(layers, imp(x, y, moss, i/2))
		}
		frames, places = append(frames, render(height, layers...)), append(places, [2]float64{x, y})
	}
	return throughH264(t, frames), places
}

func TestAPatchIsFoundOverAnySceneryAtAnyQuality(t *testing.T) {
	t.Parallel()
	var cues []Cue
	for _, height := range []int{360, 720} {
		source := throughH264(t, []*image.YCbCr{render(height, scenery(0), imp(60, 100, moss, 0), imp(265, 100, moss, 0))})[0]
		// Tight on sky; loose on sky; and off centre, across the border of cave and sand.
		cues = append(cues, like(t, source, boxAt(45, 85, 30, 32)), like(t, source, boxAt(32, 72, 56, 56)), like(t, source, boxAt(245, 80, 40, 42)))
	}
	for height, n := range map[int]int{360: 12, 540: 4, 1080: 2} {
		r := arm(t, cues...)
		frames, places := chase(t, height, n)
		present, absent := 1.0, 0.0
		for i, frame := range frames {
			for c, got := range r.see(frame) {
				if i%2 == 0 {
					absent = max(absent, got.Value)
					continue
				}
				present = min(present, got.Value)
				if !got.True || !near(got.At, places[i][0], places[i][1], 4) {
					t.Errorf("%dp, frame %d, patch %d: %v at %v, want it at %v", height, i, c, got.Value, got.At, places[i])
				}
			}
		}
		if absent > likeAbove || present-absent < 0.1 {
			t.Errorf("%dp: at least %v when there, and as much as %v with only its lookalikes", height, present, absent)
		}
	}
}

func TestAPlainFigureIsNotFoundInAPlainOfItsColour(t *testing.T) {
	r := arm(t, like(t, render(360, plain(navy), block(100, 100, 24, 24, red)), boxAt(94, 94, 36, 36)))
	if got := r.see(render(360, plain(moss), block(0, 200, 640, 160, red), block(401, 57, 24, 24, red)))[0]; !got.True || !near(got.At, 413, 69, 3) {
		t.Errorf("the square: %v at %v", got.Value, got.At)
	}
	if got := r.see(render(360, plain(moss), block(0, 200, 640, 160, red)))[0]; got.Value > 0.6 {
		t.Errorf("a red floor: %v", got.Value)
	}
}

func TestWordsAreToldApart(t *testing.T) {
	t.Parallel()
	menu := func(words ...string) *image.YCbCr {
		layers := []paint{plain(navy)}
		for i, word := range words {
			layers = append(layers, lettering(201+float64(len(words)), 40+float64(i)*31, word, white))
		}
		return render(720, layers...)
	}
	frames := throughH264(t, []*image.YCbCr{
		menu("GAME OVER", "X"), menu("NEW GAME", "OPTIONS", "LOAD GAME", "GAME MODE", "CREDITS", "GAME OVER", "O", "X"),
		menu("NEW GAME", "OPTIONS", "LOAD GAME", "CONTINUE", "CREDITS", "O"),
	})
	button := like(t, frames[0], boxAt(200, 70, 14, 18))
	button.Box = new(boxAt(190, 190, 40, 100))
	r := arm(t, like(t, frames[0], boxAt(199, 38, 80, 20)), button)
	if got := r.see(frames[1]); !got[0].True || !near(got[0].At, 245, 203, 3) || !got[1].True || !near(got[1].At, 213, 265, 3) {
		t.Errorf("among others: %v at %v, and %v at %v", got[0].Value, got[0].At, got[1].Value, got[1].At)
	}
	if got := r.see(frames[2]); got[0].True || got[1].True {
		t.Errorf("others alone: %v and %v", got[0].Value, got[1].Value)
	}
}

func TestAListFindsAnyOfItsPatchesWithinTheBox(t *testing.T) {
	c := like(t, render(360, plain(white), imp(100, 100, moss, 0), imp(200, 100, red, 0)), boxAt(82, 82, 36, 36), boxAt(182, 82, 36, 36))
	c.Box = &Box{0.5, 0, 0.5, 1}
	r := arm(t, c)
	if got := r.see(render(360, scenery(0), imp(100, 200, moss, 0)))[0]; got.True {
		t.Errorf("outside the box: %v", got.Value)
	}
	got := r.see(render(360, scenery(0), imp(500, 200, red, 0)))[0]
	if match := r.Marks()[0].Match; !got.True || match == nil || !near(&[2]float64{match[0], match[1]}, 482, 182, 3) {
		t.Errorf("the second patch: %v, marked %v", got.Value, match)
	}
	if got := r.see(render(360, scenery(0), imp(400, 100, red, 0), imp(503, 200, red, 0)))[0]; !near(got.At, 503, 200, 3) {
		t.Errorf("it left for a twin, at %v", got.At)
	}
}

func FuzzAPatchMatchesWhereItWasCut(f *testing.F) {
	frames := []*image.YCbCr{render(90, scenery(0), imp(320, 180, moss, 0)), render(360, scenery(0), imp(320, 180, moss, 0))}
	for _, b := range []Box{Whole, {0, 0, 0.01, 0.01}, {0.99, 0.99, 0.02, 0.02}, {0, 0.5, 1, 0.01}, {0.5, 0, 0.009, 1}, {0.47, 0.45, 0.06, 0.1}} {
		f.Add(b[0], b[1], b[2], b[3])
	}
	f.Fuzz(func(t *testing.T, x, y, w, h float64) {
		crop := Box{x, y, w, h}
		if crop.Check("crop") != nil {
			return
		}
		patch, err := Cut(frames[1], Whole, crop)
		if err != nil {
			return
		}
		r := arm(t, Cue{Ask: Like{Patches: []Patch{patch}}, Box: &crop}, Cue{Ask: Like{Patches: []Patch{patch}}, Box: &Box{0.999, 0.999, 0.001, 0.001}})
		r.see(frames[0])
		if got := r.see(frames[1])[0]; !got.True {
			t.Errorf("%v", got.Value)
		}
	})
}

// BenchmarkEightCues reads them at 720p, two of them patches that are searched for over a quarter of the screen each.
func BenchmarkEightCues(b *testing.B) {
	frames := []*image.YCbCr{render(720, scenery(0), imp(400, 200, moss, 0), imp(100, 100, red, 0)), render(720, scenery(9), imp(390, 200, moss, 1))}
	cues := []Cue{like(b, frames[0], boxAt(384, 184, 32, 34)), like(b, frames[0], boxAt(84, 84, 32, 34))}
	cues[0].Box, cues[1].Box = &Box{0.5, 0.3, 0.5, 0.5}, &Box{0, 0.1, 0.5, 0.5}
	for _, text := range []string{
		`{"color":"#d02020"}`, `{"box":[0.5,0.3,0.3,0.4],"color":"#8a5a2b"}`, `{"box":[0.1,0.85,0.2,0.1],"changed":true}`,
		`{"changed":true}`, `{"box":[0,0.2,1,0.6],"still_ms":300}`, `{"rumble":true}`,
	} {
		cues = append(cues, parse(b, text))
	}
	r := arm(b, cues...)
	for i := 0; b.Loop(); i++ {
		r.see(frames[i%2])
	}
}

// BenchmarkAPatch searches the whole screen at 720p for a thing that is not there, and follows one that is.
func BenchmarkAPatch(b *testing.B) {
	source := render(720, scenery(0), imp(400, 200, moss, 0), block(100, 100, 90, 24, navy), lettering(125, 104, "Retry", white))
	creature, label := like(b, source, boxAt(380, 180, 40, 42)), like(b, source, boxAt(95, 95, 100, 34))
	absent := render(720, scenery(40), imp(300, 50, red, 0), block(200, 200, 90, 24, navy), lettering(225, 204, "Leave", white))
	for name, c := range map[string]Cue{"creature": creature, "label": label} {
		for state, frame := range map[string]*image.YCbCr{"absent": absent, "present": source} {
			b.Run(name+" "+state, func(b *testing.B) {
				r := arm(b, c)
				for b.Loop() {
					r.see(frame)
				}
			})
		}
		b.Run(name+" first frame", func(b *testing.B) {
			for b.Loop() {
				arm(b, c).see(absent)
			}
		})
	}
}
