package cue

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"
	"time"
)

func TestColourChangeAndStillnessThroughH264(t *testing.T) {
	t.Parallel()
	const hit = 18
	for _, height := range []int{360, 720} {
		// The top scrolls, and keeps the coder busy. Below, the figure and the bar fall at the hit.
		screen := func(health string, bar float64) *image.YCbCr {
			return render(height, scenery(0), block(20, 300, 200, 40, navy), block(100, 310, bar, 16, red), lettering(30, 310, health, white))
		}
		well, hurt := screen("HP 98", 100), screen("HP 93", 50)
		var frames []*image.YCbCr
		for i := range 24 {
			from, to := well, blank(height)
			if i >= hit {
				from = hurt
			}
			for p, planes := range [][2][]byte{{to.Y, from.Y}, {to.Cb, from.Cb}, {to.Cr, from.Cr}} {
				copy(planes[0], planes[1])
				copy(planes[0][:len(planes[0])/2], planes[1][i*10>>min(p, 1):])
			}
			frames = append(frames, to)
		}
		r := arm(t, Cue{Box: new(boxAt(100, 310, 100, 16)), Ask: Color{Color: "#d02020"}, Below: new(0.6)}, Cue{Box: new(boxAt(26, 306, 60, 24)), Ask: Changed},
			Cue{Box: new(boxAt(0, 210, 640, 150)), Ask: Still{MS: 400}}, Cue{Ask: Still{MS: 80}}, Cue{Box: new(boxAt(230, 210, 400, 150)), Ask: Changed, Above: new(0.0)})
		for i, frame := range throughH264(t, frames) {
			got := r.see(frame)
			share, centre := 1.0, 150.0
			if i >= hit {
				share, centre = 0.5, 125
			}
			if math.Abs(got[0].Value-share) > 0.06 || !near(got[0].At, centre, 318, 2) {
				t.Errorf("%dp, frame %d: the bar is %v at %v", height, i, got[0].Value, got[0].At)
			}
			for c, want := range []bool{i >= hit, i >= hit, i >= 10 && i < hit, false, false} {
				if got[c].True != want {
					t.Errorf("%dp, frame %d: cue %d is %v, at %v", height, i, c, got[c].True, got[c].Value)
				}
			}
		}
	}
}

func TestASlowDriftIsNotStillness(t *testing.T) {
	r := arm(t, parse(t, `{"still_ms":400}`))
	for i := range 40 {
		if r.see(render(36, plain(shade{40 + 2*float64(i), 128, 128})))[0].True {
			t.Fatalf("still at frame %d", i)
		}
	}
}

func TestToleranceLetsAnIdleAnimationGoOn(t *testing.T) {
	r := arm(t, parse(t, `{"still_ms":100}`), parse(t, `{"still_ms":100,"tolerance":0.02}`))
	var got []Reading
	for i := range 6 {
		got = r.see(render(180, plain(navy), block(300, 100+float64(i%2)*20, 20, 20, white)))
	}
	if got[0].True || !got[1].True {
		t.Errorf("%+v", got)
	}
}

func TestTurnsAndClocks(t *testing.T) {
	dark, lit := render(36, plain(navy)), render(36, plain(red))
	r := arm(t, parse(t, `{"changed":true}`), parse(t, `{"color":"#d02020","for_ms":80}`), parse(t, `{"still_ms":80}`))
	expect := func(what string, got []Reading, want ...bool) {
		t.Helper()
		if truths := []bool{got[0].True, got[1].True, got[2].True}; !slices.Equal(truths, want) {
			t.Errorf("%s: %v, want %v", what, truths, want)
		}
	}
	again := func(d time.Duration) []Reading {
		r.now = r.now.Add(d)
		return r.Read(Moment{Frame: lit, Repeat: true, Time: r.now}).Cues
	}
	expect("at first", r.see(dark), false, false, false)
	expect("lit", r.see(lit), true, false, false)
	expect("no frame for 79 ms", again(79*time.Millisecond), true, false, false)
	expect("no frame for 80 ms", again(time.Millisecond), true, true, true)
	r.Interrupt()
	expect("after damage", again(time.Second), true, false, false)
	r.Arm(Arming{2, 1, 0})
	expect("a new turn, the same, and off", again(time.Second), false, true, false)
	expect("dark again", r.see(dark), true, false, false)
}

