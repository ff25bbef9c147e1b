package awake

import (
	"context"
	"os/exec"
	"syscall"
)

func command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "systemd-inhibit", "--what=idle:sleep", "--who=Oriel",
		"--why=A session or a watch is open", "cat")
	// Without a terminal it cannot ask for a password. The signal ends one that is stuck before it
	// runs cat.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}
