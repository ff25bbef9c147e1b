package games

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
	"oriel/hands/pad"
)

type house struct {
	*Memory
	t  *testing.T
	db *store.DB
}

func newHouse(t *testing.T) house {
	db, err := store.Open(t.Context(), t.TempDir(), func() {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return house{New(db.Reader), t, db}
}

func (h house) agent(conversation string) access.Identity {
	agent, err := access.Agent("pippa", "", conversation, settings.Defaults())
	if err != nil {
		h.t.Fatal(err)
	}
	return agent
}

// want makes a change, which must be refused with that code, if any.
func (h house) want(refusal string, who access.Identity, plan func(Turn) (Write, error)) {
	h.t.Helper()
	turn, err := h.Turn(who)
	if err != nil {
		h.t.Fatal(err)
	}
	defer turn.End()
	write, err := plan(turn)
	if err == nil {
		err = h.db.Write(func(tx *store.Tx) error { _, err := write(tx); return err })
	}
	if refusal == "" && err != nil || refusal != "" && !code.Is(err, refusal) {
		h.t.Fatalf("got %v, want %q", err, refusal)
	}
}

func writing(text string) func(Turn) (Write, error) {
	return func(t Turn) (Write, error) { return t.EditNotes(NotesEdit{Title: "Lantern", Text: text}) }
}

func (h house) setting(text string) func(Turn) (Write, error) {
	var draft Draft
	if err := json.Unmarshal([]byte(text), &draft); err != nil {
		h.t.Fatal(err)
	}
	return func(t Turn) (Write, error) { return t.SetEntries(" LANTERN", draft, nil) }
}

func undoing(row store.Activity) func(Turn) (Write, error) {
	return func(t Turn) (Write, error) { return t.Undo(row) }
}

func TestAnAgentReplacesOnlyWhatItWasShown(t *testing.T) {
	h := newHouse(t)
	dad, agent := access.Owner(), h.agent("1")
	h.want("", dad, writing("his"))
	h.want(code.NotesChanged, agent, writing("hers"))
	h.want("", agent, writing("hers")) // the refusal itself showed them

	h.want("", dad, h.setting(`{"macros": {"jump": [{"tap": "cross"}]}}`))
	h.want(code.PlaybookChanged, agent, h.setting(`{"macros": {"jump": null}}`))
	saved, _ := h.Playbook("lantern")
	h.ShowedEntries(agent, saved, saved.Book)
	h.want("", agent, h.setting(`{"macros": {"jump": null}}`))
}

func TestEmptiedNotesAreNotWrittenBackUnseen(t *testing.T) {
	h := newHouse(t)
	dad, agent, reader := access.Owner(), h.agent("1"), h.agent("2")
	h.want("", agent, writing("hers"))
	h.want(code.NotesChanged, dad, writing(""))
	h.want("", dad, writing(""))
	all, _ := h.Store.AllNotes()
	games, _ := h.Store.Games()
	if count, _ := h.Store.CountNotes(); len(all)+len(games)+count != 0 {
		t.Errorf("emptied notes are listed: %v, %v, %d", all, games, count)
	}
	h.want(code.NotesChanged, agent, writing("hers"))
	h.Memory = New(h.Store) // a restart
	h.want(code.NotesChanged, agent, writing("hers, and more"))
	emptied, _ := h.Notes("Lantern")
	h.ShowNotes(reader, emptied, 0)
	h.want("", reader, writing("new"))
	h.want("", reader, writing(""))
	h.want("", dad, writing("his"))
}

func TestARemovedEntryIsNotWrittenBackUnseen(t *testing.T) {
	h := newHouse(t)
	dad, agent := access.Owner(), h.agent("1")
	const hers = `{"macros": {"High jump": [{"tap": "cross"}]}}`
	h.want("", agent, h.setting(hers))
	for range 2 {
		h.want("", dad, h.setting(`{"macros": {"high_jump": null}}`))
		h.want(code.PlaybookChanged, agent, h.setting(hers))
		saved, _ := h.Playbook("lantern")
		h.ShowedEntries(agent, saved, saved.Book)
		h.want("", agent, h.setting(hers))
	}
	h.want("", agent, h.setting(`{"macros": {"high_jump": null}}`))
	h.want("", h.agent("2"), h.setting(hers))
}

func TestTheTransactionOnlyStores(t *testing.T) {
	h := newHouse(t)
	allocations := func(steps int) (n float64) {
		draft := Draft{Macros: map[string]*[]pad.Step{"m": new(make([]pad.Step, steps))}}
		for i := range steps {
			(*draft.Macros["m"])[i].MS = new(1)
		}
		h.want("", h.agent("1"), func(turn Turn) (Write, error) {
			write, err := turn.SetEntries("Lantern", draft, nil)
			if err == nil {
				n = testing.AllocsPerRun(3, func() { err = h.db.Write(func(tx *store.Tx) error { _, err := write(tx); return err }) })
			}
			return write, err
		})
		return n
	}
	if short, long := allocations(1), allocations(1000); long > short+500 {
		t.Errorf("the transaction allocated %v times for one step, and %v for 1000", short, long)
	}
}

func TestRowsOfFormat8CanBeUndone(t *testing.T) {
	h := newHouse(t)
	dad := access.Owner()
	const patch = `{"like":[{"crop":[0,0,0.5,0.5]%s}]%s}`
	const pixels = `,"png":"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="`
	h.want("", dad, writing("new"))
	h.want("", dad, h.setting(`{"cues": {"a": `+fmt.Sprintf(patch, pixels, `,"above":0.9`)+`}, "macros": {"added": [{"ms": 1}]}}`))
	row := func(kind, was, now string) store.Activity {
		return store.Activity{ID: 99, Kind: kind, Subject: "Lantern", Old: was, New: now}
	}
	h.want(code.NotesChanged, dad, undoing(row(kind.Notes, "oldest", "old")))
	h.want("", dad, undoing(row(kind.Notes, "old", "new")))
	h.want(code.NotFound, dad, undoing(row(kind.Playbook, `{"cues":{"b":{"like":[{"crop":[0,0,0.1,0.1]}]}}}`, `{}`)))
	h.want(code.NotFound, dad, undoing(row(kind.Playbook, `{"macros":{"long":[{"ms…`, `{}`)))
	h.want(code.NotFound, dad, undoing(row(kind.Playbook, "", ""))) // a newer row, whose way back has gone
	h.want(code.PlaybookChanged, dad, undoing(row(kind.Playbook, `{}`, `{"macros":{"added":[{"ms":2}]}}`)))
	h.want("", dad, undoing(row(kind.Playbook, `{"cues":{"a":`+fmt.Sprintf(patch, "", "")+`},"macros":{"removed":[{"ms":3}]}}`,
		`{"cues":{"a":`+fmt.Sprintf(patch, "", `,"above":0.9`)+`},"macros":{"added":[{"ms":1}]}}`)))
	file, _ := h.Export("Lantern")
	if got, _ := json.Marshal(file); !strings.HasSuffix(string(got), `"notes":"old","cues":{"a":`+fmt.Sprintf(patch, pixels, "")+`},"macros":{"removed":[{"ms":3}]}}`) {
		t.Errorf("it became %s", got)
	}
}
