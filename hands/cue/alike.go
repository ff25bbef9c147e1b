package cue

import "hash/maphash"

// A patchKey is the same for patches that are, however often they are written.
type patchKey struct {
	crop    Box
	picture string
	pixels  uint64
}

var pixelSeed = maphash.MakeSeed()

func (p Patch) key() patchKey { return patchKey{p.Crop, p.Picture, maphash.Bytes(pixelSeed, p.PNG)} }

// A searchKey is the same for cues that look for the same patches in the same box. A Reader searches once for all of them.
type searchKey struct {
	box     Box
	facing  string
	patches [MaxLike]patchKey
}

func (c Cue) searchKey() searchKey {
	key := searchKey{box: c.Area(), facing: Fold(c.Facing)}
	for i, patch := range c.Like {
		key.patches[i] = patch.key()
	}
	return key
}
