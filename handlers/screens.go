package handlers

import (
	"cmp"
	"net/http"

	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/handlers/internal/view"
)

const pageSize = 50

var (
	nowScreen       = &screen{Name: "now", Title: "Now", Path: "/", load: loadNow}
	sessionsScreen  = &screen{Name: "sessions", Title: "Sessions", Path: "/sessions", load: listOf(info.Log.SessionPage)}
	reportScreen    = &screen{Name: "report", Title: "Session", Path: "/sessions/{id}", Under: "sessions", load: loadReport}
	eyesScreen      = &screen{Name: "eyes", Title: "Eyes", Path: "/eyes", load: listOf(info.Log.RecordingPage)}
	recordingScreen = &screen{Name: "recording", Title: "Recording", Path: "/recordings/{id}", Under: "eyes", load: loadRecording}
	homeScreen      = &screen{Name: "home", Title: "Home", Path: "/home"}
	settingsScreen  = &screen{Name: "settings", Title: "Settings", Path: "/settings", load: loadSettings}
)

// A list is one page of records, newest first.
type list[T any] struct {
	Items []T
	Next  int64 // 0 on the last page
}

// A pager reads a page of records, and gives the id to go on from.
type pager[T any] func(before int64, limit int) ([]T, int64, error)

// pagesOf makes a pager of a read that takes one more argument first, such as a filter.
func pagesOf[A, T any](read func(A, int64, int) ([]T, int64, error), of A) pager[T] {
	return func(before int64, limit int) ([]T, int64, error) { return read(of, before, limit) }
}

func readList[T any](r *http.Request, read pager[T]) (l list[T], err error) {
	before, err := queryID(r, "before")
	if err == nil {
		l.Items, l.Next, err = read(before, pageSize)
	}
	return l, err
}

func listOf[T any](read func(info.Log, int64, int) ([]T, int64, error)) func(*Page, *http.Request) (any, error) {
	return func(p *Page, r *http.Request) (any, error) {
		return readList(r, pagesOf(read, p.engine.Log()))
	}
}

// recent is what the Now screen shows of the records.
type recent struct {
	Feed      []view.Fold
	Inputs    []info.InputRow // the last inputs of the newest session
	Messages  []info.Message
	Consoles  []info.Console
	Checklist info.Checklist
	Last      info.Session // the newest in which a game was played; zero before the first
}

func loadNow(p *Page, _ *http.Request) (any, error) { return p.readRecent(p.engine.Log()) }

func (p *Page) readRecent(log info.Log) (recent, error) {
	const feedRows, inputs, messages = 6, 5, 5
	rows, _, err := log.ActivityPage(info.Filter{NotKind: kind.Input}, 0, feedRows)
	said, saidErr := log.RecentWords(messages, pendingMessages(p.engine.State())...)
	consoles, consolesErr := p.engine.Paired()
	data := recent{Feed: view.Folded(rows, p.engine.Values().OwnerName, false), Messages: said, Consoles: consoles}
	last, found, sessionsErr := log.LastSession(info.CheckTitle)
	if found {
		data.Last = last
		data.Inputs, _, sessionsErr = log.InputPage(data.Last.ID, 0, inputs)
	}
	var checklistErr error
	data.Checklist, checklistErr = p.engine.Checklist()
	return data, cmp.Or(err, saidErr, consolesErr, sessionsErr, checklistErr)
}
