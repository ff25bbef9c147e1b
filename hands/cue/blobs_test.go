package cue

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAColourIsAtOneThingAndKeepsToIt(t *testing.T) {
	t.Parallel()
	enemy := func(x, side float64) paint { return block(x-side/2, 180-side/2, side, side, red) }
	for _, height := range []int{360, 720} {
		var frames []*image.YCbCr
		var want []float64
		show := func(at float64, things ...paint) {
			frames, want = append(frames, render(height, append([]paint{plain(navy)}, things...)...)), append(want, at)
		}
		show(50, enemy(50, 4))                                  // a speck
		show(520, enemy(50, 4), enemy(120, 30), enemy(520, 32)) // the largest
		show(500, enemy(120, 60), enemy(500, 32))               // though the other has grown
		show(470, enemy(120, 60), enemy(470, 28))               // and it has leapt
		show(120, enemy(120, 60), enemy(300, 28))               // it has gone
		r := arm(t, Cue{Ask: Color{Color: "#d02020"}})
		for i, frame := range throughH264(t, frames) {
			if got := r.see(frame)[0]; !near(got.At, want[i], 180, 2) {
				t.Errorf("%dp, frame %d: at %v, want %v", height, i, got.At, want[i]/640)
			}
		}
	}
}

func TestAChangeIsAtOneThing(t *testing.T) {
	r := arm(t, Cue{Ask: Changed})
	r.see(render(360, plain(navy)))
	if got := r.see(render(360, plain(navy), block(100, 100, 40, 40, red), block(500, 100, 48, 48, red)))[0]; !near(got.At, 524, 124, 2) {
		t.Errorf("at %v", got.At)
	}
}

func TestBlobsAreThoseThatAFloodFinds(t *testing.T) {
	const side = 24
	random := rand.New(rand.NewPCG(1, 2))
	var m mask
	for round := range 200 {
		on := map[image.Point]bool{}
		m.reset(image.Point{}, image.Pt(1, 1))
		for y := range side {
			for x := 0; x < side; x++ {
				from := x
				for ; x < side && random.IntN(100) < round/3; x++ {
					on[image.Pt(x, y)] = true
				}
				if x > from {
					m.add(y, from, x)
				}
			}
		}
		var got, want []int
		for _, b := range m.blobs() {
			got = append(got, int(b.pixels))
		}
		var flood func(p image.Point) int
		flood = func(p image.Point) (n int) {
			if !on[p] {
				return 0
			}
			on[p] = false
			for i := range 9 {
				n += flood(p.Add(image.Pt(i%3-1, i/3-1)))
			}
			return 1 + n + flood(p.Add(image.Pt(2, 0))) + flood(p.Sub(image.Pt(2, 0)))
		}
		for i := range side * side {
			if n := flood(image.Pt(i%side, i/side)); n > 0 {
				want = append(want, n)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: %v, want %v", round, got, want)
		}
	}
}
