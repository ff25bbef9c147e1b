package games

import (
	"encoding/json"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"

	"oriel/engine/internal/store"
)

// A library caches the last book that was read, since every input needs it. Its zero value is ready.
type library struct {
	reads singleflight.Group // many inputs may come at once

	mu      sync.Mutex
	version int // counts changes, so that a read that overlapped one is not kept
	folded  string
	book    *Book
}

// Book reads a game's playbook, which is empty when there is none.
func (l *library) Book(r store.Reader, folded string) (Book, error) {
	l.mu.Lock()
	kept, version := l.book, l.version
	known := kept != nil && l.folded == folded
	l.mu.Unlock()
	if known {
		return *kept, nil
	}
	read, err, _ := l.reads.Do(fmt.Sprint(version, " ", folded), func() (any, error) {
		book, _, err := readBook(r, folded)
		l.mu.Lock()
		defer l.mu.Unlock()
		if err == nil && version == l.version {
			l.folded, l.book = folded, &book
		}
		return book, err
	})
	return read.(Book), err
}

// Forget empties the cache. It must be called after every change to a playbook.
func (l *library) Forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.version++
	l.book = nil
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
