package games

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"oriel/engine/internal/access"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

const (
	// partBytes is the largest part as JSON. It leaves room for the rest of an answer of 8 KiB.
	partBytes   = 5500
	maxReadings = 2000
)

// NotesVersion is a hash of a text.
func NotesVersion(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// A NotesPart is as much of a game's notes as one answer holds.
type NotesPart struct {
	Title     string `json:"title"`
	Text      string `json:"text"`
	ChangedBy string `json:"changed_by,omitempty"`
	Next      int    `json:"next,omitempty,string"` // the character at which the rest begins
}

// HowToReadOn tells an agent how to get the rest of the notes. It is empty for the last part.
func (p NotesPart) HowToReadOn() string {
	return text.When(p.Next > 0, fmt.Sprintf(`Read the rest with get_notes and "cursor": "%d".`, p.Next))
}

// UnseenNotes is the data of a write that was refused because it would replace unread notes.
type UnseenNotes struct {
	NotesPart
	Yours   string      `json:"yours,omitempty"` // the refused text, if there is room for it
	Stored  store.Notes `json:"-"`
	Refused string      `json:"-"`
}

// readers remembers how far each conversation has read. Its zero value is ready.
type readers struct {
	mu       sync.Mutex
	readings []reading // the least recent first
}

type reading struct {
	reader, folded, version string
	upTo                    int    // how many characters have been read from the start
	shown                   bool   // some of it was shown, which matters if the text is empty
	refused                 string // the last write that was refused for not having read it
}

// update changes what the reader has read of this very text, and makes that the most recent reading.
func (r *readers) update(reader string, n store.Notes, change func(*reading)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := reading{reader: reader, folded: n.Folded, version: NotesVersion(n.Text)}
	if i := slices.IndexFunc(r.readings, func(was reading) bool { return was.reader == reader && was.folded == n.Folded }); i >= 0 {
		if r.readings[i].version == now.version {
			now = r.readings[i]
		}
		r.readings = slices.Delete(r.readings, i, i+1)
	}
	change(&now)
	r.readings = append(r.readings[max(len(r.readings)-maxReadings+1, 0):], now)
}

// partFrom is the part that begins at a character.
func partFrom(n store.Notes, from int) NotesPart {
	text := []rune(n.Text)
	from = min(from, len(text))
	end := from
	for room := partBytes; end < len(text); end++ {
		room -= jsonSize(string(text[end]))
		if room < 0 {
			break
		}
	}
	part := NotesPart{Title: n.Title, Text: string(text[from:end]), ChangedBy: n.ChangedBy}
	if end < len(text) {
		part.Next = end
	}
	return part
}

// ShowNotes gives a part of the notes and counts it as seen. Only notes that were seen may be replaced.
func (m *Memory) ShowNotes(who access.Identity, n store.Notes, from int) NotesPart {
	part, length := partFrom(n, from), utf8.RuneCountInString(n.Text)
	m.readers.update(who.Conversation, n, func(read *reading) {
		if min(from, length) <= read.upTo {
			read.upTo, read.shown = max(read.upTo, cmp.Or(part.Next, length)), true
		}
	})
	return part
}

// Wrote counts the reader's own text as read.
func (r *readers) Wrote(reader string, n store.Notes) {
	r.update(reader, n, func(read *reading) { read.upTo, read.shown = utf8.RuneCountInString(n.Text), true })
}

// MayReplace reports whether the reader has read all of n. attempt may name the write. A refused
// write then stays refused if it is merely sent again, as it is after a lost answer.
func (r *readers) MayReplace(reader string, n store.Notes, attempt string) (may bool) {
	r.update(reader, n, func(read *reading) {
		may = read.shown && read.upTo == utf8.RuneCountInString(n.Text) && (attempt == "" || attempt != read.refused)
		if !may {
			read.refused = attempt
		}
	})
	return may
}

// jsonSize is the bytes that a text takes in JSON.
func jsonSize(text string) int {
	encoded, _ := json.Marshal(text) // strings always encode
	return len(encoded) - len(`""`)
}
