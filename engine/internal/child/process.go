// Package child owns the engine's end of the hands: starting their process,
// keeping their lease, and making sure that they are gone.
package child

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// A Process is the hands as the operating system sees them.
type Process interface {
	io.ReadWriteCloser // It reads their stdout and writes their stdin. Close ends their input.
	// Signal reaches the child's process group and, where pid is not 0, that of
	// the hands themselves, who under the relay are not the child. SIGTERM spares
	// the child, since ssh must live to carry their last word.
	Signal(sig syscall.Signal, pid int)
	Wait() error
}

type process struct {
	io.Reader
	io.WriteCloser
	cmd    *exec.Cmd
	stderr stderr
}

// Exec starts cmd in a process group of its own, so that a terminal's Ctrl-C
// reaches only the engine, which then ends the session in order.
func Exec(cmd *exec.Cmd) (Process, error) {
	p := &process{cmd: cmd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stderr, cmd.WaitDelay = &p.stderr, time.Second
	var err error
	p.WriteCloser, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	p.Reader, err = cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return p, cmd.Start()
}

func (p *process) Signal(sig syscall.Signal, pid int) {
	// An error means that the group is already gone.
	if pid > 1 && pid != p.cmd.Process.Pid {
		_ = syscall.Kill(-pid, sig)
	}
	if sig != syscall.SIGTERM {
		_ = syscall.Kill(-p.cmd.Process.Pid, sig)
	}
}

func (p *process) Wait() error {
	err := p.cmd.Wait()
	if said := p.stderr.finish(); err != nil && said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}
