package games

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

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

// newFile makes one to export.
func newFile(title, notes string, book Book) File { return File{fileFormat, title, notes, book} }

// An imported file has the change that adds its entries to a book.
type imported struct {
	Title, Notes string
	bookChange
}

// readFile decodes one entry at a time, and stops at the first that passes a limit.
func readFile(content string) (imported, error) {
	read := imported{bookChange: newChange()}
	var size int
	file := struct {
		Format int     `json:"oriel_playbook"`
		Title  *string `json:"title"`
		Notes  *string `json:"notes"`
		Cues   members `json:"cues"`
		Macros members `json:"macros"`
	}{
		Title: &read.Title, Notes: &read.Notes,
		Cues: func(name string, raw []byte) error {
			return add(read.Cues, Cue, name, raw, func(c cue.Cue) (cue.Cue, error) { return c, hasPixels([]cue.Cue{c}) })
		},
		Macros: func(name string, raw []byte) error {
			return add(read.Macros, Macro, name, raw, func(steps []pad.Step) (pad.Macro, error) {
				macro := pack(steps)
				if size += len(macro); size > maxBookBytes {
					return nil, errTooLarge
				}
				return macro, hasPixels(cuesIn(steps))
			})
		},
	}
	raw := straighten(content)
	_, err := weigh(raw)
	if err == nil {
		err = decode(raw, &file)
	}
	if file.Format > fileFormat {
		return imported{}, errors.New("that playbook is from a newer Oriel")
	} else if err != nil {
		return imported{}, fmt.Errorf("that is no exported playbook: %w", err)
	}
	return read, nil
}

// members is given those of a JSON object in turn, so that no map holds them all.
type members func(name string, value []byte) error

func (visit members) UnmarshalJSON(object []byte) error {
	reader := json.NewDecoder(bytes.NewReader(object))
	if first, _ := reader.Token(); first != nil && first != json.Delim('{') {
		return errors.New("cues and macros are each an object by name")
	}
	for reader.More() {
		token, _ := reader.Token() // the JSON is valid
		name, _ := token.(string)
		var value json.RawMessage
		if err := reader.Decode(&value); err != nil {
			return err
		}
		if err := visit(name, value); err != nil {
			return err
		}
	}
	return nil
}

func add[Written, Kept any](entries map[string]*Kept, kind, name string, raw []byte, keep func(Written) (Kept, error)) error {
	if entries[name] != nil {
		return fmt.Errorf("%s is given twice", place(kind, name))
	} else if len(entries) == maxEntries {
		return fmt.Errorf("it has over %d %ss", maxEntries, kind)
	}
	var written Written
	err := decodeEntry(raw, &written)
	if err == nil {
		entries[name] = new(Kept)
		*entries[name], err = keep(written)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", place(kind, name), err)
	}
	return nil
}

func hasPixels(cues []cue.Cue) error {
	if wanted, _ := cue.Uncut(cues); len(wanted) > 0 {
		return errors.New("a patch has no pixels; export the playbook again")
	}
	return nil
}
