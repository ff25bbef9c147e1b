package session

import (
	"context"
	"strconv"
	"time"

	"oriel/engine/code"
	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxLooks     = 64              // So many may be under way at once.
	answerWithin = 6 * time.Second // This is beyond a look's own timeout. Trying cues can take half of it.
)

// Looks owns a session's requests for pictures.
type Looks struct {
	link *Link

	lock
	count     uint64
	asked     map[uint64]chan wire.Seen
	cuts      map[string]cue.Patch // These have been cut, by the crop and picture that they were written with.
	unseenRow int64                // This is the last turn's row, until that has a thumbnail.
	shrinking bool                 // A thumbnail is being made.
	ageMS     float64              // This is the age of the last picture that the agent was given.
}

func (l *Looks) hear(seen wire.Seen) {
	l.locked(func() {
		select {
		case l.asked[seen.ID] <- seen:
		default: // Whoever asked has left.
		}
	})
}

// Look asks the hands on the agent's behalf. A picture gets an id, by which patches can be cut from it.
func (l *Looks) Look(ctx context.Context, look wire.Look) (wire.Seen, error) {
	if wantsPicture(look) {
		look.Keep = l.newPictureID()
	}
	return l.Preview(ctx, look)
}

func (l *Looks) newPictureID() string { return strconv.FormatInt(l.link.slot.pictures.Add(1), 10) }

func wantsPicture(look wire.Look) bool { return !look.Blank && look.Cut == nil }

// Preview is Look for a picture that the agent will not see.
func (l *Looks) Preview(ctx context.Context, look wire.Look) (wire.Seen, error) {
	answer := make(chan wire.Seen, 1)
	var asked bool
	l.locked(func() {
		l.count++
		look.ID = l.count
		asked = len(l.asked) < maxLooks && l.link.send(wire.Request{Look: &look})
		l.asked[look.ID] = answer
	})
	defer l.locked(func() { delete(l.asked, look.ID) })
	var seen wire.Seen
	if asked {
		ctx, cancel := context.WithTimeout(ctx, look.Timeout+answerWithin)
		defer cancel()
		select {
		case seen = <-answer:
		case <-l.link.ended:
		case <-ctx.Done():
			l.link.send(wire.Request{Cancel: &look.ID})
		}
	}
	if !asked && l.link.read().end == nil {
		return seen, code.Refusef(code.SlowDown, "Too many looks are under way. Look once at a time.")
	}
	return seen, l.link.checkSeen(seen, wantsPicture(look) || seen.ID == 0)
}

// checkSeen says why the hands' answer to a look is of no use, if it is not.
func (l *Link) checkSeen(seen wire.Seen, wantsPicture bool) error {
	switch end := l.read().end; {
	case end != nil:
		return end.Refusal()
	case seen.Failure != nil:
		return code.Refuse(seen.Failure.Code, seen.Failure)
	case len(seen.JPEG) == 0 && wantsPicture:
		return noFrame(seen.Sight)
	}
	return nil
}

// Shown notes a picture that the agent was given. The first after an input is filed with it, off the path of her answer.
func (l *Looks) Shown(picture []byte, ageMS float64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ageMS = ageMS
	if l.unseenRow == 0 || l.shrinking || l.link.read().closed {
		return
	}
	row := l.unseenRow
	l.unseenRow, l.shrinking = 0, true
	l.link.slot.work.Go(func() {
		defer l.locked(func() { l.shrinking = false })
		if small, err := video.Thumbnail(picture); err == nil {
			l.link.slot.Listener.InputSeen(row, ageMS, small)
		}
	})
}
