package av

import (
	"slices"
	"time"
)

const (
	// The window and maxUnits bound an Assembler's memory to about 6 MB.
	window   = 4
	maxUnits = 1024 // real frames stay under 512

	stragglerWait = 16 * time.Millisecond  // the wait for a frame that a later one has overtaken
	tailWait      = 250 * time.Millisecond // the wait for the rest of the newest frame
)

// A Frame is one whole picture.
type Frame struct {
	Index   uint16
	Profile int
	Data    []byte // newly allocated
	Arrived time.Time
}

// An Assembler turns packets into frames, in order, each as soon as it can be
// had. It reads no clock. The zero value needs only its two functions.
type Assembler struct {
	OnFrame func(Frame)
	OnLoss  func(first, last uint16)

	started bool
	next    uint16
	slots   [window]slot
}

type slot struct {
	units          [][]byte // an empty one is missing; their memory is reused
	source, have   int
	profile        int
	first, touched time.Time
}

func (s *slot) whole() bool { return s.have > 0 && s.have >= s.source }

func (a *Assembler) slot(frame uint16) *slot { return &a.slots[frame%window] }

// Wants reports whether Add could use a packet, so that late parity need not be decrypted.
func (a *Assembler) Wants(p Packet) bool {
	return p.Total <= maxUnits && (!a.started || int16(p.Frame-a.next) >= 0)
}

// Add copies a decrypted packet.
func (a *Assembler) Add(p Packet, now time.Time) {
	if !a.Wants(p) {
		return
	}
	if !a.started {
		a.started, a.next = true, p.Frame
		if int16(p.Frame) > 0 { // a stream counts from 1, and its first frames can be lost too
			a.next = 1
		}
	}
	for int16(p.Frame-a.next) >= window {
		a.giveUp(p.Frame)
	}
	s := a.slot(p.Frame)
	if s.have == 0 {
		s.units = slices.Grow(s.units[:0], p.Total)[:p.Total]
		for i := range s.units {
			s.units[i] = s.units[i][:0]
		}
		s.source, s.profile, s.first = p.Total-p.Parity, p.Profile, now
	}
	if p.Total != len(s.units) || p.Total-p.Parity != s.source || len(s.units[p.Unit]) > 0 {
		return
	}
	s.units[p.Unit] = append(s.units[p.Unit], p.Payload...)
	s.have, s.touched = s.have+1, now
	a.deliver()
}

// Deadline is when Expire is next due, or zero.
func (a *Assembler) Deadline() time.Time {
	if ahead := a.overtaker(); ahead > 0 {
		return a.slot(a.next + ahead).first.Add(stragglerWait)
	}
	if s := a.slot(a.next); s.have > 0 {
		// Rounded, so that a reader's timer does not move with every packet.
		return s.first.Add(s.touched.Sub(s.first).Truncate(stragglerWait) + tailWait)
	}
	return time.Time{}
}

// overtaker finds the first later frame that has begun to arrive. It returns how far ahead that
// frame is, or 0 if there is none.
func (a *Assembler) overtaker() uint16 {
	for ahead := uint16(1); ahead < window; ahead++ {
		if a.slot(a.next+ahead).have > 0 {
			return ahead
		}
	}
	return 0
}

// Expire gives up on the frames that have been waited for long enough.
func (a *Assembler) Expire(now time.Time) {
	for due := a.Deadline(); !due.IsZero() && !now.Before(due); due = a.Deadline() {
		a.giveUp(a.next + max(a.overtaker(), 1))
	}
}

// giveUp drops the next frame, and any wholly missing frames that follow it, up to limit.
func (a *Assembler) giveUp(limit uint16) {
	first := a.next
	a.slot(a.next).have = 0
	for a.next++; a.next != limit && a.slot(a.next).have == 0; {
		a.next++
	}
	a.OnLoss(first, a.next-1)
	a.deliver()
}

func (a *Assembler) deliver() {
	for s := a.slot(a.next); s.whole(); s = a.slot(a.next) {
		index := a.next
		s.have, a.next = 0, a.next+1
		if data, ok := s.join(); ok {
			a.OnFrame(Frame{index, s.profile, data, s.touched})
		} else {
			a.OnLoss(index, index)
		}
	}
}

func (s *slot) join() ([]byte, bool) {
	source := s.units[:s.source]
	if slices.ContainsFunc(source, func(unit []byte) bool { return len(unit) == 0 }) {
		if Repair(s.units, s.source) != nil {
			return nil, false
		}
		for i, unit := range source {
			source[i] = unit[:len(unit)-padOf(unit)]
		}
	}
	size := 0
	for _, unit := range source {
		size += len(unit) - padSize
	}
	data := make([]byte, 0, size)
	for _, unit := range source {
		data = append(data, unit[padSize:]...)
	}
	return data, true
}
