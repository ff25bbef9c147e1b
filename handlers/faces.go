package handlers

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/door"
)

var accessScreen = &screen{Name: "access", Title: "Access", Path: "/access", load: func(p *Page, _ *http.Request) (any, error) {
	faces, err := p.engine.Faces()
	return accessData{Faces: faces}, err
}}

type accessData struct {
	Faces []info.Face
	Key   string // the key that was just made
	Site  string // where the feed and the overlay are, if Key is for them
}

// addFace shows the key in its own answer, so that it is in no address, cookie or log.
func (p *Page) addFace(w http.ResponseWriter, r *http.Request) {
	var data accessData
	f, err := readForm(w, r)
	if err == nil {
		data.Key, err = p.engine.AddFace(engine.Dad(), f.get("name"), f.PostForm["scope"])
	}
	if err != nil {
		p.refuse(w, r, accessScreen, err)
		return
	}
	if slices.Contains(f.PostForm["scope"], engine.ScopeFeed) {
		data.Site = p.ownAddress(r)
	}
	data.Faces, _ = p.engine.Faces() // the key cannot be shown again, so it goes out with or without the list
	p.answerWith(w, r, accessScreen, data, notice{Text: "Made the key. Copy it now."})
}

// faceFields are the fields of each scope's route.
var faceFields = map[string][]string{
	engine.ScopeSolo:  {"console", "title", "minutes", wholeController},
	engine.ScopeWords: {"text", "allows", "minutes", "console", "title", wholeController, "eye", "record"},
}

// orFace answers a request that bears a key, in the door's JSON, and passes any other on.
func (p *Page) orFace(scope string, do action) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			if !strings.EqualFold(scheme, "Bearer") {
				next.ServeHTTP(w, r)
				return
			}
			by, err := p.engine.Face(p.front.Client(r).String(), key, scope)
			if err != nil {
				door.Write(w, p.engine.Answer(by, engine.Result{}, err))
				return
			}
			door.Write(w, p.serveFace(w, r, by, scope, do))
		})
	}
}

func (p *Page) serveFace(w http.ResponseWriter, r *http.Request, by engine.Actor, scope string, do action) engine.Answer {
	f, err := readForm(w, r)
	args := map[string]string{}
	for field := range f.PostForm {
		if slices.Contains(faceFields[scope], field) {
			args[field] = f.get(field)
		} else if field != "request_id" { // or a misspelt minutes would open a session of the default length
			err = badArgs("There is no field “%.40s”. There are: %s, request_id.", field, strings.Join(faceFields[scope], ", "))
		}
	}
	sent, _ := json.Marshal(args) // strings always encode
	call := engine.Call{
		Action: scope, Surface: "face", RequestID: strings.TrimSpace(f.get("request_id")), Args: string(sent), Meaning: string(sent),
	}
	if utf8.RuneCountInString(call.RequestID) > engine.MaxRequestID {
		err = badArgs("request_id takes at most %d characters.", engine.MaxRequestID)
	}
	call.Once = err == nil && call.RequestID != ""
	return p.engine.Serve(r.Context(), by, call, func(by engine.Actor) (engine.Result, error) {
		if err != nil {
			return engine.Result{}, err
		}
		return do(by, f)
	})
}