func TestCombinationsAndThresholds(t *testing.T) {
	frame := render(360, plain(navy), block(0, 0, 160, 360, red))
	type reading struct {
		Value float64
		True  bool
		At    *[2]float64
	}
	for text, want := range map[string]reading{
		`{"color":"#d02020"}`:                              {0.25, true, &[2]float64{0.125, 0.5}},
		`{"color":"#d02020","above":0.25}`:                 {0.25, false, &[2]float64{0.125, 0.5}},
		`{"color":"#d02020","above":0.2,"below":0.3}`:      {0.25, true, &[2]float64{0.125, 0.5}},
		`{"color":"#ff4040"}`:                              {},
		`{"color":"#ff4040","tolerance":0.2}`:              {0.25, true, &[2]float64{0.125, 0.5}},
		`{"color":"lime","below":0}`:                       {0, true, nil},
		`{"color":"lime","above":0}`:                       {},
		`{"rumble":true}`:                                  {0.4, true, nil},
		`{"not":{"rumble":true}}`:                          {0.6, false, nil},
		`{"any":[{"color":"lime"},{"color":"#d02020"}]}`:   {0.25, true, &[2]float64{0.125, 0.5}},
		`{"all":[{"rumble":true},{"color":"#d02020"}]}`:    {0.25, true, &[2]float64{0.125, 0.5}},
		`{"all":[{"rumble":true},{"color":"lime"}]}`:       {},
		`{"any":[{"rumble":true}],"for_ms":1}`:             {0.4, false, nil},
		`{"box":[0,0,0.25,1],"color":"#d02020","above":1}`: {1, true, &[2]float64{0.125, 0.5}},
	} {
		got := arm(t, parse(t, text)).Read(Moment{Frame: frame, Time: time.Unix(1, 0), Rumble: 0.4}).Cues[0]
		if got.Value != want.Value || got.True != want.True || (got.At == nil) != (want.At == nil) || got.At != nil && !near(got.At, want.At[0]*640, want.At[1]*360, 0.1) {
			t.Errorf("%s: %+v at %v, want %+v", text, got, got.At, want)
		}
	}
}

func TestByDefaultAColourIsTrueForABlobButNotForSpecks(t *testing.T) {
	r := arm(t, Cue{Ask: Color{Color: "#d02020"}})
	if r.see(render(360, plain(navy), block(50, 50, 8, 8, red)))[0].True || !r.see(render(360, plain(navy), block(50, 50, 12, 12, red)))[0].True {
		t.Error("the default does not lie between 8 and 12 pixels a side")
	}
}

func TestMainColoursWorkAsCues(t *testing.T) {
	frame := render(360, plain(navy), block(0, 0, 160, 360, red), block(300, 100, 64, 36, moss))
	swatches := MainColors(frame, Whole)
	if len(swatches) != 3 {
		t.Fatalf("%v", swatches)
	}
	for i, share := range []float64{0.74, 0.25, 0.01} {
		if got := arm(t, Cue{Ask: Color{Color: swatches[i].Color}}).see(frame)[0].Value; got != share || swatches[i].Share != share {
			t.Errorf("%v reads %v, want %v", swatches[i], got, share)
		}
	}
}

func TestADialogueIsCollectedAPageAtATime(t *testing.T) {
	t.Parallel()
	// Each page is typed out, with a pause at its comma, and then waits under a blinking prompt.
	pages := []string{"Halt, who goes there?", "Oh, it is you.", "Oh, it is you. Come in."}
	var frames []*image.YCbCr
	var shown []string
	for _, page := range pages {
		for i := range 28 {
			typed := page[:min(max(min(2*i, 5), 2*i-10), len(page))]
			layers := []paint{plain(navy), lettering(40, 280, typed, white)}
			if typed == page && i/4%2 == 0 {
				layers = append(layers, block(590, 325, 8, 8, white))
			}
			frames, shown = append(frames, render(360, layers...)), append(shown, typed)
		}
	}
	collector := NewCollector(boxAt(20, 260, 600, 80))
	at := func(frame int) time.Time { return time.Unix(1, 0).Add(time.Duration(frame) * 40 * time.Millisecond) }
	var views []string
	for i, frame := range throughH264(t, frames) {
		switch collector.See(Moment{Frame: frame, Time: at(i)}, at(i/28*28)) {
		case Add:
			views = append(views, shown[i])
		case Replace:
			views[len(views)-1] = shown[i]
		}
	}
	if !slices.Equal(views, pages) {
		t.Errorf("%q", views)
	}
}

func TestACombinationSaysWhichPartsFired(t *testing.T) {
	frame := render(36, plain(navy), block(0, 0, 160, 360, red))
	const there, gone = `{"color":"#d02020"}`, `{"color":"lime"}`
	for text, want := range map[string]string{
		there: "0.25 []",
		`{"name":"danger","any":[` + gone + `,{"name":"enemy","color":"#d02020"}]}`: "0.25 [{color lime 0 false false false} {enemy 0.25 true true false}]",
		`{"any":[{"color":"#101840","below":0.5},` + there + `]}`:                   "0.25 [{color #101840 0.75 false false false} {color #d02020 0.25 true true false}]",
		`{"all":[` + there + `,` + gone + `]}`:                                      "0 [{color #d02020 0.25 true false false} {color lime 0 false false false}]",
		`{"any":[{"not":` + gone + `},{"all":[` + there + `,` + gone + `]}]}`:       "1 [{color lime 0 false true false} {color #d02020 0.25 true false false} {color lime 0 false false false}]",
	} {
		got := arm(t, parse(t, text)).see(frame)[0]
		if said := fmt.Sprint(got.Value, " ", got.Parts); said != want {
			t.Errorf("%s: %s", text, said)
		}
	}
}
