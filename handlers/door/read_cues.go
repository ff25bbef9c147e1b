package door

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"oriel/hands/cue"
)

// readCue reads a name or an object by the rules of any other argument, and checks it.
func readCue(raw json.RawMessage, c *cue.Cue) *mistake {
	raw = unwrap(raw)
	switch raw[0] {
	case '"':
		c.Name = scalar(raw)
	case '{':
		if wrong := readObject(raw, reflect.ValueOf(c).Elem()); wrong != nil {
			return wrong
		}
		if wrong := dropFillers(c, raw); wrong != nil {
			return wrong
		}
	default:
		return mistaken("%s is not a cue, which is an object or a name from the playbook", shown(raw))
	}
	if len(c.Name) > 0 && (c.Name[0] == '{' || c.Name[0] == '[') {
		return mistaken("%s is not JSON", shown(raw))
	}
	return cueMistake(c.Check())
}

func cueMistake(err error) *mistake {
	if wrong, ok := errors.AsType[*cue.Mistake](err); ok {
		return &mistake{path: slices.Clone(wrong.Path), problem: wrong.Problem, example: wrong.Example}
	}
	return nil
}

// thresholds are the fields of a cue in which 0 is a value like any other.
var thresholds = []string{"above", "below", "tolerance"}

// dropFillers takes out the zeros that ask nothing, and those of a writer who fills in every field.
func dropFillers(c *cue.Cue, raw json.RawMessage) *mistake {
	isZero := func(v *float64) bool { return v != nil && *v == 0 }
	kind, meant := c.Kind(), thresholds
	if kind == cue.KindName {
		meant = append(meant, "for_ms") // which lifts the saved cue's
	}
	filled := hasZeros(raw, meant...)
	switch {
	case kind == cue.KindName && c.Name == "":
		if !isLone(raw) {
			return nil
		}
		_, err := cue.Parse(raw) // it knows no fillers, so it names the field that is false or 0
		return cueMistake(err)
	case kind == cue.KindColor && isZero(c.Above) && isZero(c.Below) && !filled:
		return mistaken("above and below are both 0; %s", zeroAdvice)
	case isZero(c.Below) && c.Above != nil:
		c.Below, filled = nil, true
		if isZero(c.Above) {
			c.Above = nil
		}
	case isZero(c.Above) && c.Below != nil && filled:
		c.Above = nil
	}
	if kind == cue.KindAny || kind == cue.KindAll || kind == cue.KindNot {
		for _, limit := range []**float64{&c.Above, &c.Below} {
			if isZero(*limit) {
				*limit = nil
			}
		}
	}
	if isZero(c.Tolerance) && (filled || kind != cue.KindColor) {
		c.Tolerance = nil
	}
	if c.ForMS != nil && *c.ForMS == 0 && (filled || kind != cue.KindName) {
		c.ForMS = nil
	}
	for i := range c.Like {
		if c.Like[i].Crop == (cue.Box{}) {
			c.Like[i].Crop = cue.Whole
		}
	}
	return nil
}

const zeroAdvice = `for none of the colour give "below": 0 with no above, and for any trace "above": 0 with no below`

// bothZero reports whether a value holds a colour cue whose above and below are both 0.
// A writer who fills in every field sends the same whether or not one of them is meant.
func bothZero(raw json.RawMessage) bool {
	raw = unwrap(raw)
	if raw[0] != '{' && raw[0] != '[' {
		return false
	}
	if raw[0] == '{' {
		var zeros int
		var color bool
		for name, value := range members(raw) {
			switch Fold(name) {
			case "above", "below":
				if isZeroNumber(value) {
					zeros++
				}
			case "color", "colour":
				color = !Blank(value)
			}
		}
		if color && zeros == 2 {
			return true
		}
	}
	for part := range parts(raw) {
		if bothZero(part) {
			return true
		}
	}
	return false
}
