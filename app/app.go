// Package app owns Oriel's commands, and the wiring of its parts into one program.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"oriel/engine/printable"
)

// version is stamped in by the Makefile.
var version string

// An exitCode ends a command with that status, and adds no message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Main runs the command line and returns the exit status.
func Main() int {
	cmd, err := rootCommand().ExecuteC()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintf(printable.Writer(os.Stderr), "%s: %v\n", cmd.CommandPath(), err)
	return 1
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "oriel",
		Short: "Let an AI agent play the household's PlayStation, only on its owner's word",
		Long: `Oriel lets an AI agent play the household's PlayStation over Remote Play, only on
the word of its owner, who sees everything on a live page and can always stop it.

Commands find a running Oriel through ORIEL_URL (the page) and ORIEL_DOOR_URL
(the door), or else at 127.0.0.1:8770 and 127.0.0.1:8771.`,
		Example:       "  oriel serve     # then open the link that it prints\n  oriel demo      # in another terminal; approve its request on the page\n  oriel stop",
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(printable.Writer(os.Stdout)) // What an agent or a console wrote must not steer the terminal.
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	root.AddCommand(serveCommand(), callCommand(), mcpCommand(), agentCommand(), demoCommand(), stopCommand(),
		handsCommand(), relayCommand(), guardCommand(), serviceCommand(), doctorCommand(), backupCommand(), restoreCommand(),
		pinCommand(), versionCommand(), sweepCommand())
	return root
}

// group makes a command that only holds others, and refuses a name that is not among them.
func group(cmd *cobra.Command, members ...*cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(members...)
	return cmd
}

// interruptible is done at Ctrl-C, a termination or a hang-up. A second one ends the program.
func interruptible(cmd *cobra.Command) context.Context {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}

// say prints a line of a command's output.
func say(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Oriel's version", Example: "  oriel version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { say(cmd, "%s", versionLine()) },
	}
}

func versionLine() string {
	return fmt.Sprintf("oriel %s (%s/%s, %s)", versionName(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func versionName() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(version, built, "(devel)")
}
