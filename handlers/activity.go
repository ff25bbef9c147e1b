package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/handlers/door"
	"oriel/handlers/internal/view"
)

var (
	activityScreen = &screen{Name: "activity", Title: "Activity", Path: "/activity", filters: true, load: loadActivity}
	receiptsScreen = &screen{
		Name: "receipts", Title: "Receipts", Path: "/receipts", Under: "activity", filters: true, load: loadReceipts,
	}
	receiptScreen = &screen{Name: "receipt", Title: "Receipt", Path: "/receipts/{id}", Under: "activity", load: loadReceipt}
)

const maxSearch = 1000 // bytes

var errLongSearch = badArgs("A search takes at most %d bytes.", maxSearch)

type activityData struct {
	list[view.Fold]
	Filter        info.Filter
	Actors, Kinds []string
}

func readFilter(e *engine.Engine, r *http.Request) (info.Filter, error) {
	field := func(name string) string { return strings.TrimSpace(asked(r, name)) }
	session, err := queryID(r, "session")
	f := info.Filter{Who: strings.ToLower(field("actor")), Kind: strings.ToLower(field("kind")), Text: field("q"), Session: session}
	if field("inputs") == "hide" && f.Kind == "" {
		f.NotKind = kind.Input
	}
	f.Refusals, f.Owner = f.Kind == kind.Refused, e.Values().OwnerName
	for _, action := range door.Catalogue() {
		if action.Effect == door.Poll {
			f.Polled = append(f.Polled, action.Name)
		}
	}
	switch {
	case len(f.Text) > maxSearch:
		return f, errLongSearch
	case f.Kind != "" && !slices.Contains(kind.All(), f.Kind):
		return f, badArgs("There is no kind of activity “%.40s”.", f.Kind)
	}
	return f, err
}

func loadActivity(p *Page, r *http.Request) (any, error) {
	log := p.engine.Log()
	actors, err := log.Actors()
	if err != nil {
		return nil, err
	}
	filter, err := readFilter(p.engine, r)
	data := activityData{Filter: filter, Actors: actors, Kinds: slices.Sorted(slices.Values(kind.All()))}
	if err != nil {
		return data, err
	}
	rows, err := readList(r, pagesOf(log.ActivityPage, filter))
	data.Items, data.Next = view.Folded(rows.Items, filter.Owner, filter.Kind == "" && filter.Text == ""), rows.Next
	return data, err
}

var outcomes = []string{code.Done, code.Draft, code.Refused, code.Failed}

type receiptsData struct {
	list[info.Receipt]
	Filter   info.ReceiptFilter
	Outcomes []string
}

func readReceiptFilter(e *engine.Engine, r *http.Request) (info.ReceiptFilter, error) {
	f := info.ReceiptFilter{Outcome: folded(asked(r, "outcome")), Text: strings.TrimSpace(asked(r, "q")), Owner: e.Values().OwnerName}
	switch {
	case len(f.Text) > maxSearch:
		return f, errLongSearch
	case f.Outcome != "" && !slices.Contains(outcomes, f.Outcome):
		return f, badArgs("There is no outcome “%.40s”.", f.Outcome)
	}
	return f, nil
}

func loadReceipts(p *Page, r *http.Request) (any, error) {
	filter, err := readReceiptFilter(p.engine, r)
	data := receiptsData{Filter: filter, Outcomes: outcomes}
	if err == nil {
		data.list, err = readList(r, pagesOf(p.engine.Log().FindReceipts, filter))
	}
	return data, err
}

func loadReceipt(p *Page, r *http.Request) (any, error) {
	receipt, found, err := p.engine.Log().Receipt(pathID(r))
	if !found {
		return nil, cmp.Or(err, notFound("receipt"))
	}
	return receipt, nil
}

func (p *Page) undo(w http.ResponseWriter, r *http.Request) {
	result, err := p.engine.Undo(engine.Dad(), pathID(r))
	if err != nil {
		p.refuseShowingNotes(w, r, activityScreen, err)
		return
	}
	p.done(w, r, activityScreen, result.Summary)
}
