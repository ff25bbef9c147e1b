package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

const wiringPage = "Settings, Wiring"

// Checkup checks all that a broadcast depends on, with the signals read afresh. If a console is
// named, it reports on no other.
func (e *Engine) Checkup(ctx context.Context, console string) []info.Check {
	e.readOnAir()
	e.readSwitch()
	paired, _ := e.consoles.Paired() // checkConsoles reports a failure
	list, _ := e.Checklist()
	st, anyConsole := e.State(), len(paired) > 1
	checks := []info.Check{checkFFmpeg(ctx, anyConsole, len(st.Eyes) > 0), e.checkSpace()}
	trouble := e.record.Trouble()
	if spoiled, ok := errors.AsType[*store.FileError](trouble); ok {
		checks = append(checks, info.Failed("writing", spoiled.Problem+".", spoiled.Remedy))
	} else if trouble != nil {
		checks = append(checks, info.Failed("writing", "The database cannot be written: "+trouble.Error(),
			"Free some disk space, and close other programs that have it open."))
	}
	checks = append(checks, e.checkConsoles(ctx, console)...)
	checks = append(checks, e.checkRelay(ctx, anyConsole), checkStopSwitch(st.Signals.StopSwitch))
	if st.Mode == info.ModeManual {
		checks = append(checks,
			info.Warned("mode", "Oriel is in Manual, so nothing can open.", "Hand the controls back on the page."))
	}
	checks = append(checks, e.checkEyes(ctx)...)
	if trouble := e.alerts.Trouble(); trouble != "" {
		checks = append(checks, info.Failed("alerts", trouble, "Send a test under "+wiringPage+"."))
	}
	return append(checks, list.Lines...)
}

// checkSpace checks the room in the recordings' folder, which may be a link to another disk. Until
// that folder exists, it checks the data folder.
func (e *Engine) checkSpace() info.Check {
	dir, floor := e.files.Folder(recordings.Watch), e.files.SpaceFloor
	if _, err := os.Lstat(dir); err != nil {
		dir = e.files.Dir
	}
	free, err := movie.FreeBytes(dir)
	switch {
	case err != nil:
		return info.Failed("free space", fmt.Sprintf("%s cannot be used: %s.", dir, err), "Check that its disk is mounted.")
	case free < floor:
		return info.Warned("free space", fmt.Sprintf("%d MB are free, and nothing is recorded below %d MB.", free>>20, floor>>20),
			"Delete some recordings on the Eyes page, or lower free_space_floor_mb under [recording] in oriel.toml.")
	}
	return info.Passed("free space", fmt.Sprintf("%.1f GB are free.", float64(free)/(1<<30)))
}

// checkEyes opens no camera, since that takes the owner's word.
func (e *Engine) checkEyes(ctx context.Context) []info.Check {
	states := e.eyes.States()
	checks := make([]info.Check, len(states))
	var asking sync.WaitGroup
	for i, st := range states {
		asking.Go(func() {
			trouble := st.Trouble
			if err := eyes.Reachable(ctx, &e.eyes.Pins, e.eyes.Source(st.Name)); err != nil {
				trouble = err.Error()
			}
			switch name := "eye " + st.Name; {
			case trouble != "":
				checks[i] = info.Failed(name, trouble, "Check the camera, and test it under "+wiringPage+".")
			case st.Open:
				checks[i] = info.Passed(name, st.Input+" is open.")
			default:
				checks[i] = info.Passed(name, "No fault was found with "+st.Input+". It was not opened.")
			}
		})
	}
	asking.Wait()
	return checks
}

// checkConsoles asks the paired consoles, and reports on all of them or only on the one named.
func (e *Engine) checkConsoles(ctx context.Context, only string) (checks []info.Check) {
	failed := func(detail string, err error) []info.Check {
		return []info.Check{info.Failed(info.AllConsoles, detail, code.Explain(err, text.Reader{}).Reason)}
	}
	if only != "" {
		found, err := e.consoles.Find(only)
		if err != nil {
			return failed("There is no such console to check.", err)
		}
		only = found.Name
	}
	list, err := e.Consoles(ctx, false)
	if err != nil {
		return failed("They could not be asked.", err)
	}
	for _, c := range list {
		check := info.Passed("console "+c.Name, fmt.Sprintf("The %s at %s is %s.", c.Model, c.Address, c.State))
		if c.System != "" {
			check.Detail += " Its system version is " + c.System + "."
		}
		switch {
		case only != "" && c.Name != only:
			continue
		case c.Name == consoles.Practice:
			check.Detail = "It is built in."
		case c.State == consoles.Asleep:
			check.Status, check.Remedy = info.CheckWarn, "Turn it on with its controller. Oriel never wakes a console."
		case c.State == consoles.Unreachable:
			check.Status, check.Detail = info.CheckFail, fmt.Sprintf("The %s at %s does not answer discovery.", c.Model, c.Address)
			check.Remedy = cmp.Or(c.Trouble,
				"Turn it on, and check that Remote Play is enabled and that it is on this network. "+
					"On another subnet, add its address under [discovery] in oriel.toml.")
		}
		checks = append(checks, check)
	}
	return checks
}

func (e *Engine) checkRelay(ctx context.Context, anyConsole bool) info.Check {
	switch installed := e.relayInstalled(); {
	case !installed && anyConsole && runtime.GOOS == "darwin":
		return info.Warned("relay", "It is not installed, so macOS may keep Oriel from the console when it runs as a service.",
			"Run `oriel relay install`.")
	case !installed:
		return info.Passed("relay", "It is not installed; the hands start directly.")
	}
	result, err := e.CheckRelay(ctx)
	if err != nil {
		return info.Failed("relay", err.Error(), "Run `oriel relay install` again, or `oriel relay uninstall`.")
	}
	return info.Passed("relay", result.Summary)
}

func checkStopSwitch(stop gate.SignalState) info.Check {
	const name = "stop switch"
	switch stop.State {
	case gate.Unread:
		return info.Failed(name, "It cannot be read. "+stop.Trouble, "Test it under "+wiringPage+".")
	case gate.On:
		return info.Warned(name, "It is on, so nothing can open.",
			"Turn it off where it was turned on: Oriel's Home page, or the outside switch.")
	}
	return info.Passed(name, "It reads "+stop.State+" from "+signals.SourceName(stop.Source)+".")
}
