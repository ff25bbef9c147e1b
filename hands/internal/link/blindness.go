package link

import (
	"time"

	"oriel/hands/remoteplay"
)

const (
	blindCheck = 250 * time.Millisecond
	// unheededLimit is eight requests for a key frame.
	unheededLimit = 4 * time.Second
	// After maxBlindRedials there is no other until she has seen for curedAfter, since they are no cure.
	maxBlindRedials = 3
	curedAfter      = time.Minute
)

// A blindness decides when a connection is given up for the key frame that the next one starts with.
type blindness struct {
	redials int
	seen    time.Duration // how long she has had a picture since the last
}

// callsForRedial is asked every blindCheck, and counts each yes.
func (b *blindness) callsForRedial(health remoteplay.Health, decoderNeedsKey bool) bool {
	switch {
	case !decoderNeedsKey && !health.Damaged:
		if b.seen += blindCheck; b.seen >= curedAfter {
			b.redials = 0
		}
	case health.Unheeded >= unheededLimit && b.redials < maxBlindRedials:
		b.redials, b.seen = b.redials+1, 0
		return true
	}
	return false
}
