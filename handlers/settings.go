package handlers

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"oriel/engine"
	"oriel/engine/info"
)

// seenSetting is the value from which a setting's next save starts.
type seenSetting struct{ Key, Text string }

// saveSetting replaces only the value that its form was made from. Its answer tells the form what is
// now saved.
func (p *Page) saveSetting(w http.ResponseWriter, r *http.Request) {
	var result engine.Result
	f, err := readForm(w, r)
	if err == nil && !f.PostForm.Has("value") { // an empty one would clear blocked_buttons
		err = badArgs("value is missing.")
	}
	key := chi.URLParam(r, "key")
	if err == nil {
		result, err = p.engine.ReplaceSetting(engine.Dad(), key, f.get("value"), f.get("seen"))
	}
	switch now, unseen := info.UnseenSetting(err); {
	case unseen && fromScript(r):
		p.answerWith(w, r, settingsScreen, seenSetting{key, now}, p.explain(err))
	case unseen:
		f.PostForm.Set("seen", now)
		fallthrough
	case err != nil:
		p.refuse(w, r, settingsScreen, err)
	case fromScript(r):
		p.answerWith(w, r, settingsScreen, seenSetting{key, cmp.Or(f.get("value"), "none")}, notice{Text: result.Summary})
	default:
		p.done(w, r, settingsScreen, result.Summary)
	}
}

func loadSettings(p *Page, _ *http.Request) (any, error) { return p.engine.Settings() }
