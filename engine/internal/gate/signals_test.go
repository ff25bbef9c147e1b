package gate

import (
	"testing"
	"time"

	"oriel/engine/internal/stoprules"
)

const never = 24 * time.Hour

func TestWhatIsOpenEndsAtItsExpiry(t *testing.T) {
	withGate(t, func(f *fixture) {
		time.Sleep(time.Hour - time.Nanosecond)
		same(f, "just before", f.locked.MustEnd(time.Hour, false), "")
		time.Sleep(time.Nanosecond)
		same(f, "at the expiry", f.locked.MustEnd(time.Hour, false), stoprules.Expired)
	})
}

func TestOnAirEndsPlayOnlyByGoingOff(t *testing.T) {
	for reading, want := range map[string]string{On: "", Unread: "", "": "", Off: stoprules.OnAirOff} {
		withGate(t, func(f *fixture) {
			f.wire(OnAir, reading)
			time.Sleep(time.Hour)
			same(f, "play that was on air, with "+reading, f.locked.MustEnd(never, true), want)
			same(f, "play that never was, with "+reading, f.locked.MustEnd(never, false), "")
		})
	}
}

func TestEitherStopSwitchEndsWhatIsOpen(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.wire(OutsideSwitch, On)
		same(f, "the outside one", f.locked.MustEnd(never, false), stoprules.StopSwitch)
		f.wire(OutsideSwitch, Off)
		same(f, "neither", f.locked.MustEnd(never, false), "")
		f.locked.Press(PageSwitch)
		same(f, "the page's", f.locked.MustEnd(never, false), stoprules.StopSwitch)
	})
}

func TestTheStopSwitchMayGoUnreadForThirtySeconds(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.wire(OutsideSwitch, Unread)
		time.Sleep(20 * time.Second)
		f.finish(f.gate.BeginRead(OutsideSwitch), Off)

		// The time counts afresh after an answer, from when the first failed read began.
		for range 2 {
			read := f.gate.BeginRead(OutsideSwitch)
			time.Sleep(2 * time.Second)
			f.finish(read, Unread)
		}
		same(f, "seconds left", f.gate.Signal(OutsideSwitch).StopsIn, 26)
		time.Sleep(26*time.Second - time.Nanosecond)
		same(f, "just before", f.locked.MustEnd(never, false), "")
		same(f, "seconds left just before", f.gate.Signal(OutsideSwitch).StopsIn, 1)
		time.Sleep(time.Nanosecond)
		same(f, "at the limit", f.locked.MustEnd(never, false), stoprules.StopSwitchUnread)
	})
}

func TestALateAnswerCountsOnlyIfItStops(t *testing.T) {
	for _, c := range []struct {
		which             Signal
		newer, late, want string
	}{
		{OnAir, On, Off, On},
		{OnAir, Off, On, Off},
		{OutsideSwitch, On, Off, On},
		{OutsideSwitch, Off, Unread, Off},
		{OutsideSwitch, Off, On, On},
	} {
		withGate(t, func(f *fixture) {
			f.wire(c.which, "")
			older, newer := f.gate.BeginRead(c.which), f.gate.BeginRead(c.which)
			f.finish(newer, c.newer)
			announced := f.announces(func() { f.finish(older, c.late) })
			same(f, c.which.Name()+" after a late "+c.late, f.gate.Signal(c.which).State, c.want)
			same(f, "announced", announced, c.want != c.newer)
		})
	}
}

func TestASourceHasTwoSecondsToAnswer(t *testing.T) {
	for s, want := range map[source]string{
		{2*time.Second - time.Nanosecond, true}:  On,
		{2*time.Second - time.Nanosecond, false}: Off,
		{2*time.Second + time.Nanosecond, false}: Unread,
	} {
		withGate(t, func(f *fixture) {
			reading, err := Ask(f.Context(), &s)
			same(f, "the reading", reading, want)
			same(f, "it failed", err != nil, want == Unread)
		})
	}
}
