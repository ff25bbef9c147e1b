package upkeep

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"oriel/engine/info"
)

// Runner is the operation of `oriel agent`. It stays open both ways: each line of
// the request is an info.Runner, and each line of the response a Reply with a Session.
const Runner = "runner"

// A Session is the play that is open. Without an ID there is none.
type Session struct {
	ID      string `json:"id,omitempty"`
	Console string `json:"console,omitempty"`
	Title   string `json:"title,omitempty"`
	Manual  bool   `json:"manual,omitempty"`
}

func (s *server) runner(w http.ResponseWriter, r *http.Request) {
	conn := http.NewResponseController(w)
	w.Header().Set("Connection", "close")
	defer func() { _ = conn.SetReadDeadline(time.Now()) }() // the request never ends by itself
	err := conn.EnableFullDuplex()
	if err == nil {
		err = s.engine.AttachRunner()
	}
	if err != nil {
		s.send(w, Reply{}, err)
		return
	}
	defer s.engine.DetachRunner()

	ctx, hungUp := context.WithCancel(r.Context())
	var telling sync.WaitGroup
	defer telling.Wait()
	defer hungUp()
	telling.Go(func() {
		s.tellSessions(ctx, w)
		_ = conn.SetReadDeadline(time.Now()) // this ends the loop below
	})
	for lines := bufio.NewScanner(r.Body); lines.Scan(); {
		var state info.Runner
		if json.Unmarshal(lines.Bytes(), &state) != nil {
			return
		}
		s.engine.ReportRunner(state)
	}
}

func (s *server) tellSessions(ctx context.Context, w http.ResponseWriter) {
	var told *Session
	for ctx.Err() == nil {
		changed := s.engine.Changed()
		if now := sessionOf(s.engine.State()); told == nil || now != *told {
			told = &now
			if json.NewEncoder(w).Encode(Reply{Session: told}) != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func sessionOf(state info.State) Session {
	play := state.Play
	if play == nil || play.OneOff {
		return Session{}
	}
	return Session{strconv.FormatInt(play.ID, 10), play.Console, play.Title, state.Mode == info.ModeManual}
}
