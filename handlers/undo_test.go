package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
)

// undoOfLast is the address of the newest such row's Undo, which Activity must offer.
func (h *house) undoOfLast(rowKind string) string {
	h.t.Helper()
	address := fmt.Sprintf("/activity/%d/undo", h.rows(rowKind)[0].ID)
	if !slices.Contains(h.dad.get("/activity").find("form", "action"), address) {
		h.t.Fatalf("Activity has no %s", address)
	}
	return address
}

func (h *house) export() string {
	return h.dad.get("/playbooks.json?title=Ember").want(http.StatusOK).body
}

func TestUndoOfASettingKeepsALaterChange(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.pippa("set_setting", `{"key":"word_minutes","value":"5"}`)
	first := h.undoOfLast(kind.Setting)
	h.pippa("set_setting", `{"key":"word_minutes","value":"3"}`)
	h.dad.post(first).want(http.StatusConflict, "“3”", "“10”")
	h.dad.press(h.undoOfLast(kind.Setting))
	h.dad.press(first)
	if got := h.Values().WordMinutes; got != 10 {
		t.Errorf("it is %d", got)
	}
	h.dad.press("/settings/blocked_buttons", "value", "")
	cleared := h.undoOfLast(kind.Setting)
	h.pippa("set_setting", `{"key":"blocked_buttons","value":"l3"}`)
	h.dad.post(cleared).want(http.StatusConflict)

	h.dad.post("/activity/999/undo").want(http.StatusNotFound)
	h.dad.post(fmt.Sprintf("/activity/%d/undo", h.rows(kind.SignIn)[0].ID)).want(http.StatusBadRequest)
}

func TestUndoIsTheOwnersAlone(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.pippa("set_setting", `{"key":"word_minutes","value":"5"}`)
	h.pippa("set_notes", `{"title":"Ember","text":"hers"}`)
	for _, rowKind := range []string{kind.Setting, kind.Notes} {
		if _, err := h.Undo(h.agent(), h.rows(rowKind)[0].ID); err == nil {
			t.Errorf("she undid a row of %s", rowKind)
		}
	}
}

func TestUndoTakesBackAnyChangeToAGame(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.learn()
	h.pippa("set_notes", `{"title":"Ember","text":"Jump the beetles."}`)
	h.StopAll(engine.Dad())
	whole := h.export()
	for _, change := range []func(){
		func() {
			h.pippa("set_playbook", `{"title":"Ember","cues":{"logo":{"above":0.9},"Hit":{"rumble":true},"new":"hit"}}`)
		},
		func() {
			h.pippa("get_playbook", `{"title":"Ember"}`)
			h.pippa("set_playbook", `{"title":"Ember","cues":{"logo":null,"hit":null,"beetle":null},"macros":{"hop":null}}`)
		},
		func() {
			h.dad.press("/playbooks/remove", "title", "Ember", "kind", "cue", "name", "logo", "seen", info.EntriesVersion(h.entry("logo")))
		},
		func() {
			h.dad.upload(`{"title": "ember", "notes": "Mind the wasps.", "cues": {"logo": "hit"}, "macros": {"new": [{"ms": 1}]}}`,
				"seen", info.EntriesVersion(h.entry("logo"))).want(http.StatusSeeOther)
		},
	} {
		change()
		changed, undo := h.export(), h.undoOfLast(kind.Playbook)
		if !slices.Contains(h.dad.get("/playbooks?title=Ember").find("form", "action"), undo) {
			t.Error("the playbook's own page has no Undo")
		}
		for i, want := range []string{whole, changed, whole} { // an Undo can be undone
			if h.dad.press(h.undoOfLast(kind.Playbook)); h.export() != want || changed == whole {
				t.Fatalf("Undo %d of %q left %s", i+1, h.rows(kind.Playbook)[i+1].Detail, h.export())
			}
		}
		rows := len(h.rows(""))
		if h.dad.press(undo); len(h.rows("")) != rows {
			t.Error("undoing it twice changed something")
		}
	}
}

func TestUndoKeepsALaterChangeToAGame(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	set := func(entries string) string {
		h.pippa("set_playbook", `{"title":"Ember",`+entries+`}`)
		return h.undoOfLast(kind.Playbook)
	}
	refused := func(undo string, texts ...string) {
		t.Helper()
		before := h.export()
		if h.dad.post(undo).want(http.StatusConflict, texts...); h.export() != before {
			t.Errorf("a refused Undo left %s", h.export())
		}
	}
	added := set(`"cues":{"a":{"color":"red"}}`)
	other := set(`"cues":{"b":{"color":"blue"}}`)
	set(`"cues":{"A":{"above":0.5}}`)
	refused(added, "later change to A")
	removed := set(`"cues":{"a":null}`)
	set(`"cues":{"a":{"rumble":true}}`)
	refused(removed, "later change to a")
	used := set(`"macros":{"m":[{"ms":5,"until":"b"}]}`)
	refused(other, "no cue")
	h.dad.press(used)
	h.dad.press(other) // the changes to other entries since are not in its way

	h.dad.upload(`{"title": "Ember", "notes": "His.", "cues": {"c": "a"}}`).want(http.StatusSeeOther)
	imported := h.undoOfLast(kind.Playbook)
	h.pippa("get_notes", `{"title":"Ember"}`)
	h.pippa("set_notes", `{"title":"Ember","text":"Hers."}`)
	hers := h.undoOfLast(kind.Notes)
	refused(imported, "the notes")
	h.pippa("set_notes", `{"title":"Ember","text":""}`)
	refused(hers, "emptied", "His.")
}

func TestAnExportRestoresNotesThatDifferByAWord(t *testing.T) {
	t.Parallel()
	for _, notes := range []string{"Jump the beetles.", strings.Repeat("Jump the beetles. ", 270) + "End."} {
		h := newHouse(t)
		for _, later := range []string{strings.Replace(notes, "beetles", "wasps", 1), strings.Repeat("가", 4999)} {
			h.pippa("get_notes", `{"title":"Ember"}`)
			h.pippa("set_notes", `{"title":"Ember","text":`+quoted(notes)+`}`)
			file := h.export()
			must(h.EditNotes(engine.Dad(), "Ember", later, info.NotesVersion(notes)))
			seen := h.dad.upload(file).want(http.StatusConflict, later[:12]).find("input", "value")
			h.dad.upload(file, "seen", seen[len(seen)-1]).want(http.StatusSeeOther)
			rows := len(h.rows(""))
			if h.dad.upload(file).want(http.StatusSeeOther); h.export() != file || len(h.rows("")) != rows {
				t.Errorf("the notes became %.80q", must(h.Notes("Ember")).Text)
			}
			if h.dad.press(h.undoOfLast(kind.Notes)); must(h.Notes("Ember")).Text != later {
				t.Error("Undo did not bring back what the import replaced")
			}
			must(h.EditNotes(engine.Dad(), "Ember", "", info.NotesVersion(later)))
		}
	}
}
