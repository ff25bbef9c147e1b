package av

import "oriel/hands/video/nal"

// Remembered is how many frames back a console may reach to repair a stream.
const Remembered = 16

// readFrame goes by the first slice that is not intra. The syntax may be nil.
func readFrame(syntax *nal.Syntax, frame []byte) nal.Header {
	found := nal.Header{Back: 1}
	for found = range syntax.Headers(frame) {
		if found.IDR || !found.Intra {
			break
		}
	}
	return found
}

// References follows which frames decode to the right picture. A console may
// repair a stream with no key frame, by predicting from one that arrived.
type References struct {
	good [Remembered]goodFrame // by index
	lost bool                  // a frame has been lost since the last IDR frame
}

type goodFrame struct {
	index uint16
	set   bool
}

// Lose notes frames that will never come.
func (r *References) Lose(first, last uint16) {
	r.lost = true
	for n := range min(int(last-first)+1, Remembered) {
		r.good[(last-uint16(n))%Remembered] = goodFrame{}
	}
}

// Take judges the next whole frame. An intra frame needs no other.
func (r *References) Take(f Frame, syntax *nal.Syntax) (good, intra bool) {
	s := readFrame(syntax, f.Data)
	reference := f.Index - uint16(s.Back)
	switch {
	case s.Intra:
		good, r.lost = true, r.lost && !s.IDR // only after an IDR frame can no older frame be referred to
	case !r.lost:
		good = r.good[(f.Index-1)%Remembered].set
	case s.Back > 0 && s.Back <= Remembered:
		good = r.good[reference%Remembered] == goodFrame{reference, true}
	}
	r.good[f.Index%Remembered] = goodFrame{f.Index, good}
	return good, s.Intra
}
