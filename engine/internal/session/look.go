package session

import (
	"context"
	"strconv"
	"time"

	"oriel/engine/code"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxLooks     = 64              // under way at once
	answerWithin = 6 * time.Second // beyond a look's own timeout; trying cues can take half of it
)

// looks are a session's requests for pictures.
type looks struct {
	lookIDs   uint64
	asked     map[uint64]chan wire.Seen
	unseen    *Input // the last input, until it has a thumbnail
	shrinking bool   // a thumbnail is being made
	lookAgeMS float64
}

// Look asks the hands on the agent's behalf. A picture gets an id, by which patches can be cut from it.
func (s *Session) Look(ctx context.Context, look wire.Look) (wire.Seen, error) {
	if wantsPicture(look) {
		look.Keep = strconv.FormatInt(s.slot.pictures.Add(1), 10)
	}
	return s.Preview(ctx, look)
}

func wantsPicture(look wire.Look) bool { return !look.Blank && look.Cut == nil }

// Preview is Look for a picture that the agent will not see.
func (s *Session) Preview(ctx context.Context, look wire.Look) (wire.Seen, error) {
	answer := make(chan wire.Seen, 1)
	var asked bool
	s.with(func(st *state) {
		st.lookIDs++
		look.ID = st.lookIDs
		asked = len(st.asked) < maxLooks && st.hands.Send(wire.Request{Look: &look})
		st.asked[look.ID] = answer
	})
	defer s.with(func(st *state) { delete(st.asked, look.ID) })
	var seen wire.Seen
	if asked {
		ctx, cancel := context.WithTimeout(ctx, look.Timeout+answerWithin)
		defer cancel()
		select {
		case seen = <-answer:
		case <-s.ended:
		case <-ctx.Done():
			s.with(func(st *state) { st.hands.Send(wire.Request{Cancel: &look.ID}) })
		}
	}
	switch end := s.lastEnd(); {
	case end != nil:
		return seen, end.Refusal()
	case !asked:
		return seen, code.Refusef(code.SlowDown, "Too many looks are under way. Look once at a time.")
	case seen.Failure != nil:
		return seen, code.Refuse(seen.Failure.Code, seen.Failure)
	case len(seen.JPEG) == 0 && (wantsPicture(look) || seen.ID == 0):
		return seen, noFrame(seen.Sight)
	}
	return seen, nil
}

// Shown notes a picture that the agent was given. The first after an input is filed with it, off the path of her answer.
func (s *Session) Shown(picture []byte, ageMS float64) {
	st := s.lock()
	defer st.unlock()
	st.lookAgeMS = ageMS
	if st.unseen == nil || st.shrinking || st.over() {
		return
	}
	row := st.unseen.row
	st.unseen, st.shrinking = nil, true
	s.slot.work.Go(func() {
		defer s.with(func(st *state) { st.shrinking = false })
		if small, err := video.Thumbnail(picture); err == nil {
			s.slot.Listener.InputSeen(row, ageMS, small)
		}
	})
}
