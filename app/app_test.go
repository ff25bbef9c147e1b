package app

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func everyCommand(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, member := range cmd.Commands() {
		if !member.Hidden {
			all = append(all, everyCommand(member)...)
		}
	}
	return all
}

// Scripts are written against these, so a line may be added to the golden file but never changed or removed.
func TestCommandsAndFlagsOnlyGrow(t *testing.T) {
	var have []string
	for _, cmd := range everyCommand(rootCommand()) {
		have = append(have, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			have = append(have, strings.TrimSpace(strings.Join([]string{cmd.CommandPath(), "--" + f.Name, f.Value.Type(), f.DefValue}, " ")))
		})
	}
	golden, err := os.ReadFile("testdata/commands.golden")
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.Split(strings.TrimSpace(string(golden)), "\n")
	for _, line := range promised {
		if !slices.Contains(have, line) {
			t.Errorf("this was promised and is gone: %s", line)
		}
	}
	for _, line := range have {
		if !slices.Contains(promised, line) {
			t.Errorf("add to testdata/commands.golden: %s", line)
		}
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, cmd := range everyCommand(rootCommand()) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s lacks a summary or an example of itself", cmd.CommandPath())
		}
	}
}

func TestShellsCompleteCommands(t *testing.T) {
	for want, args := range map[string][]string{
		"uninstall":        {cobra.ShellCompRequestCmd, "relay", "un"},
		"--listen":         {cobra.ShellCompRequestCmd, "serve", "--l"},
		"#compdef oriel\n": {"completion", "zsh"},
	} {
		var out strings.Builder
		root := rootCommand()
		root.SetArgs(args)
		root.SetOut(&out)
		root.SetErr(&out)
		if err := root.Execute(); err != nil || !strings.HasPrefix(out.String(), want) {
			t.Errorf("%q gave %.80q (%v), want %q", args, out.String(), err, want)
		}
	}
}
