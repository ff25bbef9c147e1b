package eyes

import (
	"slices"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/text"
)

// The limits on eyes, wherever they are set.
const (
	MaxEyes = 16
	MaxName = 40 // characters
)

// Configure replaces the list of eyes, in which the one that was named was is named now. One that changes or
// goes must have been withheld. An eye keeps its warnings through any change, and its camera while it points at the same thing.
func (s *Set) Configure(sources []Source, was, now string) {
	st := s.lock()
	defer st.unlock()
	if was != "" && now != "" {
		st.eye(was).rename(now)
	}
	var list []*eye
	for _, source := range sources {
		var e *eye
		if i := st.index(source.Name); i >= 0 {
			e = st.eyes[i]
		} else {
			st.made++
			e = &eye{Source: source, serial: st.made, camera: consent.NewCamera(source.Name), alerts: map[Alert]string{}}
		}
		if !e.pointsAsDoes(source) {
			e.camera.Retire()
			e.camera = consent.NewCamera(source.Name)
		}
		e.Source = source
		list = append(list, e)
	}
	for _, e := range st.eyes {
		if !slices.Contains(list, e) {
			e.camera.Retire()
		}
	}
	st.eyes = list
}

func (e *eye) rename(name string) {
	for alert, why := range e.alerts {
		e.alerts[alert] = renamed(why, e.Name, name)
	}
	e.Name = name
	e.camera.Rename(name)
}

// pointsAsDoes reports whether two sources see and hear the same.
func (s Source) pointsAsDoes(other Source) bool {
	return s.input() == other.input() && s.format() == other.format() && s.Sound == other.Sound && s.SoundFormat == other.SoundFormat
}

// unchanged finds an eye again, unless it has changed since it was found, or is changing.
func (st *setState) unchanged(found Found) (*eye, error) {
	e := st.eye(found.Name)
	if e.withheld > 0 || e.camera != found.Camera {
		return nil, consent.EyeBeingChanged(found.Name)
	}
	return e, nil
}

// Source is one eye's.
func (s *Set) Source(name string) Source {
	st := s.lock()
	defer st.unlock()
	return st.eye(name).Source
}

// Withhold keeps a closed eye from opening until done is called. It refuses one that is in use.
func (s *Set) Withhold(name string) (done func(), _ error) {
	st := s.lock()
	defer st.unlock()
	e := st.eye(name)
	if st.inUse(e) {
		return nil, code.Refusef(code.AlreadyOpen, "The eye %s is open, and a change would close it.", text.Quote(name)).ToOwner("Close it first.")
	}
	e.withheld++
	return func() {
		defer s.lock().unlock()
		e.withheld--
	}, nil
}

// InUse names the eyes that are open, opening or recording.
func (s *Set) InUse() (names []string) {
	st := s.lock()
	defer st.unlock()
	for _, e := range st.eyes {
		if st.inUse(e) {
			names = append(names, e.Name)
		}
	}
	return names
}

func (st *setState) inUse(e *eye) bool { return e.opened != nil || e.opening || st.watches(e) }

func (st *setState) index(name string) int {
	return slices.IndexFunc(st.eyes, func(e *eye) bool { return e.Name == name })
}

// eye finds one by name. One that has just been removed is closed, and cannot be opened.
func (st *setState) eye(name string) *eye {
	if i := st.index(name); i >= 0 {
		return st.eyes[i]
	}
	return &eye{withheld: 1, alerts: map[Alert]string{}}
}
