package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/app/internal/runner"
	"oriel/engine/info"
	"oriel/handlers/door"
	"oriel/handlers/upkeep"
)

const mostStarts = 100

func agentCommand() *cobra.Command {
	var address string
	var maxStarts int
	command := &cobra.Command{
		Use:   "agent [flags] -- COMMAND [ARG...]",
		Short: "Run the agent's own program whenever a session is open",
		Long: `Start COMMAND when a session opens, start it again when it exits while the session is
open, and end it with the session. Solo is then all that it takes to have the agent playing.

A command that fails at once is started ever more slowly, and none is started in Manual.
It gets no input, and ORIEL_TITLE, ORIEL_CONSOLE and ORIEL_SESSION in its environment.
This command holds no key and opens nothing. It starts while Oriel is down, and outlives a restart.`,
		Example: `  oriel agent -- claude -p "Play the game that is open, until the session ends." \
    --tools "" --allowedTools mcp__oriel --strict-mcp-config \
    --mcp-config '{"mcpServers": {"oriel": {"command": "oriel", "args": ["mcp", "--brain", "claude"]}}}'`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("say which program to run, after -- (see `oriel agent --help`)")
			}
			if maxStarts < 1 || maxStarts > mostStarts {
				return fmt.Errorf("--max-starts takes 1 to %d", mostStarts)
			}
			if _, err := exec.LookPath(args[0]); err != nil {
				return fmt.Errorf("%w; give the program and each of its arguments as words of their own", err)
			}
			c, err := client.New(cmp.Or(address, config.DoorURL()), door.Caller{})
			if err != nil {
				return err
			}
			return runAgent(command, runner.Program{Args: args, Door: c.URL()}, maxStarts)
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false) // The program's flags are its own, with or without the --.
	flags.IntVar(&maxStarts, "max-starts", 10, "the most `times` that it is started in one session, since each costs money")
	flags.StringVar(&address, "door", "", "the door's `address`, in place of ORIEL_DOOR_URL")
	return command
}

// sweepCommand is what a killed `oriel agent` leaves behind to end its program.
func sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use: runner.SweepCommand + " ID", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			leader, err := strconv.Atoi(args[0])
			if err != nil || leader <= 1 {
				return fmt.Errorf("%q is no program's id", args[0])
			}
			runner.EndFamily(leader)
			return nil
		},
	}
}

func runAgent(command *cobra.Command, program runner.Program, maxStarts int) error {
	ctx, end := context.WithCancel(interruptible(command))
	link, news := runner.NewLink(program.Door), make(chan upkeep.Session)
	r := runner.Runner{Name: filepath.Base(program.Args[0]), MaxStarts: maxStarts, Run: program.Run, Report: func(state info.Runner) {
		if link.Report(state) {
			say(command, "oriel agent: %s", state.Sentence())
		}
	}}
	var following sync.WaitGroup
	defer following.Wait()
	defer end()
	following.Go(func() { r.Follow(ctx, news) })
	return link.Keep(ctx, news, func(err error) { say(command, "oriel agent: waiting for Oriel at %s: %v", program.Door, err) })
}
