package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"oriel/handlers/upkeep"
)

// SweepCommand is the hidden command of Oriel's that calls EndFamily.
const SweepCommand = "end-family"

// keeperScript reads the program's id and then waits for the end of its input, which comes however `oriel agent` dies.
// It waits as a shell, so that killing every process named oriel spares it.
const keeperScript = `read id || exit; read _; exec "$0" ` + SweepCommand + ` "$id"`

// A Program is the agent's own command line.
type Program struct {
	Args []string
	Door string // its URL
}

// Run is Runner.Run. Nothing that the program started outlives it, or this process.
func (p Program) Run(ctx context.Context, s upkeep.Session) string {
	self, err := os.Executable()
	if err != nil {
		return err.Error()
	}
	keeper := exec.Command("/bin/sh", "-c", keeperScript, self)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	toKeeper, err := keeper.StdinPipe()
	if err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return err.Error()
	}
	defer func() { _ = keeper.Process.Kill(); _ = keeper.Wait() }() // by then it has nothing to do

	cmd := exec.CommandContext(ctx, p.Args[0], p.Args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ORIEL_PIN=") }),
		"ORIEL_DOOR_URL="+p.Door, "ORIEL_SESSION="+s.ID, "ORIEL_CONSOLE="+s.Console, "ORIEL_TITLE="+s.Title)
	cmd.Cancel = func() error { EndFamily(cmd.Process.Pid); return nil }
	if err := cmd.Start(); err != nil {
		return err.Error()
	}
	fmt.Fprintln(toKeeper, cmd.Process.Pid)
	_ = cmd.Wait() // ProcessState says how it ended
	EndFamily(cmd.Process.Pid)
	return cmd.ProcessState.String()
}
