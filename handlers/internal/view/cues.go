package view

import (
	"fmt"
	"net/url"
	"regexp"

	"oriel/engine/info"
	"oriel/hands/cue"
)

// A Rect is a box in the percentages that SVG takes.
type Rect struct{ X, Y, Width, Height, Right string }

func percent(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) }

func rect(b cue.Box) Rect {
	return Rect{percent(b[0]), percent(b[1]), percent(b[2]), percent(b[3]), percent(b[0] + b[2])}
}

func lastLine(show info.Show) string {
	if len(show.Lines) == 0 {
		return ""
	}
	return show.Lines[len(show.Lines)-1].Text
}

// offset is a moment within a sequence.
func offset(ms int64) string { return fmt.Sprintf("%.2f s", float64(ms)/1000) }

// An EntryCard is a playbook's entry, with what a cue looks at.
type EntryCard struct {
	info.Entry
	Version string
	Areas   []Area
	Patches []Patch
}

// An Area is the box of one cue, and the colour that it looks for there, if any.
type Area struct {
	Rect
	Colour string
}

// A Patch is pixels to look for, at the place that they were cut from.
type Patch struct {
	Rect
	Address string
}

var bareHex = regexp.MustCompile(`^[0-9a-fA-F]+$`)

// EntryCards lays a playbook out.
func EntryCards(book info.Playbook) (cards []EntryCard) {
	for _, entry := range book.Entries() {
		card := EntryCard{Entry: entry, Version: info.EntriesVersion(entry)}
		if entry.Kind == info.EntryCue {
			resolved, _ := book.Cues[entry.Name].Resolve(book.Cues) // A saved playbook is whole.
			card.draw(resolved, book.Title)
		}
		cards = append(cards, card)
	}
	return cards
}

func (card *EntryCard) draw(c cue.Cue, title string) {
	for _, leaf := range c.Leaves() {
		about := leaf.Describe()
		if !about.Boxless {
			card.Areas = append(card.Areas, Area{rect(leaf.Area()), bareHex.ReplaceAllString(about.Color, "#$0")})
		}
		for _, patch := range about.Patches {
			address := "/playbooks/patch?" + url.Values{"title": {title}, "id": {info.PatchID(patch)}}.Encode()
			card.Patches = append(card.Patches, Patch{rect(patch.Crop), address})
		}
	}
}
