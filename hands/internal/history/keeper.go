package history

import (
	"hash/crc32"
	"time"

	"golang.org/x/time/rate"

	"oriel/hands/video"
	"oriel/hands/video/nal"
)

const (
	// A segment lasts segmentTime for each copy that it needed, which bounds the decoding for one frame.
	// In a pause it is shorter, because the frames ahead of a resume within its segment must stay.
	segmentTime, pausedSegmentTime = 2 * time.Second, time.Second

	// Compressing may take copyingShare of a core, and copyingBurst at once. A computer that is too
	// slow for that keeps fewer frames, and does not take the time from play.
	copyingShare, copyingBurst = 0.25, time.Second

	// A console that has sent nothing for stillAfter is showing a still picture, or else is cut off.
	stillAfter = 100 * time.Millisecond
)

// A keeper decides how each frame is stored. It belongs to the history's own goroutine.
type keeper struct {
	store   *store
	packer  packer
	copying *rate.Limiter // counts microseconds

	open       *segment // the one that the next frame may join, or nil
	began      time.Time
	copies     int  // in the open segment
	references int  // how many reference pictures it has
	expected   uint // the frame_num that follows them
	last       entry
	gap        bool // a frame has been left out since the last
}

func newKeeper(s *store) *keeper {
	return &keeper{store: s, copying: rate.NewLimiter(copyingShare*1e6, int(copyingBurst.Microseconds()))}
}

func (k *keeper) keep(frame video.Frame, gap bool, t timeline) {
	origin := frame.Origin()
	e := entry{arrived: frame.Arrived, number: frame.Number, sum: crc32.ChecksumIEEE(origin.Picture), gap: gap || k.gap}
	k.gap = !k.add(e, origin, t.paused())
	k.store.trim(t, frame.Arrived)
}

// add returns false if the frame is left out.
func (k *keeper) add(e entry, origin video.Origin, paused bool) bool {
	length := segmentTime
	if paused {
		length = pausedSegmentTime
	}
	age, joins := e.arrived.Sub(k.began), k.open != nil && k.open.Format == origin.Format
	if origin.Unit == nil {
		if joins = joins && age < length; joins && e.sum == k.last.sum {
			e.kind = unchanged
		}
	} else {
		e.header = summary(origin.Syntax, origin.Unit)
		if !e.header.Known && age < length { // of a stream that cannot be followed, only a copy now and then is kept
			return false
		}
		follows := e.header.Known && e.header.Number == k.expected
		// An IDR picture follows any other, but one that comes after a silence may be a new connection's.
		e.gap = e.gap || !follows && (!e.header.IDR || e.arrived.Sub(k.last.arrived) >= stillAfter)
		joins = joins && (follows || e.header.IDR) && !e.gap && k.references > 0 && age < length*time.Duration(k.copies)
		if joins && e.header.Reach <= k.references {
			e.kind = coded
		}
	}
	if e.kind == copied && k.copying.Tokens() <= 0 {
		return false
	}
	if !joins {
		k.open, k.began, k.copies, k.references = &segment{Format: origin.Format}, e.arrived, 0, 0
	}
	if !k.store.add(k.open, e, k.bytesOf(e, origin)) {
		k.open = nil
		return false
	}
	if k.last = e; e.header.Known && e.header.Reference {
		k.references++
		k.expected = (e.header.Number + 1) % (1 << origin.Syntax.NumberBits)
	}
	return true
}

func (k *keeper) bytesOf(e entry, origin video.Origin) []byte {
	if e.kind != copied {
		return origin.Unit
	}
	began := time.Now()
	packed := k.packer.pack(origin, k.copies == 0)
	k.copying.ReserveN(time.Now(), int(min(time.Since(began), copyingBurst/10).Microseconds()))
	k.copies++
	return packed
}

// summary is the header of a picture's first slice, with the furthest reach of any of them.
func summary(syntax *nal.Syntax, unit []byte) (first nal.Header) {
	for header := range syntax.Headers(unit) {
		if !header.Known {
			return nal.Header{}
		}
		if !first.Known {
			first = header
		}
		first.Reach = max(first.Reach, header.Reach)
	}
	return first
}
