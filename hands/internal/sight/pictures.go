package sight

import (
	"errors"
	"fmt"
	"image"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/panics"
	"oriel/hands/video"
)

const (
	keptPictures = 16

	// A kept frame is compressed after this long, which delays no answer and is never reached in a flood of looks.
	compressAfter   = time.Second
	compressQuality = 93
	compressPixels  = 100_000 // A smaller frame is not worth compressing.
)

// pictures are the latest that the agent was shown, with their frames at the source's resolution.
type pictures struct {
	mu   sync.Mutex
	kept []picture // The oldest is first.
}

type picture struct {
	id        string
	size      image.Point
	parts     []video.Part
	originals []*original // There is one for each part.
}

// An original is a frame, or a detail of one. It is raw at first, and is compressed later.
type original struct {
	covers cue.Box // This is the part of the frame that it has.

	mu    sync.Mutex
	frame video.Frame
	jpeg  []byte
}

// keep remembers a picture under its id, and holds the frames of its tiles.
func (p *pictures) keep(id string, shown video.Picture, tiles []tile) {
	kept := picture{id: id, size: image.Pt(shown.Width, shown.Height), parts: shown.Parts}
	for i, t := range tiles {
		s := &original{covers: cue.Whole, frame: t.Hold()}
		if t.detail != nil {
			s.covers = *t.detail
		}
		time.AfterFunc(compressAfter+time.Duration(i)*20*time.Millisecond, func() { panics.Survived(s.compress) })
		kept.originals = append(kept.originals, s)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kept = append(p.kept, kept)
	if len(p.kept) > keptPictures {
		for _, s := range p.kept[0].originals {
			s.replace(nil)
		}
		p.kept = slices.Delete(p.kept, 0, 1)
	}
}

func (s *original) compress() {
	frame, err := s.open()
	if err != nil { // Its picture is no longer kept.
		return
	}
	defer frame.Release()
	size := frame.Image.Rect.Size()
	if size.X*size.Y < compressPixels {
		return
	}
	packed, err := video.Encode(frame.Image, video.View{Width: size.X, Quality: compressQuality})
	if err != nil {
		slog.Warn("a kept picture stays uncompressed", "err", err)
		return
	}
	s.replace(slices.Clone(packed.JPEG))
}

// replace hands the raw frame back to the decoder, and keeps the JPEG in its place if there is one.
func (s *original) replace(jpeg []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frame.Release()
	s.frame, s.jpeg = video.Frame{}, jpeg
}

var errDropped = errors.New("the picture has just left the last 16. Look, and crop that picture")

// open returns the frame, held.
func (s *original) open() (video.Frame, error) {
	s.mu.Lock()
	frame, jpeg := s.frame.Hold(), s.jpeg
	s.mu.Unlock()
	switch {
	case frame.Image != nil:
		return frame, nil
	case jpeg == nil:
		return frame, errDropped
	}
	img, err := video.Decode(jpeg)
	return video.Frame{Image: img}, err
}

// newest holds the present frame of the last picture. Its Image is nil if there is none.
func (p *pictures) newest() video.Frame {
	p.mu.Lock()
	var originals []*original
	if n := len(p.kept); n > 0 {
		originals = p.kept[n-1].originals
	}
	p.mu.Unlock()
	if originals == nil {
		return video.Frame{}
	}
	frame, _ := originals[len(originals)-1].open() // Without it, changed has nothing to compare with, and reads 0.
	return frame
}

// cut gives a patch its pixels. Its crop is in fractions of the picture as that was shown.
func (p *pictures) cut(patch cue.Patch) (cue.Patch, error) {
	shown, err := p.find(patch.Picture)
	if err != nil {
		return cue.Patch{}, err
	}
	i, box := shown.locate(patch.Crop)
	if i < 0 {
		return cue.Patch{}, fmt.Errorf("picture %q is tiled, and the crop does not lie within one tile. "+
			"Give it in fractions of the whole picture, or crop a plain look", patch.Picture)
	}
	s := shown.originals[i]
	frame, err := s.open()
	if err != nil {
		return cue.Patch{}, err
	}
	defer frame.Release()
	c := s.covers
	return cue.Cut(frame.Image, c, cue.Box{max(box[0]-c[0], 0) / c[2], max(box[1]-c[1], 0) / c[3], box[2] / c[2], box[3] / c[3]})
}

func (p *pictures) find(id string) (picture, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.kept, func(kept picture) bool { return kept.id == id }); i >= 0 {
		return p.kept[i], nil
	}
	newest := "there has been none since play opened"
	if n := len(p.kept); n > 0 {
		newest = fmt.Sprintf("the newest is %q", p.kept[n-1].id)
	}
	return picture{}, fmt.Errorf("picture %q is not among the console's last %d (%s). Look, and crop that picture; "+
		"a cue saved with set_playbook keeps its pixels", id, keptPictures, newest)
}

// locate finds the part that holds most of a crop, and the crop's box in that part's frame. It gives -1 if none does.
func (p picture) locate(crop cue.Box) (int, cue.Box) {
	for i, part := range p.parts {
		var box cue.Box
		inside := 1.0
		for axis, span := range [2][3]int{{p.size.X, part.In.Min.X, part.In.Max.X}, {p.size.Y, part.In.Min.Y, part.In.Max.Y}} {
			n, low, high := float64(span[0]), float64(span[1]), float64(span[2])
			from, to := math.Max(crop[axis]*n, low), math.Min((crop[axis]+crop[axis+2])*n, high)
			scale := part.Shows[axis+2] / (high - low)
			box[axis], box[axis+2] = part.Shows[axis]+(from-low)*scale, (to-from)*scale
			inside *= max(to-from, 0) / (crop[axis+2] * n)
		}
		if inside > 0.6 || len(p.parts) == 1 && inside > 0 {
			return i, box
		}
	}
	return -1, cue.Box{}
}
