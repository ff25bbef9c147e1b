package app

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"oriel/app/internal/config"
	"oriel/engine"
	"oriel/handlers/upkeep"
	"oriel/relay"
)

func relayCommand() *cobra.Command {
	check := relayRequestCommand("check", "Prove again that discovery runs through the relay and nothing else does",
		upkeep.RelayCheck, tell)
	uninstall := relayRequestCommand("uninstall", "Take the relay's line back out, on the PIN", upkeep.RelayUninstall, asDad)
	return group(&cobra.Command{
		Use:   "relay",
		Short: "Start the hands through this machine's own SSH server, as macOS needs",
		Long: `On recent macOS a background service cannot reach the local network, but a
program started by sshd can. The relay starts the hands through ssh to 127.0.0.1,
with a key of its own that can run nothing else.`,
		Example: "  oriel relay install\n  oriel relay check",
	}, relayInstallCommand(), check, uninstall, &cobra.Command{
		Use: "run", Short: "The forced command; sshd runs it", Args: cobra.NoArgs,
		Long:    "Run the hands for the verb in SSH_ORIGINAL_COMMAND: session or discover.\nAnything else is refused with exit status 7.",
		Example: "  SSH_ORIGINAL_COMMAND=id oriel relay run    # refused",
		RunE:    func(*cobra.Command, []string) error { return exitCode(relay.Run(os.Stderr, runHands)) },
	})
}

func relayInstallCommand() *cobra.Command {
	var where folder
	var options engine.RelayOptions
	var yes bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add the relay's line to authorized_keys, and prove that it works",
		Long: `Show the line, and on your yes and PIN add it to authorized_keys. Then prove both
halves: discovery runs through the relay, and a plain "id" is refused. If the
proof fails, the line is taken back out.`,
		Example: "  oriel relay install\n  oriel relay install --port 2222 --keys-file ~/.ssh/authorized_keys2",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			options.KeysFile, err = config.Path(".", options.KeysFile)
			if err != nil {
				return err
			}
			return where.with(cmd.Context(), func(s server) error {
				planned, err := s.do(cmd.Context(), upkeep.RelayPlan, upkeep.Request{Relay: options})
				if err != nil {
					return err
				}
				say(cmd, "This adds one line to %s:\n\n%s\n", planned.Plan.KeysFile, planned.Plan.Line)
				if !yes {
					answer, err := ask("Add it? [y/N] ")
					if err != nil || !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
						return errors.Join(errors.New("nothing was changed, since the answer was not yes"), err)
					}
				}
				return asDad(cmd, s, upkeep.RelayInstall, upkeep.Request{Relay: options})
			})
		},
	}
	where.addFlags(cmd)
	cmd.Flags().IntVar(&options.Port, "port", 22, "the SSH server's `PORT` on 127.0.0.1")
	cmd.Flags().StringVar(&options.KeysFile, "keys-file", "", "the authorized keys `FILE` (default: ~/.ssh/authorized_keys)")
	cmd.Flags().StringVar(&options.User, "user", "", "the account `NAME` to log in as (default: Oriel's own)")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask before adding the line; the PIN is still needed")
	return cmd
}

// relayRequestCommand is a command that only sends one request, by tell or by asDad.
func relayRequestCommand(name, short, op string, send func(*cobra.Command, server, string, upkeep.Request) error) *cobra.Command {
	var where folder
	cmd := &cobra.Command{
		Use: name, Short: short, Example: "  oriel relay " + name, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return where.with(cmd.Context(), func(s server) error { return send(cmd, s, op, upkeep.Request{}) })
		},
	}
	where.addFlags(cmd)
	return cmd
}
