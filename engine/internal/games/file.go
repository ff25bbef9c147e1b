package games

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"oriel/engine/lenient"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

const fileFormat = 1

// A File is all that is known of one game, as it is exported and imported.
type File struct {
	Format int    `json:"oriel_playbook"`
	Title  string `json:"title"`
	Notes  string `json:"notes,omitempty"`
	Book
}

// An imported file has the change that adds its entries to a book.
type imported struct {
	Title, Notes string
	bookChange
}

// A file holds at most this many values, and each of its entries at most maxEntryValues.
const maxFileValues, maxEntryValues = 1 << 20, 60_000

// readFile builds one entry at a time, and stops at the first that passes a limit.
func readFile(content string) (imported, error) {
	var file struct {
		Format int             `json:"oriel_playbook"`
		Title  string          `json:"title"`
		Notes  string          `json:"notes"`
		Cues   json.RawMessage `json:"cues,omitempty"`
		Macros json.RawMessage `json:"macros,omitempty"`
	}
	raw, err := typedJSON(content, maxFileValues)
	if err == nil {
		err = lenient.Read(raw, &file)
	}
	if file.Format > fileFormat {
		return imported{}, errors.New("that playbook is from a newer Oriel")
	}
	read, size := imported{file.Title, file.Notes, newChange()}, 0
	exact := hasOddName(file.Cues) || hasOddName(file.Macros)
	if err == nil {
		err = readEntries(file.Cues, Cue, exact, read.Cues, func(c cue.Cue) (cue.Cue, error) { return c, hasPixels([]cue.Cue{c}) })
	}
	if err == nil {
		err = readEntries(file.Macros, Macro, exact, read.Macros, func(steps []pad.Step) (pad.Macro, error) {
			if n := countSteps(steps); n > pad.MaxExpanded {
				return nil, fmt.Errorf("it has %d steps, and the most is %d", n, pad.MaxExpanded)
			}
			macro := pack(steps)
			if size += len(macro); size > maxBookBytes {
				return nil, errTooLarge
			}
			return macro, hasPixels(cuesIn(steps))
		})
	}
	if err != nil {
		return imported{}, fmt.Errorf("that is no exported playbook: %w", err)
	}
	return read, nil
}

// typedJSON tidies what was typed or saved, and refuses it before anything is built if it is too large.
func typedJSON(typed string, mostValues int) (json.RawMessage, error) {
	if strings.TrimSpace(typed) == "" { // lenient.JSON would read it as {}
		return nil, errors.New("it is empty, which is not JSON")
	}
	raw, err := lenient.JSON([]byte(typed))
	if err != nil {
		return nil, fmt.Errorf("it is %w", err)
	}
	_, err = lenient.Count(raw, mostValues)
	return raw, err
}

// hasOddName reports a name such as "none", whose uses the lenient reader would drop as fillers.
func hasOddName(entries json.RawMessage) bool {
	for name := range lenient.Members(entries) {
		if lenient.PassesForOther(name) {
			return true
		}
	}
	return false
}

// readEntries reads an object of entries by name. With exact, one in the plain form is taken as it
// stands.
func readEntries[Written, Kept any](object json.RawMessage, kind string, exact bool, into map[string]*Kept,
	keep func(Written) (Kept, error)) error {
	if object != nil && object[0] != '{' {
		return fmt.Errorf("%ss are an object by name", kind)
	}
	for name, raw := range lenient.Members(object) {
		if into[name] != nil {
			return fmt.Errorf("%s is given twice", place(kind, name))
		} else if len(into) == maxEntries {
			return fmt.Errorf("it has over %d %ss", maxEntries, kind)
		}
		var written Written
		_, err := lenient.Count(raw, maxEntryValues)
		if bytes.Count(raw, []byte("<"))+bytes.Count(raw, []byte(">"))+bytes.Count(raw, []byte("&")) > maxBookBytes/6 {
			err = errTooLarge // Each of these is stored as six bytes.
		}
		if err == nil && (!exact || !readExactly(raw, &written)) {
			err = lenient.Read(raw, &written)
		}
		if err == nil {
			into[name] = new(Kept)
			*into[name], err = keep(written)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", place(kind, name), err)
		}
	}
	return nil
}

// readExactly takes nothing for a filler. It reads only the plain form, and sets nothing if it fails.
func readExactly[T any](raw json.RawMessage, into *T) bool {
	var read T
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if decoder.DisallowUnknownFields(); decoder.Decode(&read) != nil {
		return false
	}
	*into = read
	return true
}

func countSteps(steps []pad.Step) int {
	n := len(steps)
	for _, step := range steps {
		n += countSteps(step.Repeat)
	}
	return n
}

func hasPixels(cues []cue.Cue) error {
	if wanted, _ := cue.Uncut(cues); len(wanted) > 0 {
		return errors.New("a patch has no pixels; export the playbook again")
	}
	return nil
}
