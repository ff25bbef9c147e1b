// Package checkup owns the checks of `oriel doctor`: facts in, a verdict and its remedy out.
package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sys/unix"

	"oriel/engine/code"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// The statuses of a Check.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

const wiringPage = "Settings, Wiring"

// AllConsoles names the Check that stands in for each console's when they could not be asked.
const AllConsoles = "consoles"

// A Check is one line of `oriel doctor`.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Folder checks a data folder and, where it has one that can be used, its database. It only reads.
// files is what store.CheckFiles found.
func Folder(ctx context.Context, dir string, files error) []Check {
	if spoiled, ok := errors.AsType[*store.FileError](files); ok {
		return []Check{{"database", Fail, spoiled.Problem + ".", spoiled.Remedy}}
	}
	folder := Check{"data folder", OK, dir + " is private.", ""}
	// Asked without opening it: closing any descriptor of the file would drop SQLite's locks on it.
	switch err := unix.Access(filepath.Join(dir, store.File), unix.R_OK|unix.W_OK); {
	case errors.Is(err, fs.ErrNotExist):
		return []Check{{folder.Name, Warn, dir + " holds no Oriel data yet.", "`oriel serve` makes it."}}
	case err != nil:
		return []Check{{folder.Name, Fail, fmt.Sprintf("%s cannot be used: %s.", dir, err),
			"Run Oriel as the account that owns that folder, or name another with --data."}}
	}
	for _, name := range []string{".", store.File, "relay"} {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			folder = Check{folder.Name, Fail, fmt.Sprintf("%s is open to other accounts (mode %04o).", path, info.Mode().Perm()),
				"Run: chmod -R go-rwx " + shellescape.Quote(dir)}
			break
		}
	}
	database := Check{"database", OK, "It passes SQLite's integrity check.", ""}
	if err := store.Verify(ctx, dir); err != nil {
		database = Check{database.Name, Fail, "It fails SQLite's integrity check: " + err.Error() + ".",
			store.RestoreRemedy}
	}
	return []Check{folder, database}
}

// Space checks the room for recordings in their folder, which may be a link to another disk, or else in the data folder.
func Space(dir, dataDir string, floor uint64) Check {
	if _, err := os.Lstat(dir); err != nil {
		dir = dataDir
	}
	free, err := movie.FreeBytes(dir)
	switch {
	case err != nil:
		return Check{"free space", Fail, fmt.Sprintf("%s cannot be used: %s.", dir, err), "Check that its disk is mounted."}
	case free < floor:
		return Check{"free space", Warn, fmt.Sprintf("%d MB are free, and nothing is recorded below %d MB.", free>>20, floor>>20),
			"Delete some recordings on the Eyes page, or lower free_space_floor_mb under [recording] in oriel.toml."}
	}
	return Check{"free space", OK, fmt.Sprintf("%.1f GB are free.", float64(free)/(1<<30)), ""}
}

// Writing is no check at all while the store is well.
func Writing(trouble error) []Check {
	if trouble == nil {
		return nil
	}
	if spoiled, ok := errors.AsType[*store.FileError](trouble); ok {
		return []Check{{"writing", Fail, spoiled.Problem + ".", spoiled.Remedy}}
	}
	return []Check{{"writing", Fail, "The database cannot be written: " + trouble.Error(), "Free some disk space, and close other programs that have it open."}}
}

// Eyes opens none, since that takes the owner's word.
func Eyes(ctx context.Context, set *eyes.Set) []Check {
	states := set.States()
	checks := make([]Check, len(states))
	var asking sync.WaitGroup
	for i, st := range states {
		asking.Go(func() {
			trouble := st.Trouble
			if err := eyes.Reachable(ctx, &set.Pins, set.Source(st.Name)); err != nil {
				trouble = err.Error()
			}
			switch name := "eye " + st.Name; {
			case trouble != "":
				checks[i] = Check{name, Fail, trouble, "Check the camera, and test it under " + wiringPage + "."}
			case st.Open:
				checks[i] = Check{name, OK, st.Input + " is open.", ""}
			default:
				checks[i] = Check{name, OK, "No fault was found with " + st.Input + ". It was not opened.", ""}
			}
		})
	}
	asking.Wait()
	return checks
}

// ConsolesUnasked stands in for each console's check.
func ConsolesUnasked(err error) []Check {
	return []Check{{AllConsoles, Fail, "They could not be asked.", code.Explain(err, text.Reader{}).Reason}}
}

// NoSuchConsole stands in for the check of one that was named.
func NoSuchConsole(err error) []Check {
	return []Check{{AllConsoles, Fail, "There is no such console to check.", code.Explain(err, text.Reader{}).Reason}}
}

// Consoles checks those that were asked, or only the one named.
func Consoles(list []consoles.Console, only string) (checks []Check) {
	for _, c := range list {
		check := Check{Name: "console " + c.Name, Status: OK, Detail: fmt.Sprintf("The %s at %s is %s.", c.Model, c.Address, c.State)}
		if c.System != "" {
			check.Detail += " Its system version is " + c.System + "."
		}
		switch {
		case only != "" && c.Name != only:
			continue
		case c.Name == consoles.Practice:
			check.Detail = "It is built in."
		case c.State == consoles.Asleep:
			check.Status, check.Remedy = Warn, "Turn it on with its controller. Oriel never wakes a console."
		case c.State == consoles.Unreachable:
			check.Status, check.Detail = Fail, fmt.Sprintf("The %s at %s does not answer discovery.", c.Model, c.Address)
			check.Remedy = cmp.Or(c.Trouble, "Turn it on, and check that Remote Play is enabled and that it is on this network. On another subnet, add its address under [discovery] in oriel.toml.")
		}
		checks = append(checks, check)
	}
	return checks
}

// Relay checks the relay. prove is nil when none is installed.
func Relay(prove func() error, anyConsole bool) Check {
	switch {
	case prove == nil && anyConsole && runtime.GOOS == "darwin":
		return Check{"relay", Warn, "It is not installed, so macOS may keep Oriel from the console when it runs as a service.", "Run `oriel relay install`."}
	case prove == nil:
		return Check{"relay", OK, "It is not installed; the hands start directly.", ""}
	}
	if err := prove(); err != nil {
		return Check{"relay", Fail, err.Error(), "Run `oriel relay install` again, or `oriel relay uninstall`."}
	}
	return Check{"relay", OK, RelayWorks, ""}
}

// Stops checks the stop switch and the mode.
func Stops(stop gate.SignalState, manual bool) []Check {
	check := Check{"stop switch", OK, "It reads " + stop.State + " from " + signals.SourceName(stop.Source) + ".", ""}
	switch stop.State {
	case gate.Unread:
		check = Check{check.Name, Fail, "It cannot be read. " + stop.Trouble, "Test it under " + wiringPage + "."}
	case gate.On:
		check = Check{check.Name, Warn, "It is on, so nothing can open.", "Turn it off where it was turned on: Oriel's Home page, or the outside switch."}
	}
	if manual {
		return []Check{check, {"mode", Warn, "Oriel is in Manual, so nothing can open.", "Hand the controls back on the page."}}
	}
	return []Check{check}
}

const RelayWorks = "Discovery ran through the relay, and a plain `id` was refused."
