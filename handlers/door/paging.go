package door

import (
	"cmp"
	"fmt"

	"oriel/engine"
	"oriel/engine/lenient"
)

const (
	defaultPage = 50
	maxPage     = 200
)

type paging struct {
	Limit  int `json:"limit,omitempty" jsonschema:"Most items (50)."`
	Cursor ID  `json:"cursor,omitempty" jsonschema:"A page's next."`
}

func (p paging) limit() (int, error) {
	if p.Limit < 0 {
		return 0, badArgs(lenient.Mistakef("%d is less than 1", p.Limit), "limit", `{"limit": 20}`)
	}
	return min(cmp.Or(p.Limit, defaultPage), maxPage), nil
}

type page[T any] struct {
	Items []T `json:"items"`
	Next  *ID `json:"next"`
}

// pageByID pages a list that grows at its head. The cursor is the last id given, so new rows move nothing.
func pageByID[T any](c call, p paging, thing string, id func(T) int64, fetch func(before int64, limit int) ([]T, int64, error)) (engine.Result, error) {
	limit, err := p.limit()
	if err != nil {
		return engine.Result{}, err
	}
	items, next, err := fetch(int64(p.Cursor), limit)
	if n := pageLength(c, items); n < len(items) {
		items, next = items[:n], id(items[n-1])
	}
	return paged(thing, items, ID(next)), err
}

// pageByPlace pages a short list that keeps its order. The cursor counts the items given.
func pageByPlace[T any](c call, p paging, thing string, all []T) (engine.Result, error) {
	limit, err := p.limit()
	rest := all[min(int(p.Cursor), len(all)):]
	var next ID
	if n := min(pageLength(c, rest), limit); n < len(rest) {
		rest, next = rest[:n], p.Cursor+ID(n)
	}
	return paged(thing, rest, next), err
}

// pageLength is never 0 for a list with items, so that paging always moves on.
func pageLength[T any](c call, items []T) int {
	return max(fitting(items, room(c.Unheard(c.by))-len(`{"items":[],"next":"9223372036854775807"}`)), min(len(items), 1))
}

func paged[T any](thing string, items []T, next ID) engine.Result {
	data := page[T]{Items: append([]T{}, items...)}
	if len(items) != 1 {
		thing += "s"
	}
	summary := fmt.Sprintf("%d %s.", len(items), thing)
	if next != 0 {
		data.Next = &next
		summary += fmt.Sprintf(" For more, call again with cursor %q.", next)
	}
	return engine.Result{Summary: summary, Data: data}
}
