package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/door"
)

// stop answers anyone. It reads neither the body nor the store, so nothing can hold it up.
func (p *Page) stop(do func(engine.Actor) engine.Result) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		remembered := p.signIns.remembers(stampOf(tokenOf(r))) || p.signIns.remembers(r.Header.Get(stampHeader))
		by, known := engine.Dad(), remembered && p.front.SameOrigin(r)
		if !known {
			by = engine.Someone("page, " + p.front.Client(r).String())
		}
		result := do(by)
		if fellShort(result) {
			w.Header().Set("Oriel-Warning", "true") // the script shows such an answer as it does a refusal
		}
		if r.ContentLength != 0 {
			w.Header().Set("Connection", "close") // or else net/http would read the body before it answers
		}
		switch {
		case strings.Contains(r.Header.Get("Accept"), "application/json"):
			if parked, ok := result.Data.(info.Parked); ok && !known { // a stranger learns no camera's name
				result.Data = parked.Stopped
			}
			door.Write(w, p.engine.Answer(by, result, nil))
		case p.front.KnowsHost(r):
			p.redirect(w, r, p.cameFrom(r, nowScreen), result.Summary)
		default: // no page would answer under this name
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			fmt.Fprintln(w, result.Summary)
		}
	}
}

// fellShort reports a stop after which something may still be held, or a camera may still face the room.
func fellShort(result engine.Result) bool {
	stopped, _ := result.Data.(info.Stopped)
	parked, _ := result.Data.(info.Parked)
	return stopped.Release == info.Unconfirmed || parked.Release == info.Unconfirmed ||
		slices.ContainsFunc(parked.Cameras, func(camera info.Parking) bool { return !camera.Answered })
}

// closeEyes closes every eye, or the one that the address names. A stop never reads a body.
func (p *Page) closeEyes(w http.ResponseWriter, r *http.Request) {
	p.stop(func(by engine.Actor) engine.Result { return p.engine.CloseEye(by, asked(r, "eye")) })(w, r)
}
