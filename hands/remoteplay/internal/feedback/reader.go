package feedback

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"oriel/hands/pad"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

// A Reader is the console's side: it follows the controller through packets, some of them lost.
type Reader struct {
	Model *model.Model
	State pad.State

	nextState, nextHistory uint16
	previous               []Event
	fingers                [2]uint8
}

// Resumed is a reader for the next session, with the buttons, triggers and fingers of this one still
// down.
func (r *Reader) Resumed(m *model.Model) Reader {
	return Reader{Model: m, State: pad.State{Buttons: r.State.Buttons, L2: r.State.L2, R2: r.State.R2, Touch: r.State.Touch}, fingers: r.fingers}
}

// Sequence reads the sequence number of a verified datagram.
func Sequence(datagram []byte) uint16 { return binary.BigEndian.Uint16(datagram[1:]) }

// Read takes a decrypted datagram and calls changed after each change of State.
func (r *Reader) Read(datagram []byte, changed func()) error {
	if len(datagram) <= PayloadAt || datagram[3] != 0 {
		return ErrMalformed
	}
	sequence, payload := Sequence(datagram), datagram[PayloadAt:]
	if takion.KindOf(datagram) == takion.History {
		return r.readHistory(sequence, payload, changed)
	}
	s, err := ParseState(payload, r.Model)
	if err != nil || int16(sequence-r.nextState) < 0 {
		return err
	}
	r.nextState = sequence + 1
	before := r.State
	r.State.Left, r.State.Right = s.Left, s.Right
	r.State.Tilt, r.State.Shake = s.Motion.gesture()
	if r.State != before {
		changed()
	}
	return nil
}

func (r *Reader) readHistory(sequence uint16, payload []byte, changed func()) error {
	events, err := ParseHistory(payload)
	fresh := min(int(int16(sequence-r.nextHistory))+1, len(events))
	if err != nil || fresh <= 0 {
		return err
	}
	old, known := events[fresh:], r.previous
	r.nextHistory, r.previous = sequence+1, events
	if len(old) > len(known) || !slices.Equal(old, known[:len(old)]) {
		return errors.New("feedback: the history disagrees with the sequence number")
	}
	for _, e := range slices.Backward(events[:fresh]) {
		before := r.State
		r.apply(e)
		if r.State != before {
			changed()
		}
	}
	return nil
}

func (r *Reader) apply(e Event) {
	switch {
	case e.Button == 0:
		r.touch(e)
	case e.Button == pad.L2:
		r.State.L2 = e.Level
	case e.Button == pad.R2:
		r.State.R2 = e.Level
	case e.Level > 0:
		r.State.Buttons |= e.Button
	default:
		r.State.Buttons &^= e.Button
	}
}

// touch gives a new finger the first free place.
func (r *Reader) touch(e Event) {
	place := slices.IndexFunc(r.State.Touch[:], func(t pad.Touch) bool { return !t.Down })
	for i, t := range r.State.Touch {
		if t.Down && r.fingers[i] == e.Finger {
			place = i
		}
	}
	if place < 0 {
		return
	}
	r.fingers[place], r.State.Touch[place] = e.Finger, pad.Touch{}
	if e.Level > 0 {
		r.State.Touch[place] = pad.Touch{
			Down: true,
			X:    rescale(e.X, touchWidth-1, math.MaxUint16),
			Y:    rescale(e.Y, r.Model.TouchHeight-1, math.MaxUint16),
		}
	}
}
