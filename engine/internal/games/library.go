package games

import (
	"encoding/json"
	"fmt"
	"sync"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// A cachedBook is the last book that was asked for, which is kept since every input needs it.
type cachedBook struct {
	folded string
	read   func() (Book, error) // reads once, however many inputs come together
}

// Book is the playbook for a session's title.
func (m *Memory) Book(title string) (Book, error) {
	folded, cached := text.Fold(title), m.cached.Load()
	if cached == nil || cached.folded != folded {
		// The read comes after the entry is in place, so a change that it misses will drop the entry.
		cached = &cachedBook{folded, sync.OnceValues(func() (Book, error) {
			book, _, err := readBook(m.Store, folded)
			return book, code.StoreFault(err)
		})}
		m.cached.Store(cached)
	}
	book, err := cached.read()
	if err != nil {
		m.cached.CompareAndSwap(cached, nil)
	}
	return book, err
}

// readBook gets a game's playbook and its row from the store. Both are empty when there is none.
func readBook(r store.Reader, folded string) (book Book, row store.Playbook, err error) {
	row, found, err := r.Playbook(folded)
	if err != nil || !found {
		return Book{}, row, err
	}
	if err := json.Unmarshal([]byte(row.Book), &book); err != nil {
		return Book{}, row, fmt.Errorf("reading the playbook of %q: %w", row.Title, err)
	}
	return book, row, nil
}
