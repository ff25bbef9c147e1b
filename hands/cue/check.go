package cue

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits of one cue.
const (
	MaxDepth = 6       // Cues nest this deep, and so do names within names.
	MaxParts = 32      // It holds this many cues, itself included.
	MaxMS    = 120_000 // It waits for this many milliseconds.
	MaxName  = 60      // Its name has this many characters.
)

// The limits of a set, which is all the cues of one program, look or wait.
const (
	MaxCues    = 32
	MaxLeaves  = 96
	MaxPatches = 24     // It has this many different patches.
	MaxUses    = 96     // It looks for a patch this many times.
	MaxSearch  = 12_000 // Its different searches cover this many times their patches' area.
	MaxArea    = 16     // The different boxes that it scales come to this many frames.
)

// Check says what is wrong with a cue, which may still hold names and uncut patches.
func (c Cue) Check() error { return c.check(new(0), 1) }

func checkSize(parts, depth int) error {
	if depth > MaxDepth {
		return mistake("", "cues nest at most %d deep", MaxDepth)
	}
	if parts > MaxParts {
		return mistake("", "a cue combines at most %d cues", MaxParts)
	}
	return nil
}

func (c Cue) check(parts *int, depth int) error {
	*parts++
	d := c.Describe()
	if err := cmp.Or(checkSize(*parts, depth), c.checkFields(d)); err != nil {
		return err
	}
	for i, patch := range d.Patches {
		if err := patch.Check(); err != nil {
			return Within(err, c.place(i))
		}
	}
	for i, part := range d.parts {
		if err := part.check(parts, depth+1); err != nil {
			return Within(err, c.place(i))
		}
	}
	return nil
}

// place names one of the cue's parts or patches in a message.
func (c Cue) place(i int) string {
	if c.Describe().inverts {
		return c.key()
	}
	return fmt.Sprint(c.key(), " ", i+1)
}

func (c Cue) checkFields(d Description) (err error) {
	switch {
	case c.IsName() && Fold(c.Name) == "":
		err = mistake("", "a cue needs one of %s, or is a name from the playbook", strings.Join(keys(""), ", "))
	case utf8.RuneCountInString(c.Name) > MaxName || strings.ContainsFunc(c.Name, unicode.IsControl):
		err = mistake("name", "a name is one line of at most %d characters", MaxName)
	case c.Box != nil && d.Boxless:
		err = mistake(c.key(), "it takes no box; each cue that looks at the picture has its own")
	case d.combine != nil && (c.Above != nil || c.Below != nil):
		err = mistake(c.key(), "it takes no above or below; each cue inside has its own")
	case c.Above != nil && c.Below != nil && *c.Above >= *c.Below:
		err = mistake("below", "no value is both above %g and below %g", *c.Above, *c.Below)
	case !c.IsName():
		err = c.Ask.check()
	}
	return cmp.Or(err, within("above", c.Above, 0, 1), within("below", c.Below, 0, 1),
		within("for_ms", c.ForMS, 0, MaxMS), c.Area().Check("box"))
}

// within checks a number that may be left out. It refuses NaN.
func within[N int | float64](field string, n *N, least, most N) error {
	if n == nil || *n >= least && *n <= most {
		return nil
	}
	return mistake(field, "%v is outside %v to %v", *n, least, most)
}

func onlyTrue(field string, value bool) error {
	if value {
		return nil
	}
	return mistake(field, `it takes only true; for the opposite, put the cue inside {"not": …}`)
}

func notEmpty(field string, length int) error {
	if length > 0 {
		return nil
	}
	return mistake(field, "the list is empty")
}

// Check says if the box, given as the named field, leaves the frame.
func (b Box) Check(field string) error {
	const edge = 1.011 // Thirds that are rounded to two places may add up to 1.01.
	x, y, w, h := b[0], b[1], b[2], b[3]
	if x >= 0 && y >= 0 && x < 1 && y < 1 && w > 0 && h > 0 && x+w <= edge && y+h <= edge {
		return nil
	}
	return mistake(field, "[%g, %g, %g, %g] is not [x, y, width, height] in fractions from 0 to 1 that stay inside the picture",
		x, y, w, h)
}

// CheckSet passes cues that are resolved, cut and, taken together, within the limits.
func CheckSet(cues []Cue) error {
	for i, c := range cues[:min(len(cues), MaxCues)] {
		if err := c.Check(); err != nil {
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
	var search, area float64
	patches, searches, scaled := map[patchKey]bool{}, map[searchKey]bool{}, map[Box]bool{}
	for _, c := range cues {
		for _, leaf := range c.Leaves() {
			if leaf.IsName() {
				return unknownName(leaf.Name, nil)
			}
			d, box := leaf.Describe(), leaf.Area()
			for _, patch := range d.Patches {
				if !patch.Cut() {
					return mistake(leaf.key(), "the patch of picture %s has not been cut", Quote(patch.Picture))
				}
				patches[patch.key()] = true
			}
			if key := leaf.searchKey(); d.search > 0 && !searches[key] {
				searches[key], search = true, search+d.search
			}
			if d.scales && !scaled[box] {
				scaled[box], area = true, area+box[2]*box[3]
			}
			leaves, uses = leaves+1, uses+len(d.Patches)
		}
	}
	switch {
	case leaves > MaxLeaves:
		return mistake("", "the cues ask %d things in all; ask at most %d at a time", leaves, MaxLeaves)
	case area > MaxArea:
		return mistake("box", "the different boxes come to %.0f frames, and the limit is %d; give smaller boxes, or the same one",
			area, MaxArea)
	case len(patches) > MaxPatches:
		return mistake("like", "%d different patches are too many; use at most %d at a time", len(patches), MaxPatches)
	case uses > MaxUses:
		return mistake("like", "the cues look for a patch %d times in all; look at most %d times", uses, MaxUses)
	case search > MaxSearch:
		return mistake("like", "the boxes to search come to %.0f times their patches' area, and the limit is %d; "+
			"give smaller boxes or larger patches", search, MaxSearch)
	}
	return nil
}
