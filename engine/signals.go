package engine

import (
	"log/slog"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/stoprules"
	"oriel/engine/kind"
)

const (
	onAirEvery     = 500 * time.Millisecond
	switchEvery    = 2 * time.Second
	successorEvery = time.Second
)

// An answeredRead is a read whose answer the gate has taken in.
type answeredRead struct {
	gate.Read
	on       bool   // this very read found the signal on
	was, now string // the signal's reading before and after
}

// read asks an outside signal. It passes the answer to then, and enforces the rules afterwards.
func (e *Engine) read(which gate.Signal, kind string, then func(*tightening, answeredRead)) {
	read := e.gate.BeginRead(which)
	if read.Source == nil {
		return
	}
	said, err := gate.Ask(e.life, read.Source)
	if e.life.Err() != nil {
		return
	}
	e.tightenAsOriel(func(t *tightening) {
		was, now := t.gate.FinishRead(read, said == gate.On, err)
		if now != was && (was != "" || now != gate.Off) && !e.record.QueueFull() {
			row := oriel.row(kind, which.Name()+" reads "+now+".")
			if trouble := t.gate.Signal(which).Trouble; trouble != "" {
				row.Detail = which.Name() + " cannot be read: " + trouble
			}
			slog.Info("a signal changed", "signal", kind, "detail", row.Detail)
			t.AddRow(row)
		}
		then(t, answeredRead{read, said == gate.On && t.gate.Counts(read), was, now})
		t.enforce()
	})
}

func (e *Engine) readOnAir() {
	e.read(gate.OnAir, kind.OnAir, func(_ *tightening, read answeredRead) {
		// Only a read that began in this session arms the stop. An earlier "on" may be from the last
		// stream.
		if s := e.play.Current(); s != nil && read.on && read.Began >= s.Began {
			s.ArmOnAir()
		}
	})
}

func (e *Engine) readSwitch() {
	e.read(gate.OutsideSwitch, kind.StopSwitch, func(t *tightening, read answeredRead) {
		if read.now == gate.On && read.was != gate.On {
			t.endPlay(stoprules.Because(stoprules.StopSwitch))
			t.closeEyes(stoprules.Because(stoprules.StopSwitch))
			t.void()
		}
	})
}

// advance lets a signal's new source take over, if nothing is open or if its reading is harmless.
func (e *Engine) advance(which gate.Signal) {
	next := e.gate.Successor(which)
	if next == nil {
		return
	}
	done := e.switchSource(which, next, gate.Unread)
	if !done && next.Source != nil {
		reading, _ := gate.Ask(e.life, next.Source) // a failure reads as unread
		done = e.switchSource(which, next, reading)
	}
	if done && which == gate.OnAir {
		e.readOnAir()
	} else if done {
		e.readSwitch()
	}
}

func (e *Engine) switchSource(which gate.Signal, next *gate.Successor, reading string) (done bool) {
	if next == nil {
		return false
	}
	var old signals.Source
	e.tightenAsOriel(func(t *tightening) {
		guarded := gate.Guarded{Open: which == gate.OutsideSwitch && t.eyes.InUse() != nil}
		if s := t.play.Current(); s != nil {
			guarded = gate.Guarded{Open: true, Armed: s.View().WasOnAir}
		}
		old, done = t.gate.TakeOver(which, next, reading, guarded)
		if done && which == gate.OnAir {
			t.Keep(gate.OnAirFact, gate.Off) // the page's own switch is off when it is next used
		}
		if done && next.Waited {
			t.log(kind.Wiring, which.Name()+" now has its new wiring.")
		}
	})
	if old != nil {
		old.Close()
	}
	return done
}

// RetrySignals asks again of a source that had refused Oriel's secret or sent it away.
func (e *Engine) RetrySignals(by Actor) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	for _, source := range e.gate.Sources() {
		source.Retry()
	}
	e.readOnAir()
	e.readSwitch()
	return Result{Summary: "Read the outside signals again."}, nil
}

// SetOnAir moves the page's own On Air switch.
func (e *Engine) SetOnAir(by Actor, on bool) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	reading := gate.Off
	if on {
		reading = gate.On
	}
	var refused error
	result := e.tightenAndWait(by, func(t *tightening) Result {
		if source := t.gate.Signal(gate.OnAir).Source; source != gate.PageSource {
			refused = code.Refusef(code.BadArgs, "On Air is read from %s, not from this page.", source)
			return Result{}
		}
		if t.gate.Signal(gate.OnAir).State != reading {
			t.gate.SetPageOnAir(reading)
			if s := e.play.Current(); s != nil && on {
				s.ArmOnAir()
			}
			t.log(kind.OnAir, "Turned On Air "+reading+".")
			t.enforce()
		}
		t.Keep(gate.OnAirFact, reading)
		return Result{Summary: "On Air is " + reading + "."}
	})
	return result, refused
}
