package app

import (
	"cmp"
	"crypto/rand"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/app/mcp"
	"oriel/handlers/door"
)

func mcpCommand() *cobra.Command {
	caller, address := door.Caller{Surface: door.SurfaceMCP}, ""
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the door's actions as MCP tools on stdin and stdout",
		Long: `Serve the door's actions as MCP tools on stdin and stdout. The agent's own program starts this.

It starts while Oriel is down, and outlives a restart. A cancelled call, or its end,
however that comes, lets go of what it holds.`,
		Example: `  claude mcp add --scope user oriel -- /path/to/oriel mcp --brain claude
  codex mcp add oriel -- /path/to/oriel mcp --brain codex`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			caller.Conversation = cmp.Or(caller.Conversation, strings.ToLower(rand.Text()[:4]))
			c, err := client.New(cmp.Or(address, config.DoorURL()), caller)
			if err != nil {
				return err
			}
			signal.Ignore(syscall.SIGPIPE) // There must be time to let go when the client dies first.
			return mcp.Serve(interruptible(command), c, versionName(), os.Stdin, os.Stdout)
		},
	}
	callerFlags(command, &caller)
	command.Flags().StringVar(&address, "door", "", "the door's `address`, for clients that pass on no ORIEL_DOOR_URL")
	return command
}
