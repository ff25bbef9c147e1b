package lenient

import (
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"oriel/hands/cue"
)

// maxList is the most items in any list.
const maxList = 1000

func (r *Reader) list(raw json.RawMessage, v reflect.Value) error {
	items, err := listed(raw, v.Type())
	switch {
	case err != nil:
		return err
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	case len(items) != v.Len():
		return Mistakef("it takes %d numbers, not %d", v.Len(), len(items))
	}
	for i, item := range items {
		err := r.read(item, v.Index(i))
		if item[0] == 'n' || item[0] == '"' && Scalar(item) == "" || Blank(item) && v.Index(i).Kind() != reflect.String {
			err = Mistakef("%s cannot stand in a list", cue.Shown(item))
		}
		if of := pointee(v.Type().Elem()); err != nil && of.Kind() == reflect.Struct {
			return cue.Within(err, strings.ToLower(of.Name())+" "+strconv.Itoa(i+1))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// listed finds the items of a list, however it is written. One item may stand for a list of one.
func listed(raw json.RawMessage, list reflect.Type) ([]json.RawMessage, error) {
	switch of := pointee(list.Elem()).Kind(); {
	case raw[0] == '[':
		items, err := collect(parts(raw))
		if oneFinger := of == reflect.Slice && len(items) > 0 && items[0][0] != '[' && items[0][0] != '{'; !oneFinger {
			return items, err
		}
	case raw[0] == '{' && of == reflect.Float64:
		return coordinates(raw, list.Kind() == reflect.Array)
	case raw[0] != '{' && (of == reflect.Float64 || of == reflect.Slice):
		return nil, Not(raw, "a list of numbers")
	case raw[0] == '"' && of != reflect.Struct: // A status line writes buttons as "l1 + r1".
		return collect(func(yield func(json.RawMessage) bool) {
			for word := range strings.FieldsFuncSeq(Scalar(raw), func(r rune) bool { return r == ',' || r == '+' }) {
				if !yield(quoted(strings.TrimSpace(word))) {
					return
				}
			}
		})
	}
	return []json.RawMessage{raw}, nil
}

// collect gives up at the first item too many.
func collect(all iter.Seq[json.RawMessage]) (items []json.RawMessage, _ error) {
	for item := range all {
		if len(items) == maxList {
			return nil, Mistakef("there are too many; send at most %d at a time", maxList)
		}
		items = append(items, item)
	}
	return items, nil
}

// coordinates lists a point or a box that was written as an object.
func coordinates(raw json.RawMessage, box bool) ([]json.RawMessage, error) {
	var named struct {
		X      json.RawMessage `json:"x"`
		Y      json.RawMessage `json:"y"`
		Width  json.RawMessage `json:"width"`
		Height json.RawMessage `json:"height"`
	}
	if err := Read(raw, &named); err != nil {
		return nil, err
	}
	items, takes := []json.RawMessage{named.X, named.Y, named.Width, named.Height}, "x, y, width and height"
	if !box {
		takes = "x and y"
		if named.Width == nil && named.Height == nil {
			items = items[:2]
		}
	}
	if slices.ContainsFunc(items, func(item json.RawMessage) bool { return item == nil }) {
		return nil, Mistakef("it takes %s", takes)
	}
	return items, nil
}
