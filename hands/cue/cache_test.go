package cue

import (
	"runtime"
	"testing"
)

func TestACacheKeepsWithinItsLimit(t *testing.T) {
	c, built := cache[int, int]{limit: 100}, 0
	get := func(key int) int { return c.get(key, func() (int, int) { built++; return 30, -key }) }
	if get(1) != -1 || get(2) != -2 || get(1) != -1 || built != 2 {
		t.Errorf("two values were built %d times", built)
	}
	for key := range 50 {
		if get(key) != -key || len(c.entries) > 3 || c.size != 30*len(c.entries) {
			t.Fatalf("it holds %d entries, of size %d", len(c.entries), c.size)
		}
	}
}

func TestAPatchIsPreparedOnceAndCountedAtItsSize(t *testing.T) {
	frame := render(720, scenery(0), block(300, 100, 120, 40, navy), lettering(310, 112, "PRESS X", white))
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	for _, crop := range []Box{boxAt(296, 96, 128, 48), boxAt(40, 200, 12, 12), boxAt(40, 200, 40, 60), boxAt(20, 20, 500, 300)} {
		c := like(t, frame, crop)
		searchOf := func() *search {
			r := arm(t, c)
			r.see(frame)
			return r.nodes[0].meter.(*finder).searches[0]
		}
		if first, second := searchOf(), searchOf(); first != second {
			t.Errorf("%v was prepared again for the next reader", crop)
		}
		before, patch := heap(), *Patches(c)[0]
		made := newSearch(newSprite(patch), searchOf().nature, patch.Crop, frame.Rect.Size(), frame.Rect.Size())
		if took := heap() - before; took > made.bytes() {
			t.Errorf("%v takes %d bytes, and counts as %d", crop, took, made.bytes())
		}
	}
}
