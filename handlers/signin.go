package handlers

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/handlers/internal/front"
)

const codeSignedOut = "signed_out"

var (
	signInScreen = &screen{Name: "signin", Title: "Sign in", Path: "/", load: loadSignIn}
	setupScreen  = &screen{Name: "setup", Title: "Welcome", Path: "/setup"}
)

type signedInKey struct{}

// identify notes whether the browser is signed in. It turns nobody away.
func (p *Page) identify(next http.Handler) http.Handler {
	return p.handle(func(w http.ResponseWriter, r *http.Request) error {
		dad, err := p.signIns.verify(tokenOf(r))
		if dad {
			p.noteDevice(r)
		}
		if err == nil {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), signedInKey{}, dad)))
		}
		return err
	})
}

func signedIn(r *http.Request) bool { return r.Context().Value(signedInKey{}) == true }

func (p *Page) requireDad(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if signedIn(r) {
			next.ServeHTTP(w, r)
			return
		}
		p.refuse(w, r, signInScreen, code.Refusef(codeSignedOut, "Sign in first."))
	})
}

func (p *Page) showFront(w http.ResponseWriter, r *http.Request) {
	if signedIn(r) {
		p.show(nowScreen)(w, r)
	} else {
		p.show(signInScreen)(w, r)
	}
}

type signInData struct {
	HasPIN bool
	Next   string
}

func loadSignIn(p *Page, r *http.Request) (any, error) {
	next := r.PostForm.Get("next")
	if r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	return signInData{p.pinIsSet(), p.ownPath(next, "/")}, nil
}

// pinIsSet takes a store that cannot be read to have a PIN, so the setup link then opens nothing.
func (p *Page) pinIsSet() bool {
	set, err := p.engine.HasPIN()
	return set || err != nil
}

// checkPIN tells a client that must slow down for how long.
func (p *Page) checkPIN(w http.ResponseWriter, r *http.Request, pin string) (engine.Actor, error) {
	client := p.front.Guesser(r)
	if front.FromThisComputer(r) {
		client = engine.ThisComputer
	}
	by, err := p.engine.CheckPIN(client, pin)
	if wait, ok := code.DataOf[time.Duration](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	}
	return by, err
}

// admit runs a check on a form, and signs the browser in afresh if it passes.
func (p *Page) admit(w http.ResponseWriter, r *http.Request, on *screen, check func(form) (next, summary string, err error)) {
	var next, summary string
	f, err := readForm(w, r)
	if err == nil {
		next, summary, err = check(f)
	}
	if err == nil {
		err = p.signIns.begin(w, r, p.front.Secure(r))
	}
	if err != nil {
		p.refuse(w, r, on, err)
		return
	}
	p.redirect(w, r, next, summary)
}

func (p *Page) signIn(w http.ResponseWriter, r *http.Request) {
	p.admit(w, r, signInScreen, func(f form) (string, string, error) {
		_, err := p.checkPIN(w, r, f.get("pin"))
		return p.ownPath(f.get("next"), "/"), "", err
	})
}

func (p *Page) signOut(w http.ResponseWriter, r *http.Request) {
	summary := p.signIns.end(w, r)
	stamp := stampOf(tokenOf(r))
	p.hub.SignOut(func(signIn string) bool { return signIn == stamp })
	p.redirect(w, r, "/", summary)
}
