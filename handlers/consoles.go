package handlers

import (
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/handlers/internal/view"
)

const (
	surveyEvery = 4 * time.Second // how often to ask while the Consoles screen is open
	surveyLife  = 20 * time.Second
)

var consolesScreen = &screen{Name: "consoles", Title: "Consoles", Path: "/consoles", load: loadConsoles}

type consolesData struct {
	Consoles []info.Console // the paired ones; State is empty until they have been asked
	Searched bool
	Found    []info.Console // those that the search found, and that are not paired
}

// A survey holds the consoles' last answers. Asking takes seconds, so no drawing waits for it.
type survey struct {
	mu      sync.Mutex
	asking  bool
	at      time.Time
	answers []info.Console
}

func (s *survey) keep(answers []info.Console) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers, s.at, s.asking = answers, time.Now(), false
}

// begin reports whether it is the caller's turn to ask.
func (s *survey) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	due := !s.asking && time.Since(s.at) > surveyEvery
	s.asking = s.asking || due
	return due
}

// fill gives each console its last answer, unless that is old or says that Oriel was playing on it.
func (s *survey) fill(paired []info.Console) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, console := range paired {
		at := slices.IndexFunc(s.answers, func(answer info.Console) bool { return answer.Name == console.Name })
		if at >= 0 && time.Since(s.at) < surveyLife && s.answers[at].State != info.ConsolePlaying {
			paired[i].State, paired[i].Address, paired[i].Trouble = s.answers[at].State, s.answers[at].Address, s.answers[at].Trouble
		}
	}
}

func loadConsoles(p *Page, _ *http.Request) (any, error) {
	paired, err := p.engine.Paired()
	p.survey.fill(paired)
	return consolesData{Consoles: paired}, err
}

// liveConsoles feeds the list on an open screen, and has the consoles asked again when that is due.
var liveConsoles = &source{func(p *Page) (any, error) {
	if p.survey.begin() {
		p.drawing.Go(func() {
			answers, err := p.engine.Consoles(p.alive, false)
			if err != nil && p.alive.Err() == nil {
				slog.Warn("the consoles could not be asked", "err", err)
			}
			p.survey.keep(answers)
		})
	}
	return loadConsoles(p, nil)
}}

// askConsoles asks the consoles at once. With search it also finds those that are not paired. It is a
// post, since it sends packets.
func (p *Page) askConsoles(search bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answers, err := p.engine.Consoles(r.Context(), search)
		if err != nil {
			p.refuse(w, r, consolesScreen, err)
			return
		}
		p.survey.keep(answers)
		data, said := consolesData{Searched: search}, "Asked the consoles."
		for _, console := range answers {
			if console.Paired {
				data.Consoles = append(data.Consoles, console)
			} else {
				data.Found = append(data.Found, console)
			}
		}
		if search {
			said = "The search found " + view.Count(len(data.Found), "new console") + "."
		}
		p.answerWith(w, r, consolesScreen, data, notice{Text: said})
	}
}

func (p *Page) pair(by engine.Actor, f form) (engine.Result, error) {
	return p.engine.Pair(f.Context(), by, f.get("host"), f.get("account"), f.get("pin"), f.get("name"))
}

func (p *Page) testConsole(by engine.Actor, f form) (engine.Result, error) {
	check := p.engine.TestConsole(by, f.get("console"))
	if !check.OK {
		return engine.Result{}, &code.Refusal{Code: check.Code, Reason: check.Summary}
	}
	return engine.Result{Summary: check.Summary}, nil
}

// ConsoleState is a console's state with what Oriel's own connection adds: "connecting", "busy" or
// "playing".
func (s *scene) ConsoleState(c info.Console) string {
	switch {
	case s.Play != nil && s.Play.Console == c.Name:
		return info.ConsolePlaying
	case s.Connecting != nil && s.Connecting.Console == c.Name && s.Connecting.Name == "busy":
		return "busy"
	case s.Connecting != nil && s.Connecting.Console == c.Name:
		return "connecting"
	case c.Busy && c.State == info.ConsoleReady:
		return "busy"
	}
	return c.State
}
