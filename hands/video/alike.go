package video

// Alike reports whether a box of two frames differs only by coding noise. A digit or a cursor is more than that,
// and so is a dim shape in a dark scene.
//
//go:norace
func Alike(a, b Frame, box [4]float64) bool {
	const cells, noise, noiseInTheDark = 320 * 180, 12, 4
	a, _ = a.Detail(box, cells)
	b, _ = b.Detail(box, cells)
	if a.Image.Rect != b.Image.Rect {
		return false
	}
	others := planesOf(b.Image)
	for i, p := range planesOf(a.Image) {
		for at, sample := range p.Pix {
			if distance(sample, others[i].Pix[at]) > min(max(distance(sample, black)/4, noiseInTheDark), noise) {
				return false
			}
		}
	}
	return true
}
