package handlers

import (
	"net/http"

	"oriel/engine"
)

func (p *Page) undo(w http.ResponseWriter, r *http.Request) {
	result, err := p.engine.Undo(engine.Dad(), pathID(r))
	if err != nil {
		p.refuseShowingNotes(w, r, activityScreen, err)
		return
	}
	p.done(w, r, activityScreen, result.Summary)
}
