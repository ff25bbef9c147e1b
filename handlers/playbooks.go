package handlers

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/internal/view"
	"oriel/hands/pad"
)

const (
	importPath = "/playbooks/import"
	removePath = "/playbooks/remove"
)

var playbooksScreen = &screen{Name: "playbooks", Title: "Playbooks", Path: "/playbooks", Under: "sessions", load: loadPlaybooks}

type playbooksData struct {
	Games  []info.Game // listed while no playbook is open
	Open   info.Playbook
	Cards  []view.EntryCard
	Recent []view.Fold // its last changes

	Editing info.Entry // the entry in the editor; a new one has no Name
	Seen    string     // the version of what the editor's text starts from
	Unseen  []info.Entry
}

// UnseenVersion is sent by a second press, to say that Dad has now seen the Unseen entries.
func (d playbooksData) UnseenVersion() string { return info.EntriesVersion(d.Unseen...) }

// Address is the address of the open playbook.
func (d playbooksData) Address() string { return playbookAddress(d.Open.Title) }

func playbookAddress(title string) string {
	if title == "" {
		return "/playbooks"
	}
	return "/playbooks?title=" + url.QueryEscape(title)
}

func loadPlaybooks(p *Page, r *http.Request) (any, error) {
	var data playbooksData
	var err error
	given := func(name string) string { return cmp.Or(asked(r, name), r.PostForm.Get(name)) }
	if given("title") == "" {
		data.Games, err = p.engine.Games()
		return data, err
	}
	data.Open, err = p.engine.Playbook(given("title"))
	if r.URL.Path == "/playbooks" { // a refused Remove or Import opens no editor
		data.Editing, data.Seen = info.Entry{Kind: given("kind"), Name: given("name")}, r.PostForm.Get("seen")
	}
	editing := data.Editing.Key()
	if data.Editing.Kind != "" { // the editor shows no other macro, and long ones are costly to lay out
		maps.DeleteFunc(data.Open.Macros, func(name string, _ pad.Macro) bool {
			return info.Entry{Kind: info.EntryMacro, Name: name}.Key() != editing
		})
	}
	recent, recentErr := p.engine.RecentChanges(given("title"))
	data.Cards, data.Recent = view.EntryCards(data.Open), view.Folded(recent, p.engine.Values().OwnerName, false)
	for _, card := range data.Cards {
		if card.Key() == editing && r.Method != http.MethodPost {
			data.Editing, data.Seen = card.Entry, card.Version
		}
	}
	return data, cmp.Or(err, recentErr)
}

// editPlaybook runs a write. If that would replace entries that Dad has not seen, it shows them
// beside what he sent.
func (p *Page) editPlaybook(do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := submit(w, r, do)
		switch unseen := info.UnseenEntries(err); {
		case len(unseen) > 0 && r.URL.Path != removePath: // after a removal the list itself shows what changed
			loaded, _ := loadPlaybooks(p, r) // the refusal shows with or without the rest
			data := loaded.(playbooksData)
			data.Unseen = unseen
			p.answerWith(w, r, playbooksScreen, data, p.explain(err))
		case err != nil:
			p.refuse(w, r, playbooksScreen, err)
		case fromScript(r):
			p.done(w, r, playbooksScreen, result.Summary)
		default:
			p.redirect(w, r, playbookAddress(result.ID), result.Summary)
		}
	}
}

// onEntry makes the action that saves or removes the entry in a form.
func onEntry(do func(by engine.Actor, title string, entry info.Entry, seen string) (engine.Result, error)) action {
	return func(by engine.Actor, f form) (engine.Result, error) {
		entry := info.Entry{Kind: f.word("kind"), Name: f.get("name"), Text: f.get("text")}
		if entry.Kind != info.EntryCue && entry.Kind != info.EntryMacro {
			return engine.Result{}, badArgs("kind takes cue or macro.")
		}
		return do(by, f.get("title"), entry, f.get("seen"))
	}
}

func (p *Page) importPlaybook(by engine.Actor, f form) (engine.Result, error) {
	if f.get("file") == "" {
		return engine.Result{}, badArgs("Choose the file of an exported playbook.")
	}
	return p.engine.ImportPlaybook(by, f.get("title"), f.get("file"), f.get("seen"))
}

func (p *Page) exportPlaybook(w http.ResponseWriter, r *http.Request) error {
	file, err := p.engine.ExportPlaybook(asked(r, "title"))
	if err != nil {
		return err
	}
	content, err := json.MarshalIndent(file, "", "\t")
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	offerDownload(w, file.Title+".playbook.json")
	_, _ = w.Write(content) // a browser that has left needs no file
	return nil
}

func (p *Page) patch(w http.ResponseWriter, r *http.Request) error {
	book, err := p.engine.Playbook(asked(r, "title"))
	pixels := book.Pixels(asked(r, "id"))
	if pixels == nil {
		return cmp.Or(err, notFound("patch"))
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "private, max-age=3600") // the id names the content
	_, _ = w.Write(pixels)                                   // a browser that has left needs no picture
	return nil
}
