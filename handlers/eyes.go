package handlers

import (
	"net/http"

	"oriel/engine"
)

// closeEyes closes them all, or the one that the address names: a stop reads no body.
func (p *Page) closeEyes(w http.ResponseWriter, r *http.Request) {
	p.stop(func(by engine.Actor) engine.Result { return p.engine.CloseEye(by, r.URL.Query().Get("eye")) })(w, r)
}

func (h forms) dismissEyeAlert(by engine.Actor, f form) (engine.Result, error) {
	return h.engine.DismissEyeAlert(by, f.get("eye"), f.get("alert"))
}

func (h forms) acceptCertificate(by engine.Actor, f form) (engine.Result, error) {
	return h.engine.AcceptCertificate(by, f.get("address"), f.get("fingerprint"))
}
