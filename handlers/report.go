package handlers

import (
	"cmp"
	"net/http"
	"slices"

	"oriel/engine/info"
	"oriel/handlers/internal/view"
)

// A moment is a place in one of a session's recordings.
type moment struct {
	Recording int64
	Seconds   float64
}

// Moment is where an input's effect can be seen, or nil if that was not recorded.
func (r report) Moment(input info.InputRow) *moment {
	const runUp = 0.5 // seconds
	for _, recording := range slices.Backward(r.Recordings) {
		at := input.At.Sub(recording.StartedAt.Time).Seconds()
		// An input just before the first picture still shows in it.
		if at > -4*runUp && (recording.EndedAt.IsZero() || at < recording.Seconds) {
			return &moment{recording.ID, max(at-runUp, 0)}
		}
	}
	return nil
}

type report struct {
	info.Session
	Chart view.Chart
	list[info.InputRow]
	Recordings []playable
}

func loadReport(p *Page, r *http.Request) (any, error) {
	log := p.engine.Log()
	session, found, err := log.Session(pathID(r))
	if !found {
		return nil, cmp.Or(err, notFound("session"))
	}
	if play := p.engine.State().Play; play != nil && play.ID == session.ID {
		session.Latency = play.Latency.Latency
	}
	latencies, err := log.Latencies(session.ID)
	inputs, inputsErr := readList(r, pagesOf(log.TimelinePage, session.ID))
	shown := report{Session: session, Chart: view.NewChart(latencies), list: inputs}
	recordings, recordingsErr := log.SessionRecordings(session.ID)
	for _, recording := range recordings {
		shown.Recordings = append(shown.Recordings, p.playable(recording))
	}
	return shown, cmp.Or(err, inputsErr, recordingsErr)
}
