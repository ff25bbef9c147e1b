package cue

import (
	"bytes"
	"hash/maphash"
	"image/png"
	"slices"
)

// The limits of one patch.
const (
	MinPatchSide   = 0.008 // This is a share of the frame's width or height.
	maxPatchPixels = 4096
	maxPatchSide   = 256
	maxPatchBytes  = 18 << 10
)

// A Patch is something to look for. As written it is a crop of an earlier
// picture. Once cut it has pixels and no Picture, and Crop is where it lay in
// the frame, which gives its size at any resolution.
type Patch struct {
	Picture string `json:"picture,omitempty" jsonschema:"A recent image id."`
	Crop    Box    `json:"crop" jsonschema:"Around the thing, in fractions of that picture."`
	// PNG is opaque where it shows the figure, and faint where it shows the background.
	PNG []byte `json:"png,omitempty" schema:"-"`
	// From is the picture and crop that a saved patch was written with, by which it is known again.
	From string `json:"from,omitempty" schema:"-"`
}

// Cut reports whether the patch has its pixels.
func (p Patch) Cut() bool { return len(p.PNG) > 0 }

// A patchKey is the same for equal patches, however often they are written.
type patchKey struct {
	crop    Box
	picture string
	pixels  uint64
}

var seed = maphash.MakeSeed()

func (p Patch) key() patchKey { return patchKey{p.Crop, p.Picture, maphash.Bytes(seed, p.PNG)} }

// A searchKey is the same for cues that look for the same patches in the same way and box.
type searchKey struct {
	box     Box
	variant string
	patches uint64
}

func (c Cue) searchKey() searchKey {
	d := c.Describe()
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, patch := range d.Patches {
		maphash.WriteComparable(&hash, patch.key())
	}
	return searchKey{c.Area(), d.variant, hash.Sum64()}
}

// checkedPixels spares decoding a patch again at each use.
var checkedPixels = cache[patchKey, error]{limit: 4096}

// Check says what is wrong with a patch, cut or not.
func (p Patch) Check() error {
	const longestID = 20
	switch err := p.Crop.Check("crop"); {
	case err != nil:
		return err
	case len(p.Picture) > longestID:
		return mistake("picture", "it takes the image.id of a recent answer; to use a saved patch, give its cue's name")
	case p.Cut():
		return checkedPixels.get(p.key(), func() (int, error) { return 1, p.checkPixels() })
	}
	return nil
}

func (p Patch) checkSize() error {
	if min(p.Crop[2], p.Crop[3]) < MinPatchSide {
		return mistake("crop", "a patch is at least %g of the frame each way; for a speck, use color", MinPatchSide)
	}
	return nil
}

func (p Patch) checkPixels() error {
	if err := p.checkSize(); err != nil {
		return err
	}
	size, err := png.DecodeConfig(bytes.NewReader(p.PNG))
	if len(p.PNG) > maxPatchBytes || max(size.Width, size.Height) > maxPatchSide || size.Width*size.Height > maxPatchPixels {
		return mistake("png", "a patch keeps at most %d pixels, %d a side, in %d KB", maxPatchPixels, maxPatchSide, maxPatchBytes>>10)
	}
	if err == nil {
		_, err = png.Decode(bytes.NewReader(p.PNG))
	}
	if err != nil {
		return mistake("png", "it is not a whole PNG")
	}
	return nil
}

// Patches lists every patch within some cues. Changing one changes its cue, and any copy that is not a Clone.
func Patches(cues ...Cue) (all []*Patch) {
	for _, c := range cues {
		for _, leaf := range c.Leaves() {
			own := leaf.Describe().Patches
			for i := range own {
				all = append(all, &own[i])
			}
		}
	}
	return all
}

// Uncut lists the different patches that still lack pixels, and for each the places where it is written.
func Uncut(cues []Cue) (wanted []Patch, places [][]*Patch) {
	index := map[patchKey]int{}
	for _, patch := range slices.DeleteFunc(Patches(cues...), (*Patch).Cut) {
		n, known := index[patch.key()]
		if !known {
			n, index[patch.key()] = len(wanted), len(wanted)
			wanted, places = append(wanted, *patch), append(places, nil)
		}
		places[n] = append(places[n], patch)
	}
	return wanted, places
}
