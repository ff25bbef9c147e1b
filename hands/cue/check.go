package cue

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/colornames"
)

// The limits of one cue.
const (
	MaxDepth = 6       // of any, all and not, and of names within names
	MaxParts = 32      // cues within it, itself included
	MaxLike  = 8       // patches in one like
	MaxMS    = 120_000 // of still_ms and for_ms
	MaxName  = 60      // characters

	MinPatchSide   = 0.008 // of the frame's width or height
	maxPatchPixels = 4096  // that a patch keeps
	maxPatchSide   = 256
	maxPatchBytes  = 18 << 10
)

// The limits of a set: all the cues of one program, look or wait.
const (
	MaxCues    = 32
	MaxLeaves  = 96
	MaxPatches = 24     // different ones
	MaxUses    = 96     // of patches, each of which travels to the hands
	MaxSearch  = 12_000 // the sum, over the different searches, of the box's area in patches
	MaxArea    = 16     // frames that the different boxes of like, changed and still_ms come to
)

// Check says what is wrong with a cue, which may still hold names and uncut patches.
func (c Cue) Check() error { return c.check(new(0), 1, map[patchKey]bool{}) }

// checkForm is Check without the pixels, which cost far more than the rest.
func (c Cue) checkForm() error { return c.check(new(0), 1, nil) }

func checkSize(parts, depth int) error {
	if depth > MaxDepth {
		return mistake("", "cues nest at most %d deep", MaxDepth)
	}
	if parts > MaxParts {
		return mistake("", "a cue combines at most %d cues", MaxParts)
	}
	return nil
}

// check looks at the pixels that are not yet in decoded, and at none if that is nil.
func (c Cue) check(parts *int, depth int, decoded map[patchKey]bool) error {
	*parts++
	if err := checkSize(*parts, depth); err != nil {
		return err
	}
	for _, check := range []func() error{c.checkKind, c.checkRanges, func() error { return c.checkPatches(decoded) }} {
		if err := check(); err != nil {
			return err
		}
	}
	for i, part := range c.parts() {
		if err := part.check(parts, depth+1, decoded); err != nil {
			return Within(err, c.place(i))
		}
	}
	return nil
}

func (c Cue) checkKind() error {
	kind, kinds := c.Kind(), c.kinds()
	combines := kind == KindAny || kind == KindAll || kind == KindNot
	switch {
	case len(kinds) > 1:
		return mistake("", `a cue asks one thing, and this has %s and %s; join two cues with {"all": […]}`, kinds[0], kinds[1])
	case kind == KindName && Fold(c.Name) == "":
		return mistake("", "a cue needs one of color, like, changed, still_ms, rumble, any, all and not, or is a name from the playbook")
	case utf8.RuneCountInString(c.Name) > MaxName || strings.ContainsFunc(c.Name, unicode.IsControl):
		return mistake("name", "a name is one line of at most %d characters", MaxName)
	case combines && len(c.parts()) == 0, kind == KindLike && len(c.Like) == 0:
		return mistake(string(kind), "the list is empty")
	case c.Tolerance != nil && kind != KindColor && kind != KindStill:
		return mistake("tolerance", "it goes only with color and still_ms; for the others, set above")
	case c.Facing != "" && !slices.Contains([]string{facingSame, facingEither}, Fold(c.Facing)):
		return mistake("facing", "%s is not same or either", quote(c.Facing))
	case c.Box != nil && (combines || kind == KindRumble):
		return mistake(string(kind), "it takes no box; each cue that looks at the picture has its own")
	case combines && (c.Above != nil || c.Below != nil):
		return mistake(string(kind), "it takes no above or below; each cue inside has its own")
	}
	return nil
}

func (c Cue) checkRanges() error {
	fraction := func(v *float64) bool { return v == nil || *v >= 0 && *v <= 1 }
	_, isColor := parseColor(c.Color)
	switch {
	case c.Color != "" && !isColor:
		return mistake("color", "%s is not a colour as #rrggbb; look with cues gives the main colours of a box", quote(c.Color))
	case !fraction(c.Tolerance):
		return mistake("tolerance", "%g is outside 0 to 1", *c.Tolerance)
	case !fraction(c.Above):
		return mistake("above", "%g is outside 0 to 1, where every value lies", *c.Above)
	case !fraction(c.Below):
		return mistake("below", "%g is outside 0 to 1, where every value lies", *c.Below)
	case c.Above != nil && c.Below != nil && *c.Above >= *c.Below:
		return mistake("below", "no value is both above %g and below %g", *c.Above, *c.Below)
	case c.StillMS < 0 || c.StillMS > MaxMS:
		return mistake("still_ms", "%d is outside 1 to %d", c.StillMS, MaxMS)
	case c.ForMS != nil && (*c.ForMS < 0 || *c.ForMS > MaxMS):
		return mistake("for_ms", "%d is outside 0 to %d", *c.ForMS, MaxMS)
	}
	return c.Area().Check("box")
}

