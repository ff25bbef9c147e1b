package handlers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Each press has an id: the script sends it in a header, and a page carries one in each form for a
// browser without script.
const (
	pressHeader = "Oriel-Press"
	pressField  = "press"
	maxPressID  = 64
	maxPresses  = 1000 // how many presses are remembered
	// answerLife is how long a repeat gets the first answer. That may hold a new key, so it is soon
	// forgotten.
	answerLife = 30 * time.Second
)

var pressForm = regexp.MustCompile(`<form [^>]*\bdata-press\b[^>]*>`)

func withPressIDs(page []byte) []byte {
	return pressForm.ReplaceAllFunc(page, func(tag []byte) []byte {
		return slices.Concat(tag, []byte(`<input type="hidden" name="`+pressField+`" value="`+rand.Text()+`">`))
	})
}

// once answers a repeated press without doing it again, be it a double click, a reload or a retry. A
// refusal does not use the id up.
func (p *Page) once(next http.Handler) http.Handler {
	return p.handle(func(w http.ResponseWriter, r *http.Request) error {
		id, err := pressID(w, r)
		if err != nil {
			return err
		} else if id == "" {
			next.ServeHTTP(w, r)
			return nil
		}
		r = r.WithContext(context.WithoutCancel(r.Context())) // a browser abandons the first request of a double click
		answer := p.presses.answer(stampOf(tokenOf(r))+r.URL.Path+" "+id, func(w http.ResponseWriter) { next.ServeHTTP(w, r) })
		if answer == nil {
			p.done(w, r, nowScreen, "That was done already, and was not done again.")
			return nil
		}
		maps.Copy(w.Header(), answer.header.Clone())
		w.WriteHeader(answer.status)
		_, _ = w.Write(answer.body.Bytes()) // a browser that has left can ask again
		return nil
	})
}

func pressID(w http.ResponseWriter, r *http.Request) (string, error) {
	if r.Method != http.MethodPost || r.Header.Get(pressHeader) == "" && mediaType(r) != plainForm {
		return "", nil
	}
	f, err := readForm(w, r)
	id := cmp.Or(r.Header.Get(pressHeader), f.get(pressField))
	if len(id) > maxPressID {
		return "", badArgs("A press's id takes at most %d bytes.", maxPressID)
	}
	return id, err
}

// A keptAnswer is a response that can be sent more than once.
type keptAnswer struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (a *keptAnswer) Header() http.Header         { return a.header }
func (a *keptAnswer) WriteHeader(status int)      { a.status = status }
func (a *keptAnswer) Write(b []byte) (int, error) { return a.body.Write(b) }

// presses remembers the newest presses. Its zero value is ready.
type presses struct {
	mu     sync.Mutex
	recent []*pressed // oldest first
}

type pressed struct {
	id     string
	first  sync.Once
	answer atomic.Pointer[keptAnswer] // nil after answerLife
}

// answer runs a press, or waits for its first run. It returns nil if that was long ago.
func (ps *presses) answer(id string, run func(http.ResponseWriter)) *keptAnswer {
	press := ps.find(id)
	press.first.Do(func() {
		answer := &keptAnswer{status: http.StatusOK, header: http.Header{}}
		press.answer.Store(answer)
		run(answer)
		if answer.status >= http.StatusBadRequest {
			ps.forget(press)
		} else {
			time.AfterFunc(answerLife, func() { press.answer.Store(nil) })
		}
	})
	return press.answer.Load()
}

// find adds the press if it is new.
func (ps *presses) find(id string) *pressed {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if i := slices.IndexFunc(ps.recent, func(p *pressed) bool { return p.id == id }); i >= 0 {
		return ps.recent[i]
	}
	press := &pressed{id: id}
	ps.recent = append(ps.recent[max(len(ps.recent)-maxPresses+1, 0):], press)
	return press
}

func (ps *presses) forget(press *pressed) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.recent = slices.DeleteFunc(ps.recent, func(p *pressed) bool { return p == press })
}
