package door

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

type getPlaybookArgs struct {
	Title  string   `json:"title,omitempty" jsonschema:"The game. Left out, the games that have any."`
	Names  []string `json:"names,omitempty" jsonschema:"Only these cues and macros."`
	Cursor ID       `json:"cursor,omitempty" jsonschema:"A page's next."`
}

type playbookData struct {
	Title     string `json:"title"`
	Notes     string `json:"notes"`
	NotesNext *int   `json:"notes_next,omitempty,string"`
	info.Book
	LeftOut     []string `json:"left_out,omitempty"`
	MoreLeftOut int      `json:"more_left_out,omitempty"`
}

// An entryPart is a piece of the JSON of an entry that is too long for one answer.
type entryPart struct {
	Title string `json:"title"`
	Part  string `json:"part"`
	Next  *ID    `json:"next"`
}

// partOf starts at a cursor that counts characters.
func partOf(title string, entry info.Book, cursor ID, room int) engine.Result {
	text := []rune(string(encode(entry)))
	rest := text[min(int(cursor), len(text)):]
	data := entryPart{Title: title, Next: new(ID(len(text)))}
	n := max(sort.Search(len(rest), func(n int) bool {
		data.Part = string(rest[:n+1])
		return len(encode(data)) > room
	}), min(len(rest), 1))
	data.Part, data.Next = string(rest[:n]), nil
	summary := "The last part of the entry's JSON."
	if n < len(rest) {
		data.Next = new(cursor + ID(n))
		summary = fmt.Sprintf("The entry is long, so this is a part of its JSON. For more, call again with cursor %q.", data.Next)
	}
	return engine.Result{Summary: summary, Data: data}
}

// readingBooks bounds the memory of calls that are small themselves, and each read a whole playbook.
var readingBooks = make(chan struct{}, 2)

func getPlaybook(c call, a *getPlaybookArgs) (engine.Result, error) {
	if strings.TrimSpace(a.Title) == "" {
		games, err := c.Games()
		if err != nil {
			return engine.Result{}, err
		}
		return pageByPlace(c, paging{Cursor: a.Cursor}, "game", games)
	}
	readingBooks <- struct{}{}
	defer func() { <-readingBooks }()
	saved, err := c.Playbook(a.Title)
	if err != nil {
		return engine.Result{}, err
	}
	data, free := playbookData{Title: saved.Title, Book: saved.WithoutPixels(a.Names...)}, room(c.Unheard(c.by))
	summary := fmt.Sprintf("The playbook of “%s”. Cues: %d, macros: %d.", saved.Title, len(saved.Cues), len(saved.Macros))
	if len(a.Names) == 0 {
		data.Notes, data.NotesNext, err = c.NotesThatFit(c.by, a.Title, func(notes string) bool {
			return len(encode(data))+len(encode(notes))+len(`,"notes_next":"10000"`) <= free
		})
	}
	if data.NotesNext != nil {
		summary += " get_notes has the rest of the notes."
	}
	data.fit(free)
	if len(a.Names) > 0 { // An entry that is too long for any answer must still count as seen.
		c.ShowedEntries(c.by, saved, saved.WithoutPixels(a.Names...))
	} else {
		c.ShowedEntries(c.by, saved, data.Book)
	}
	if len(a.Names) == 1 && (data.LeftOut != nil || a.Cursor != 0) {
		return partOf(saved.Title, saved.WithoutPixels(a.Names...), a.Cursor, free), nil
	}
	if data.LeftOut != nil {
		summary += " Ask for those in left_out with names, a long one by itself."
	}
	return engine.Result{Summary: summary, Data: data}, err
}

// fit leaves out the largest entries, and names them.
func (d *playbookData) fit(room int) {
	entries := append(sized(d.Cues), sized(d.Macros)...)
	slices.SortStableFunc(entries, func(a, b sizedEntry) int { return b.size - a.size })
	var left int
	for _, entry := range entries {
		left += entry.size
	}
	for left > room || len(encode(d)) > room { // The first test spares encoding a large playbook again and again.
		switch {
		case len(entries) > 0:
			entries[0].remove()
			d.LeftOut, left, entries = append(d.LeftOut, entries[0].name), left-entries[0].size, entries[1:]
		case len(d.LeftOut) > 0:
			d.LeftOut, d.MoreLeftOut = d.LeftOut[:len(d.LeftOut)-1], d.MoreLeftOut+1
		default:
			return
		}
	}
}

type sizedEntry struct {
	name   string
	size   int
	remove func()
}

func sized[T any](entries map[string]T) (list []sizedEntry) {
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		list = append(list, sizedEntry{name, len(encode(entries[name])), func() { delete(entries, name) }})
	}
	return list
}

type setPlaybookArgs struct {
	Title  string                 `json:"title,omitempty" jsonschema:"The game (the open one)."`
	Cues   map[string]*cue.Cue    `json:"cues,omitempty" jsonschema:"Cues by name; null removes one, and a lone above or below adjusts it."`
	Macros map[string]*[]pad.Step `json:"macros,omitempty" jsonschema:"Lists of steps by name. pause and resume replace the tap of options."`
}

func setPlaybook(c call, a *setPlaybookArgs) (engine.Result, error) {
	return c.SetPlaybook(c.ctx, c.by, a.Title, engine.PlaybookChange{Cues: a.Cues, Macros: a.Macros})
}

// withBrief adds the brief to a conversation's first answer in a session, in the room that is left.
func (d *door) withBrief(q request, data []byte, unheard []info.Coaching) []byte {
	free := room(unheard) - len(data) - len(`,"brief":`)
	var requestID string
	if q.record.Once {
		requestID = q.record.RequestID
	}
	if brief := d.engine.Brief(q.by, requestID, func(b *info.Brief) bool { return len(encode(b)) <= free }); brief != nil {
		return withField(data, "brief", encode(brief))
	}
	return data
}
