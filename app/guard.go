package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"oriel/app/internal/config"
	"oriel/engine/code"
	"oriel/handlers/upkeep"
)

// exitNotSafe is the guard's answer while a restart would cut something short.
const exitNotSafe = exitCode(3)

// A guard holds the flags of every command that may restart Oriel.
type guard struct {
	folder
	override string
}

func (g *guard) addFlags(cmd *cobra.Command) {
	g.folder.addFlags(cmd)
	cmd.Flags().StringVar(&g.override, "override", "", "go on although it is not safe; takes the PIN, and logs this `REASON`")
}

func guardCommand() *cobra.Command {
	var g guard
	cmd := &cobra.Command{
		Use:   "guard [--override REASON] [-- COMMAND...]",
		Short: "Say whether a restart is safe, or run a deploy while nothing can open",
		Long: `Exit 0 when Oriel can be restarted, and 3 while play is open, a watch records, or
a running Oriel does not answer. With a command, run it while new opens are
refused, and exit with its status.`,
		Example: "  oriel guard\n  oriel guard -- make install\n  oriel guard --override \"security fix\" -- ./deploy.sh",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return g.run(cmd, func(ctx context.Context) error { return runCommand(ctx, args) })
			}
			err := g.run(cmd, nil)
			if err == nil && g.override == "" {
				say(cmd, "It is safe to restart Oriel.")
			}
			return err
		},
	}
	g.addFlags(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// run passes the guard, and then runs deploy, if there is one, while new opens are refused.
func (g *guard) run(cmd *cobra.Command, deploy func(context.Context) error) error {
	if cmd.Flags().Changed("override") && strings.TrimSpace(g.override) == "" {
		return errors.New("--override takes a reason, which goes in the log")
	}
	envPIN()
	hold, err := g.pass(cmd, deploy != nil)
	if refusal, ok := errors.AsType[*code.Refusal](err); ok && refusal.Code == code.NotSafe || errors.Is(err, errSilent) {
		say(cmd, "It is not safe to restart Oriel: %v", err)
		if errors.Is(err, errSilent) && g.override != "" {
			say(cmd, "It cannot log an override either. End its process yourself: the hands let go without it, and its next start closes the record.")
		}
		return exitNotSafe
	} else if err != nil {
		return err
	}
	ctx := interruptible(cmd)
	holding, release := context.WithCancel(cmd.Context())
	var holder sync.WaitGroup
	defer holder.Wait()
	defer release()
	holder.Go(func() { g.keepHolding(holding, hold) })
	if deploy == nil {
		return nil
	}
	return deploy(ctx)
}

// pass asks the running Oriel. What it returns, if anything, holds off new opens until it is closed.
func (g *guard) pass(cmd *cobra.Command, hold bool) (io.ReadCloser, error) {
	s, err := g.find(cmd.Context())
	if err != nil || s.url == "" {
		if err == nil && g.override != "" {
			say(cmd, "Oriel is not running, so there is nothing to override.")
		}
		return nil, err
	}
	op, request := upkeep.Guard, upkeep.Request{Override: g.override}
	if g.override != "" {
		request.PIN, err = askPIN()
		if err != nil {
			return nil, err
		}
	}
	if hold || g.override != "" {
		op = upkeep.Deploy
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	defer time.AfterFunc(2*answerLimit, cancel).Stop()
	_, rest, err := s.open(ctx, op, request)
	if err != nil && !code.IsRefusal(err) {
		return nil, fmt.Errorf("%w: %w", errSilent, err)
	} else if err == nil && g.override != "" {
		say(cmd, "The override is logged.")
	}
	return rest, err
}

// keepHolding keeps a hold until ctx is done, and takes a new one on an Oriel that the deploy has restarted.
func (g *guard) keepHolding(ctx context.Context, hold io.ReadCloser) {
	for {
		if held := hold; held != nil {
			unhook := context.AfterFunc(ctx, func() { _ = held.Close() })
			_, _ = io.Copy(io.Discard, held) // The copy ends when that Oriel does.
			unhook()
			_ = held.Close()
		}
		if !pause(ctx, 100*time.Millisecond) {
			return
		}
		hold = g.holdAnew(ctx)
	}
}

// holdAnew returns nil until this guard's Oriel is back and idle. It does not use find,
// whose look at the folder's lock could turn away an Oriel that is starting.
func (g *guard) holdAnew(ctx context.Context) io.ReadCloser {
	s := server{url: config.DoorURL()}
	where, askErr := s.do(ctx, upkeep.Where, upkeep.Request{})
	dir, dirErr := g.dir()
	if askErr != nil || dirErr != nil || g.named() != "" && !sameFolder(where.Dir, dir) {
		return nil
	}
	if _, err := s.do(ctx, upkeep.Guard, upkeep.Request{}); err != nil {
		return nil // A refused hold would leave a row at each try.
	}
	_, hold, _ := s.open(ctx, upkeep.Deploy, upkeep.Request{}) // After an error the caller tries again.
	return hold
}

func runCommand(ctx context.Context, args []string) error {
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	err := command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitCode(exit.ExitCode())
	}
	return err
}
