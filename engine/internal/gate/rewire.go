package gate

import "oriel/engine/internal/signals"

// A Successor is a signal's new source. It waits to take over until that would neither end what is
// open nor leave it unguarded.
type Successor struct {
	Name   string
	Source signals.Source // nil for the page's own
	Waited bool           // it could not take over at once; read it under the lock
}

// Propose puts a successor in line. If that displaces another, the caller must close its source.
func (g *Locked) Propose(which Signal, next *Successor) (displaced signals.Source) {
	s := &g.signals[which]
	if s.next != nil {
		displaced = s.next.Source
	}
	s.next = next
	if s.source == nil && next.Source == nil {
		s.next = nil // the page's own switch is in force already
	}
	return displaced
}

// Successor returns the source that is waiting to take a signal over, or nil.
func (g *Gate) Successor(which Signal) *Successor {
	locked := g.Lock()
	defer locked.Unlock()
	return locked.signals[which].next
}

// Guarded is what depends on a signal now.
type Guarded struct {
	Open  bool // something is open or opening that the signal could end
	Armed bool // On Air has read on in this session
}

// TakeOver wires next if it is still in line and may take over. reading is what next has just read,
// or Unread if it was not asked. The caller must close the old source.
func (g *Locked) TakeOver(which Signal, next *Successor, reading string, guarded Guarded) (old signals.Source, done bool) {
	s := &g.signals[which]
	if s.next != next {
		return nil, false
	}
	if guarded.Open && (s.guards() || !harmless(which, reading, guarded.Armed)) {
		next.Waited = true
		return nil, false
	}
	return g.Wire(which, next.Name, next.Source), true
}

// guards reports whether a change in the present source's reading could end what is open.
func (s *signal) guards() bool {
	if s.source == nil {
		return s.reading == On
	}
	return s.reading != Unread
}

// harmless reports whether a reading is clear, and would end nothing.
func harmless(which Signal, reading string, armed bool) bool {
	if which == OutsideSwitch {
		return reading == Off
	}
	return reading == On || reading == Off && !armed
}

// Counts reports whether a read asked the source that is still wired.
func (g *Locked) Counts(r Read) bool { return g.signals[r.which].source == r.Source }

// Sources lists every outside source that is wired or in line.
func (g *Gate) Sources() (list []signals.Source) {
	locked := g.Lock()
	defer locked.Unlock()
	for _, s := range locked.signals {
		if s.source != nil {
			list = append(list, s.source)
		}
		if s.next != nil && s.next.Source != nil {
			list = append(list, s.next.Source)
		}
	}
	return list
}
