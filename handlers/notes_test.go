package handlers

import (
	"context"
	"net/http"
	"testing"

	"oriel/engine/info"
	"oriel/hands/need"
)

func (h *house) wantNotes(want string) {
	h.t.Helper()
	need.Eventually(h.t, "the notes are "+want, func() bool { return must(h.Notes("Lantern")).Text == want })
}

func nothingIsReplacedUnseen(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn()
	b.allow("409")
	bothShow := func(saved, his string) {
		t.Helper()
		b.see("#notes-unseen pre", saved)
		b.until(element("textarea") + ".value === " + quoted(his))
		h.wantNotes(saved)
	}
	save := func(text string) {
		t.Helper()
		b.fill("textarea", text)
		b.click("#notes-editor .primary")
	}
	h.pippa("set_notes", `{"title":"Lantern","text":"first"}`)

	b.visit("/notes").live().fill("[name=title]", "LANTERN")
	save("new")
	bothShow("first", "new")

	b.visit("/notes?title=Lantern").live()
	h.pippa("set_notes", `{"title":"Lantern","text":"hers"}`)
	save("his")
	bothShow("hers", "his")
	b.inspect("notes-unseen")
	for _, text := range []string{"hers\nand his", "saved twice"} {
		seen := must(evaluate[string](b, element("#notes-seen")+".value"))
		save(text)
		h.wantNotes(text)
		b.until(element("#notes-seen") + ".value !== " + quoted(seen))
	}

	b.visit("/activity?kind=notes&actor=pippa").live().click(".undo")
	bothShow("saved twice", "first")
}

func TestWithoutScriptARefusedSaveShowsBothTexts(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.pippa("set_notes", `{"title":"Lantern","text":"her text"}`)
	h.signedIn().post("/notes", "title", "lantern", "text", "his text", "seen", info.NotesVersion("")).want(http.StatusConflict, "her text", "his text")
	h.wantNotes("her text")
}
