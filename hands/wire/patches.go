package wire

import (
	"bufio"
	"io"
	"reflect"
	"strconv"
	"strings"

	"oriel/hands/cue"
)

// A patch's pixels cross the pipe once, in a message of their own, and cues then name them by number.
// The sender alone decides what the hands keep, and the pipe keeps its order, so the two ends agree.

// maxKept is how many patches the hands keep before the sender has them start again. With one request's
// own patches on top, at 18 KB each, that is under 7 MB at each end.
const maxKept = 256

const keptPrefix = "kept-"

// Patches are pixels for the hands to keep, numbered from First on. They forget any that had those numbers or higher.
type Patches struct {
	First int
	PNGs  [][]byte
}

// A Sender writes the requests of one pipe. Its zero value is ready.
type Sender struct{ numbers map[string]int }

// Write is WriteRequest, with names in place of the pixels that have crossed before.
func (s *Sender) Write(w io.Writer, request Request) error {
	if s.numbers == nil || len(s.numbers) >= maxKept {
		s.numbers = map[string]int{}
	}
	fresh := Patches{First: len(s.numbers)}
	changePatches(reflect.ValueOf(&request).Elem(), func(patch *cue.Patch) {
		if !patch.Cut() {
			return
		}
		number, known := s.numbers[string(patch.PNG)]
		if !known {
			number, fresh.PNGs = len(s.numbers), append(fresh.PNGs, patch.PNG)
			s.numbers[string(patch.PNG)] = number
		}
		*patch = cue.Patch{Picture: keptPrefix + strconv.Itoa(number), Crop: patch.Crop}
	})
	if fresh.PNGs != nil {
		if err := WriteRequest(w, Request{Patches: &fresh}); err != nil {
			s.numbers = nil
			return err
		}
	}
	return WriteRequest(w, request)
}

// A Receiver reads the requests of one pipe. Its zero value is ready.
type Receiver struct{ kept [][]byte }

// Read is ReadRequest, with the pixels put back. A patch that it lacks stays uncut, so the check of its cue refuses it.
func (r *Receiver) Read(in *bufio.Reader) (Request, error) {
	request, err := ReadRequest(in)
	for ; err == nil && request.Patches != nil; request, err = ReadRequest(in) {
		first := request.Patches.First
		if first < 0 || first > min(len(r.kept), maxKept) {
			return Request{}, ErrGarbled
		}
		r.kept = append(r.kept[:first:first], request.Patches.PNGs...)
	}
	changePatches(reflect.ValueOf(&request).Elem(), func(patch *cue.Patch) {
		digits, named := strings.CutPrefix(patch.Picture, keptPrefix)
		if number, err := strconv.ParseUint(digits, 10, 16); named && err == nil && int(number) < len(r.kept) {
			patch.Picture, patch.PNG = "", r.kept[number]
		}
	})
	return request, err
}

// changePatches changes the patches of every cue in a value, whichever message holds it. It copies
// what lies on the way to them, since a request shares its cues with the playbook.
func changePatches(v reflect.Value, change func(*cue.Patch)) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[cue.Cue]():
		c := v.Addr().Interface().(*cue.Cue)
		*c = c.Clone()
		for _, patch := range cue.Patches(*c) {
			change(patch)
		}
	case v.Type() == reflect.TypeFor[[]cue.Cue]():
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			changePatches(v.Index(i), change)
		}
	case v.Kind() == reflect.Pointer:
		copied := reflect.New(v.Type().Elem())
		copied.Elem().Set(v.Elem())
		v.Set(copied)
		changePatches(copied.Elem(), change)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			changePatches(v.Field(i), change)
		}
	}
}
