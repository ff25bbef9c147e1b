package handlers

import (
	"crypto/subtle"
	"net/http"

	"oriel/engine/code"
)

// SetupPath is the path and query of the one-time link that sets the first PIN, or "" once there is one.
func (p *Page) SetupPath() string {
	if p.pinIsSet() {
		return ""
	}
	return setupScreen.Path + "?token=" + p.setupToken
}

func (p *Page) checkSetupLink(token string) error {
	switch {
	case p.pinIsSet():
		return code.Refusef(code.DadOnly, "A PIN is already set. Sign in with it.")
	case subtle.ConstantTimeCompare([]byte(token), []byte(p.setupToken)) != 1:
		return code.Refusef(code.DadOnly, "That is not the link that Oriel printed at its last start.")
	}
	return nil
}

func (p *Page) showSetup(w http.ResponseWriter, r *http.Request) {
	if err := p.checkSetupLink(r.FormValue("token")); err != nil {
		p.refuse(w, r, signInScreen, err)
		return
	}
	p.show(setupScreen)(w, r)
}

func (p *Page) setFirstPIN(w http.ResponseWriter, r *http.Request) {
	p.admit(w, r, setupScreen, func(f form) (string, string, error) {
		if err := p.checkSetupLink(f.get("token")); err != nil {
			return "", "", err
		}
		pin, err := f.newPIN()
		if err == nil {
			_, err = p.engine.SetFirstPIN(pin)
		}
		return "/", "The PIN is set, and you are signed in.", err
	})
}

// changePIN asks for the current one too, so that a browser left open cannot lock Dad out.
func (p *Page) changePIN(w http.ResponseWriter, r *http.Request) {
	p.admit(w, r, accessScreen, func(f form) (string, string, error) {
		pin, err := f.newPIN()
		if err != nil {
			return "", "", err
		}
		by, err := p.checkPIN(w, r, f.get("current"))
		if err != nil {
			return "", "", err
		}
		result, err := p.engine.SetPIN(by, pin)
		if err == nil {
			p.signIns.forgetAll()
			p.hub.SignOut(func(string) bool { return true })
		}
		return accessScreen.Path, result.Summary, err
	})
}
