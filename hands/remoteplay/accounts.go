package remoteplay

import (
	"math"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	reportEvery         = 200 * time.Millisecond
	reportsPerHeartbeat = 5
	reportsPerLog       = 50
	// A link that is dead in either direction is out after 3 s. It is given up only
	// when the console will have dropped the session too, and so takes a new one.
	outageAfterSilence = 3 * time.Second
	hangUpAfter        = 45 * time.Second
	keyAgainAfter      = 500 * time.Millisecond
	// A console lowers its bitrate by the loss reported, so at most one packet in twenty is admitted to.
	admittedLoss = 20
)

// The accounts of a stream are what it has heard and lost. They read no clock.
type accounts struct {
	Health

	heard           bool
	awaited         uint32
	silent, unheard time.Duration

	media          [2]counter // video and audio
	received, sent int

	tally     tally
	keyWanted bool // a caller wants a key frame, and no other repair will do
	keyAsked  time.Time

	newest, recent uint16 // the last whole frame, and how many there have been, up to av.Remembered
	unheededSince  time.Time
}

// A tally is what the log is told of loss.
type tally struct{ packets, lost, badFrames int }

type counter struct {
	started bool
	highest uint16
}

func (a *accounts) hear(now time.Time) { a.heard, a.LastHeard = true, now }

// count notes a packet of video or sound, whose index is stride more than that of the one before.
func (a *accounts) count(kind takion.Kind, index uint16, stride int) {
	c := &a.media[kind-takion.Video]
	if !c.started {
		c.started, c.highest = true, index-uint16(stride)
	}
	a.received++
	if step := int16(index - c.highest); step > 0 {
		a.sent, c.highest = a.sent+int(step)/stride, index
	}
}

// report gives the packets received and lost since the last report. Loss that is not admitted to
// counts as received.
func (a *accounts) report() (received, lost uint16) {
	missing := max(a.sent-a.received, 0)
	all := min(a.received+missing, math.MaxUint16)
	admitted := min(missing, all/admittedLoss)
	a.tally.packets += all
	a.tally.lost += missing
	a.received, a.sent = 0, 0
	return uint16(all - admitted), uint16(admitted)
}

// deadFor says how long the link has been dead. It is called once for each report, with the oldest
// message that has no acknowledgement. It counts in reports, so a pause of this process is not
// blamed on the link.
func (a *accounts) deadFor(awaited uint32, waiting bool) time.Duration {
	a.silent, a.unheard = a.silent+reportEvery, a.unheard+reportEvery
	if a.heard {
		a.silent = 0
	}
	if !waiting || awaited != a.awaited {
		a.unheard = 0
	}
	a.heard, a.awaited = false, awaited
	dead := max(a.silent, a.unheard)
	if dead > 0 {
		a.excuse()
	}
	return dead
}

// keyRequests returns the requests for a key frame that are due. A console may ignore them, so when
// a caller wants one, every recent frame is reported as bad too. Only a key frame can repair that.
func (a *accounts) keyRequests(now time.Time) []message.Message {
	if !a.keyWanted && !a.Damaged || now.Sub(a.keyAsked) < keyAgainAfter {
		return nil
	}
	a.keyAsked = now
	requests := []message.Message{{Type: message.IDRRequest}}
	if a.keyWanted && a.recent > 0 {
		requests = append(requests, message.Message{Type: message.CorruptFrame, First: a.newest - a.recent + 1, Last: a.newest})
	}
	return requests
}

// frame notes a whole frame.
func (a *accounts) frame(f av.Frame, good, key bool) {
	a.newest, a.recent, a.Damaged = f.Index, min(a.recent+1, av.Remembered), !good
	if key {
		a.keyWanted, a.keyAsked = false, time.Time{}
	}
	switch {
	case good && !a.keyWanted:
		a.excuse()
	case a.unheededSince.IsZero():
		a.unheededSince = f.Arrived
	default:
		a.Unheeded = f.Arrived.Sub(a.unheededSince)
	}
}

// excuse resets Unheeded, because the console has answered or a packet may have been lost.
func (a *accounts) excuse() { a.Unheeded, a.unheededSince = 0, time.Time{} }