// Check says if the box, given as the named field, leaves the frame.
func (b Box) Check(field string) error {
	const edge = 1.011 // thirds rounded to two places may add up to 1.01
	x, y, w, h := b[0], b[1], b[2], b[3]
	if x >= 0 && y >= 0 && x < 1 && y < 1 && w > 0 && h > 0 && x+w <= edge && y+h <= edge {
		return nil
	}
	return mistake(field, "[%g, %g, %g, %g] is not [x, y, width, height] in fractions from 0 to 1 that stay inside the picture", x, y, w, h)
}

func (c Cue) checkPatches(decoded map[patchKey]bool) error {
	if len(c.Like) > MaxLike {
		return mistake("like", "it takes at most %d patches", MaxLike)
	}
	for i, patch := range c.Like {
		if err := patch.check(decoded); err != nil {
			return Within(err, fmt.Sprintf("like %d", i+1))
		}
	}
	return nil
}

func (p Patch) check(decoded map[patchKey]bool) error {
	const longestID = 20
	if err := p.Crop.Check("crop"); err != nil {
		return err
	}
	if p.Cut() && decoded != nil && !decoded[p.key()] {
		decoded[p.key()] = true
		return p.checkPixels()
	}
	if len(p.Picture) > longestID {
		return errNoPicture
	}
	return nil
}

var errNoPicture = mistake("picture", "it takes the image.id of a recent answer; to use a saved patch, give its cue's name")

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
	config, err := png.DecodeConfig(bytes.NewReader(p.PNG))
	if err == nil && (len(p.PNG) > maxPatchBytes || max(config.Width, config.Height) > maxPatchSide || config.Width*config.Height > maxPatchPixels) {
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

// Cut reports whether the patch has its pixels.
func (p Patch) Cut() bool { return len(p.PNG) > 0 }

// CheckSet passes cues that are resolved, cut and, taken together, within the limits.
func CheckSet(cues []Cue) error {
	decoded := map[patchKey]bool{}
	for i, c := range cues[:min(len(cues), MaxCues)] {
		if err := c.check(new(0), 1, decoded); err != nil {
			return Within(err, fmt.Sprintf("cue %d", i+1))
		}
	}
	return CheckTogether(cues)
}

// CheckTogether is the part of CheckSet that holds cues to the limits of a set.
func CheckTogether(cues []Cue) error {
	if len(cues) > MaxCues {
		return mistake("", "%d different cues are too many; use at most %d at a time", len(cues), MaxCues)
	}
	var leaves, uses int
	patches, searches := map[patchKey]bool{}, map[searchKey]bool{}
	var search, area float64
	scaled := map[Box]bool{} // each takes memory of its own
	for _, c := range cues {
		for _, leaf := range c.Leaves() {
			if leaf.Kind() == KindName {
				return unknownName(leaf.Name, nil)
			}
			key := leaf.searchKey()
			for i, patch := range leaf.Like {
				if !patch.Cut() {
					return mistake("like", "the patch of picture %s has not been cut", quote(patch.Picture))
				}
				patches[key.patches[i]] = true
				if !searches[key] {
					search += leaf.Area()[2] * leaf.Area()[3] / (patch.Crop[2] * patch.Crop[3])
				}
			}
			searches[key] = true
			if box := leaf.Area(); leaf.Color == "" && !leaf.Rumble && !scaled[box] {
				scaled[box], area = true, area+box[2]*box[3]
			}
			leaves, uses = leaves+1, uses+len(leaf.Like)
		}
	}
	switch {
	case leaves > MaxLeaves:
		return mistake("", "the cues ask %d things in all; ask at most %d at a time", leaves, MaxLeaves)
	case area > MaxArea:
		return mistake("box", "the different boxes come to %.0f frames, and the limit is %d; give smaller boxes, or the same one", area, MaxArea)
	case len(patches) > MaxPatches:
		return mistake("like", "%d different patches are too many; use at most %d at a time", len(patches), MaxPatches)
	case uses > MaxUses:
		return mistake("like", "the cues look for a patch %d times in all; look at most %d times", uses, MaxUses)
	case search > MaxSearch:
		return mistake("like", "the boxes to search come to %.0f times their patches' area, and the limit is %d; give smaller boxes or larger patches", search, MaxSearch)
	}
	return nil
}

// defaultTolerance takes in coding noise and mild shading.
const defaultTolerance = 0.1

// parseColor reads #rrggbb, #rgb or a CSS name.
func parseColor(s string) (color.RGBA, bool) {
	if len(s) > MaxName { // a cue is checked at each use of its name
		return color.RGBA{}, false
	}
	s = Fold(s)
	if named, ok := colornames.Map[s]; ok {
		return named, true
	}
	s = strings.TrimPrefix(s, "#")
	if len(s) == 3 {
		s = string([]byte{s[0], s[0], s[1], s[1], s[2], s[2]})
	}
	n, err := strconv.ParseUint(s, 16, 24)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255}, err == nil && len(s) == 6
}
