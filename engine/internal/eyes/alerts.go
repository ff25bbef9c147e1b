package eyes

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// An Alert is a kind of warning about an eye that outlasts its cause, and a restart.
type Alert string

const (
	NotParked Alert = "not_parked" // until a park succeeds
	WatchLost Alert = "watch_lost" // until the eye is recorded again
)

// Alerts lists every kind.
var Alerts = []Alert{NotParked, WatchLost}

// fact is the key under which an eye's alert is stored.
func (a Alert) fact(eye string) string { return string(a) + ":" + eye }

// SetAlert raises an alert or, with no reason, clears it. It reports whether it was not so before.
func (s *Set) SetAlert(name string, alert Alert, why string) (flipped bool) {
	st := s.lock()
	defer st.unlock()
	e := st.eye(name)
	flipped = (e.alerts[alert] == "") != (why == "")
	e.alerts[alert] = why
	return flipped
}

// renamed is a reason that speaks of an eye by its new name.
func renamed(why, was, now string) string {
	return strings.Replace(why, strconv.Quote(was), strconv.Quote(now), 1)
}

// rosterFact says which camera each name stood for when the alerts were stored, since oriel.toml may be edited between two runs.
const rosterFact = "eyes"

type rosterLine struct {
	Name  string `json:"name"`
	Input string `json:"input"` // a digest, made without its password
}

func (st *setState) roster() (lines []rosterLine) {
	for _, e := range st.eyes {
		input := namedSecret.ReplaceAllString(userAndPassword.ReplaceAllString(e.input(), "$1"), "$1")
		lines = append(lines, rosterLine{e.Name, fmt.Sprintf("%.8x", sha256.Sum256([]byte(input)))})
	}
	return lines
}

// SaveAlerts stores the alerts as they stand when it is called.
func (s *Set) SaveAlerts(tx *store.Tx) {
	st := s.lock()
	roster, err := json.Marshal(st.roster())
	facts := map[string]string{rosterFact: string(roster)}
	for _, e := range st.eyes {
		for alert, why := range e.alerts {
			facts[alert.fact(e.Name)] = why
		}
	}
	st.unlock()
	tx.Fail(err)
	for _, alert := range Alerts {
		tx.DeleteFacts(alert.fact(""))
	}
	for key, value := range facts {
		tx.PutFact(key, value)
	}
}

// Load reads back the alerts, each for the camera that it was about, and the pinned certificates.
func (s *Set) Load(db *store.DB) error {
	st := s.lock()
	now := st.roster()
	st.unlock()
	pins, err := db.Pins()
	if err != nil {
		return err
	}
	for _, pin := range pins {
		s.Pins.Pin(pin)
	}
	stored, err := db.Fact(rosterFact)
	if err != nil {
		return err
	}
	before := now
	if stored != "" {
		before = nil
		if err := json.Unmarshal([]byte(stored), &before); err != nil {
			return fmt.Errorf("the stored eyes: %w", err)
		}
	}
	s.former = formerNames(before, now)
	for name, was := range s.former {
		for _, alert := range Alerts {
			why, err := db.Fact(alert.fact(was))
			if err != nil {
				return err
			}
			s.SetAlert(name, alert, renamed(why, was, name))
		}
	}
	if stored == "" && now != nil || !slices.Equal(before, now) {
		db.Queue(s.SaveAlerts)
	}
	return nil
}

// Formerly is the present name of the eye that the last run knew by this one. It is empty if that eye is gone.
func (s *Set) Formerly(was string) string {
	for name := range s.former {
		if s.former[name] == was {
			return name
		}
	}
	return ""
}

// formerNames tells which eye of the last run each one is: the same in all, else the one with its input, else the one with its name.
func formerNames(before, now []rosterLine) map[string]string {
	names, before := map[string]string{}, slices.Clone(before)
	for _, same := range []func(a, b rosterLine) bool{
		func(a, b rosterLine) bool { return a == b },
		func(a, b rosterLine) bool { return a.Input == b.Input },
		func(a, b rosterLine) bool { return text.Fold(a.Name) == text.Fold(b.Name) },
	} {
		for _, line := range now {
			if i := slices.IndexFunc(before, func(old rosterLine) bool { return same(old, line) }); i >= 0 && names[line.Name] == "" {
				names[line.Name] = before[i].Name
				before = slices.Delete(before, i, i+1)
			}
		}
	}
	return names
}
