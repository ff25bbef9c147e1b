package session

import (
	"oriel/engine/internal/changes"
	"oriel/engine/internal/trace"
	"oriel/hands/wire"
)

// News is the side of a session that knows what each conversation has been told.
type News struct{ session *Session }

func (s *Session) News() News { return News{s} }

// told is how much of an input its sender has been told.
type told struct {
	end, holdCut     bool
	events, heldBack int
}

// holdCut reports whether a cue, or the want of a frame, ended its keep or hold.
func (in *Input) holdCut() bool {
	return in.lingered != nil && (in.lingered.Ending == wire.RanAborted || in.lingered.Ending == wire.RanBlind)
}

func (in *Input) toTell(report trace.Report) told {
	return told{end: changes.Closed(in.complete), holdCut: in.holdCut(), events: report.Count(), heldBack: len(report.HeldBack)}
}

func (in *Input) hasNews() bool { return in.toTell(in.trace.Whole()) != in.told }

// Tell is Progress for an answer that the input's sender gets. Its picture is given once.
func (n News) Tell(in *Input) Progress {
	st := n.session.lock()
	defer st.unlock()
	p := st.progress(in)
	if p.Complete {
		p.Seen, p.NoPicture = in.seen, in.noPicture
		in.seen, in.noPicture = nil, nil
	}
	in.told = in.toTell(p.Report)
	return p
}

// Untold returns a conversation's last input, if it is still under way or more has happened to it than it was told.
// That is due when the sender was waiting for it or for its picture, or counts on a hold that is gone.
func (n News) Untold(conversation string) (in *Input, due bool) {
	st := n.session.lock()
	defer st.unlock()
	in = st.last
	if in == nil || in.Conversation != conversation || !in.hasNews() && !in.unsettled() {
		return nil, false
	}
	return in, (in.Wait || in.LookNow) && changes.Closed(in.complete) && !in.told.end || in.holdCut() && !in.told.holdCut
}

// Earlier tells of the input before this one, if it had cues or a button held back, and its sender has not heard the last of that.
func (n News) Earlier(in *Input) *Progress {
	st := n.session.lock()
	defer st.unlock()
	before := in.before
	if before == nil || before.Conversation != in.Conversation || !before.hasNews() {
		return nil
	}
	if p := st.progress(before); len(before.Program.Cues) > 0 || len(p.Report.HeldBack) > before.told.heldBack {
		return &p
	}
	return nil
}
