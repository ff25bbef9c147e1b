package gate

import (
	"slices"
	"testing"

	"oriel/engine/internal/signals"
)

func TestANewSourceTakesOverOnlyIfThatNeitherEndsNorUnguardsAnything(t *testing.T) {
	const pageOn, pageOff = "the page's, on", "the page's, off"
	open, armed := Guarded{Open: true}, Guarded{Open: true, Armed: true}
	for name, c := range map[string]struct {
		which         Signal
		present, next string // their readings
		guarded       Guarded
		takesOver     bool
	}{
		"nothing is open":                   {OutsideSwitch, Off, Unread, Guarded{}, true},
		"the present switch guards":         {OutsideSwitch, Off, Off, open, false},
		"the present switch is unread":      {OutsideSwitch, Unread, Off, open, true},
		"a first outside switch":            {OutsideSwitch, pageOff, Off, open, true},
		"a new switch that is on":           {OutsideSwitch, pageOff, On, open, false},
		"a new switch that is unread":       {OutsideSwitch, pageOff, Unread, open, false},
		"the present On Air guards":         {OnAir, On, On, armed, false},
		"the page's On Air guards":          {OnAir, pageOn, On, armed, false},
		"a new On Air that is on":           {OnAir, Unread, On, armed, true},
		"a new On Air that would end play":  {OnAir, Unread, Off, armed, false},
		"a new On Air before the broadcast": {OnAir, pageOff, Off, open, true},
		"a new On Air that is unread":       {OnAir, pageOff, Unread, open, false},
	} {
		t.Run(name, func(t *testing.T) {
			withGate(t, func(f *fixture) {
				var present signals.Source
				if c.present == pageOn {
					f.locked.SetPageOnAir(On)
				} else if c.present != pageOff {
					present = f.wire(c.which, c.present)
				}
				next := &Successor{Name: "obs", Source: &source{}}
				f.locked.Propose(c.which, next)
				old, done := f.locked.TakeOver(c.which, next, c.next, c.guarded)
				same(f, "it took over", done, c.takesOver)
				same(f, "it waited", next.Waited, !c.takesOver)
				if !done {
					same(f, "in line", f.gate.Signal(c.which).Next, "obs")
					old, _ = f.locked.TakeOver(c.which, next, Unread, Guarded{})
				}
				same(f, "the source to close", old, present)
				same(f, "the signal", f.gate.Signal(c.which), SignalState{Source: "obs", State: Unread})
			})
		})
	}
}

func TestOnlyTheLatestProposalStaysInLine(t *testing.T) {
	withGate(t, func(f *fixture) {
		first, second := &Successor{Source: &source{}}, &Successor{Source: &source{}}
		same(f, "displaced by the first", f.locked.Propose(OnAir, first), nil)
		same(f, "displaced by the second", f.locked.Propose(OnAir, second), first.Source)
		_, done := f.locked.TakeOver(OnAir, first, On, Guarded{})
		same(f, "the first took over", done, false)
		wired := f.wire(OutsideSwitch, Off)
		same(f, "all sources are listed", slices.Equal(f.gate.Sources(), []signals.Source{second.Source, wired}), true)

		same(f, "displaced by the page's own", f.locked.Propose(OnAir, &Successor{Name: PageSource}), second.Source)
		same(f, "in line", f.gate.Successor(OnAir), nil)
	})
}

func TestAnAnswerOfAReplacedSourceCountsForNothing(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.wire(OutsideSwitch, Off)
		read := f.gate.BeginRead(OutsideSwitch)
		same(f, "it counts before", f.locked.Counts(read), true)
		f.wire(OutsideSwitch, Off)
		same(f, "it counts after", f.locked.Counts(read), false)
		same(f, "the reading", f.finish(read, On), Off)
	})
}
