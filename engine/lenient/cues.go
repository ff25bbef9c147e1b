package lenient

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	"oriel/hands/cue"
)

// ReadSaved reads a cue that is to be saved under a name. It may be only those fields of the saved one that are to change.
func ReadSaved(raw json.RawMessage, c *cue.Cue) error { return new(Reader).cue(raw, c, true) }

// cue reads a name or an object by the rules of any other value, and checks it.
func (r *Reader) cue(raw json.RawMessage, c *cue.Cue, mayAdjust bool) (err error) {
	raw = Unwrap(raw)
	if raw[0] == '"' {
		if c.Name = Scalar(raw); looksLikeJSON(c.Name) {
			return Not(raw, "JSON")
		}
		return c.Check()
	} else if raw[0] != '{' {
		return Not(raw, "a cue, which is an object or a name from the playbook")
	}
	form := cue.NewForm()
	if err := r.object(raw, form, unknownField); err != nil {
		return err
	}
	if *c, err = cue.FromForm(form); err != nil {
		return err
	}
	c.Name = strings.TrimSpace(c.Name)
	asksNothing := c.IsName() && c.Name == ""
	if asksNothing && (!mayAdjust || form.IsZero()) {
		return cmp.Or(loneZero(raw), c.Check())
	}
	if err := r.dropFillers(c, form, raw); err != nil {
		return err
	}
	checked := *c
	if asksNothing {
		checked.Name = "saved"
	}
	return checked.Check()
}

func looksLikeJSON(name string) bool { return strings.IndexAny(name, "{[") == 0 }

// PassesForOther reports whether a name would be read as something else, as "none" would for a filler.
func PassesForOther(name string) bool {
	return looksLikeJSON(name) || zero(quoted(name))
}

// loneZero names the field of a cue such as {"rumble": false}, which was dropped as a filler.
func loneZero(raw json.RawMessage) (err error) {
	fields := fieldsOf(reflect.TypeFor[cue.Cue]())
	for name, value := range Members(raw) {
		if i := findField(fields, name); i >= 0 && isLone(raw) && (value[0] == 'f' || isZeroNumber(value)) {
			err = cmp.Or(err, cue.CheckZero(fields[i].name))
		}
	}
	return err
}

// dropFillers takes out the zeros that ask nothing, and those of a writer who fills in every field.
func (r *Reader) dropFillers(c *cue.Cue, form reflect.Value, raw json.RawMessage) error {
	// In a fraction, 0 is a value like any other. Beside a name, a for_ms of 0 lifts the saved cue's.
	isFraction := func(f field) bool { return f.typ.Kind() == reflect.Float64 }
	fields := fieldsOf(form.Type())
	var filled bool
	for name, value := range Members(raw) {
		if i := findField(fields, name); i >= 0 && !isFraction(fields[i]) && (!c.IsName() || fields[i].name != "for_ms") {
			filled = filled || !Blank(value) && zero(value)
		}
	}
	if isZero(c.Above) && isZero(c.Below) && c.Describe().Color != "" {
		if r.BothZero = true; !filled {
			return Mistakef(`above and below are both 0; for none of the colour give "below": 0 with no above, ` +
				`and for any trace "above": 0 with no below`)
		}
	}
	if isZero(c.Below) && (c.Above != nil || c.Combines()) {
		c.Below, filled = nil, true
		dropZero(&c.Above)
	}
	if c.Combines() || filled && c.Below != nil {
		dropZero(&c.Above)
	}
	if filled || !c.IsName() {
		dropZero(&c.ForMS)
	}
	if filled { // The kind's own fractions, such as tolerance, are dropped from the form.
		for _, f := range fields {
			if value := form.FieldByIndex(f.index); isFraction(f) && !value.IsZero() && reflect.Indirect(value).IsZero() {
				value.SetZero()
			}
		}
		plain, _ := cue.FromForm(form) // It has only lost fields since it was last read.
		c.Ask, c.Options = plain.Ask, plain.Options
	}
	for _, patch := range cue.Patches(*c) {
		patch.Crop = cmp.Or(patch.Crop, cue.Whole)
	}
	return nil
}

func isZero[N int | float64](n *N) bool { return n != nil && *n == 0 }

func dropZero[N int | float64](n **N) {
	if isZero(*n) {
		*n = nil
	}
}
