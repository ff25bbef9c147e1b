package handlers

import (
	"net/http"

	"oriel/engine"
	"oriel/engine/info"
)

var notesScreen = &screen{Name: "notes", Title: "Notes", Path: "/notes", Under: "sessions", load: loadNotes}

type notesData struct {
	All  []info.Notes
	Open info.Notes // in the editor
	Seen string     // the version that the editor's text starts from

	Unseen bool   // a save would have replaced Open unread
	Draft  string // the text of that save
}

func (notesData) Room() int { return engine.MaxNotesLength }

func loadNotes(p *Page, r *http.Request) (any, error) {
	all, err := p.engine.Log().AllNotes()
	data := notesData{All: all}
	if title := asked(r, "title"); title != "" && err == nil {
		data.Open, err = p.engine.Notes(title)
	}
	data.Seen = info.NotesVersion(data.Open.Text)
	if r.PostForm.Has("seen") { // a refused form is drawn again as it was
		data.Seen = r.PostForm.Get("seen")
	}
	return data, err
}

// saveNotes serves the editor. Its answer tells the editor which version is now saved.
func (p *Page) saveNotes(w http.ResponseWriter, r *http.Request) {
	var result engine.Result
	f, err := readForm(w, r)
	if err == nil && !f.PostForm.Has("text") { // reading a missing field as empty would erase the notes
		err = badArgs("text is missing.")
	}
	if err == nil {
		result, err = p.engine.EditNotes(engine.Dad(), f.get("title"), f.get("text"), f.get("seen"))
	}
	switch {
	case err != nil:
		p.refuseShowingNotes(w, r, notesScreen, err)
	case fromScript(r):
		p.answerWith(w, r, notesScreen, notesData{Seen: info.NotesVersion(f.get("text"))}, notice{Text: result.Summary})
	default:
		p.done(w, r, notesScreen, result.Summary)
	}
}

// refuseShowingNotes is like refuse. If the write would replace unread notes, it opens the editor
// with both texts.
func (p *Page) refuseShowingNotes(w http.ResponseWriter, r *http.Request, on *screen, err error) {
	saved, draft, unseen := info.UnseenNotes(err)
	if !unseen {
		p.refuse(w, r, on, err)
		return
	}
	data := notesData{Open: saved, Seen: info.NotesVersion(saved.Text), Unseen: true, Draft: draft}
	p.answerWith(w, r, notesScreen, data, p.explain(err))
}
