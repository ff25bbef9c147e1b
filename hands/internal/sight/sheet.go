package sight

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// A tile is one frame of a picture.
type tile struct {
	video.Frame
	label    string
	detail   *[4]float64 // A collected view has only this box of its frame.
	outlines []video.Outline
	held     *pad.State // A tile of the past has the agent's controller, and the value of each cue that was tried.
	values   []float64
	double   bool   // The next tile shows the same moment.
	through  string // This is the label of the last tile that was left out for being like this one.
}

// A sheet is what one picture is to show.
type sheet struct {
	tiles  []tile
	clock  func(stamp time.Time) time.Duration // This gives a frame's time as the agent counts it.
	counts wire.Tiles
	failed bool // Some tiles were lost to a panic.
}

// since is a clock that counts from a time. A frame from before then was on the screen at 0.
func since(zero time.Time) func(time.Time) time.Duration {
	return func(stamp time.Time) time.Duration { return max(stamp.Sub(zero), 0) }
}

// dropDoubles leaves one tile of each run that shows the same: the first, or the last of the whole sheet.
func (s *sheet) dropDoubles(crop *[4]float64) {
	var kept []tile
	for i, t := range s.tiles {
		n := len(kept) - 1
		if n < 0 || !kept[n].double && !kept[n].sameAs(t, crop) {
			kept = append(kept, t)
			continue
		}
		s.counts.Alike++
		if kept[n].label != "" {
			t.label, t.through = kept[n].label, cmp.Or(t.label, kept[n].through)
		}
		if i == len(s.tiles)-1 || kept[n].double || kept[n].detail != nil {
			kept[n] = t
		} else {
			kept[n].label, kept[n].through = t.label, t.through
		}
	}
	s.tiles = kept
}

// sameAs reports whether the next tile adds nothing.
// A view of a small box shows it larger than a frame does, so such a view always stays.
func (t tile) sameAs(next tile, crop *[4]float64) bool {
	switch {
	case next.detail != nil:
		return false
	case t.detail == nil:
		return video.Alike(t.Frame, next.Frame, *cmp.Or(crop, (*[4]float64)(&cue.Whole)))
	case crop != nil || t.detail[2]*t.detail[3] < 0.5:
		return false
	}
	view, _ := next.Detail(*t.detail, viewPixels)
	return video.Alike(t.Frame, view, cue.Whole)
}

// show encodes the sheet as the look's picture, and keeps that if the agent will see it.
func (m *Monitor) show(look wire.Look, s sheet, seen *wire.Seen) error {
	if s.failed {
		return errFailed
	}
	m.encoders <- struct{}{}
	defer func() { <-m.encoders }()
	s.dropDoubles(look.View.Crop)
	tiles := make([]video.Tile, len(s.tiles))
	for i, t := range s.tiles {
		overlay := video.Overlay{Brighten: look.Brighten, Grid: look.Grid && i == len(tiles)-1, Outlines: t.outlines}
		tiles[i] = video.Tile{Image: t.Image, Shows: t.detail, Overlay: overlay}
		if len(tiles) > 1 || t.held != nil {
			at := s.clock(t.Arrived)
			seen.Moments, tiles[i].Label = append(seen.Moments, at), t.caption(at)
		}
		if t.held != nil {
			seen.Pads = append(seen.Pads, *t.held)
		}
		for n := range min(len(t.values), len(seen.Cues)) {
			seen.Cues[n].Values = append(seen.Cues[n].Values, t.values[n])
		}
	}
	var picture video.Picture
	var err error
	switch only := tiles[0]; {
	case len(tiles) > 1:
		picture, err = video.Tiles(tiles, look.View)
		seen.Places = placesOf(picture)
	case only.Overlay.Empty():
		picture, err = m.latest.Show(s.tiles[0].Frame, look.View)
	default:
		picture, err = video.EncodeWith(only.Image, look.View, only.Overlay)
	}
	if err != nil {
		return err
	}
	seen.JPEG, seen.Width, seen.Height, seen.Tiles = picture.JPEG, picture.Width, picture.Height, s.counts
	if seen.Picture = look.Keep; look.Keep != "" {
		m.pictures.keep(look.Keep, picture, s.tiles)
		m.recent.restart(s.tiles[len(tiles)-1].Frame)
	}
	return nil
}

func (t tile) caption(at time.Duration) string {
	words := []string{fmt.Sprintf("%d ms", at.Milliseconds()), t.label}
	if t.through != "" {
		words[1] += " until " + t.through
	}
	if t.held != nil {
		words = append(words, "holding "+t.held.String())
	}
	if t.Damaged {
		words = append(words, "damaged")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "  ")
}

// placesOf gives each tile's box, in fractions of the picture.
func placesOf(picture video.Picture) (places [][4]float64) {
	share := func(pixels, of int) float64 { return math.Round(1e3*float64(pixels)/float64(of)) / 1e3 }
	for _, part := range picture.Parts {
		in, w, h := part.In, picture.Width, picture.Height
		places = append(places, [4]float64{share(in.Min.X, w), share(in.Min.Y, h), share(in.Dx(), w), share(in.Dy(), h)})
	}
	return places
}
