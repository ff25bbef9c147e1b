package cue

import (
	"fmt"
	"strings"
)

func init() {
	register(Any{}, `{"any": ["low_health", {"rumble": true}]}`)
	register(All{}, `{"all": ["low_health", {"rumble": true}]}`)
	register(Not{}, `{"not": "low_health"}`)
}

// Any is true when one of its cues is. Its value is the highest of the true ones, or else of all.
type Any struct {
	Cues []Cue `json:"any,omitempty" jsonschema:"Cues."`
}

func (q Any) String() string        { return listLabel("any", q.Cues) }
func (q Any) check() error          { return notEmpty("any", len(q.Cues)) }
func (Any) meter(Cue, *scene) meter { return nil }

func (q Any) describe(Box) Description {
	return describeList(q.Cues, func(a, b Reading) (float64, bool) {
		if a.True == b.True {
			return max(a.Value, b.Value), a.True
		} else if a.True {
			return a.Value, true
		}
		return b.Value, true
	})
}

// All is true when each of its cues is. Its value is the lowest.
type All struct {
	Cues []Cue `json:"all,omitempty" jsonschema:"Cues."`
}

func (q All) String() string        { return listLabel("all", q.Cues) }
func (q All) check() error          { return notEmpty("all", len(q.Cues)) }
func (All) meter(Cue, *scene) meter { return nil }

func (q All) describe(Box) Description {
	return describeList(q.Cues, func(a, b Reading) (float64, bool) { return min(a.Value, b.Value), a.True && b.True })
}

// Not is true when its cue is false.
type Not struct {
	Cue *Cue `json:"not,omitempty" jsonschema:"A cue."`
}

func (q Not) String() string        { return "not " + q.Cue.String() }
func (Not) check() error            { return nil }
func (Not) meter(Cue, *scene) meter { return nil }

func (q Not) describe(Box) Description {
	return Description{Boxless: true, parts: []*Cue{q.Cue}, inverts: true, combine: func(parts []Reading) Reading {
		return Reading{Value: round(1 - parts[0].Value), True: !parts[0].True}
	}}
}

// describeList joins the readings of some cues two at a time. The place is that of the first true one that has a place.
func describeList(cues []Cue, join func(a, b Reading) (value float64, isTrue bool)) Description {
	d := Description{Boxless: true, combine: func(parts []Reading) Reading {
		r := Reading{Value: parts[0].Value, True: parts[0].True}
		for _, p := range parts {
			r.Value, r.True = join(r, p)
			if p.True && r.At == nil {
				r.At, r.Mirrored = p.At, p.Mirrored
			}
		}
		return r
	}}
	for i := range cues {
		d.parts = append(d.parts, &cues[i])
	}
	return d
}

func listLabel(key string, cues []Cue) string {
	var labels []string
	for _, c := range cues {
		labels = append(labels, c.String())
	}
	return fmt.Sprintf("%s(%s)", key, strings.Join(labels, ", "))
}
