package app

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"oriel/app/internal/config"
	"oriel/app/internal/logs"
	"oriel/app/internal/service"
)

func serviceCommand() *cobra.Command {
	here := service.For(runtime.GOOS)
	return group(&cobra.Command{
		Use: "service", Short: "Keep Oriel running as a launchd agent or a systemd user unit",
		Example: "  oriel service install\n  oriel service restart",
	},
		serviceInstallCommand(here),
		guarded("restart", "Restart the service, unless the deploy guard says no", "Restarted the service.", here.Restart),
		guarded("uninstall", "Stop and remove the service, unless the deploy guard says no",
			"Removed the service. The data folder is untouched.", here.Uninstall))
}

func serviceInstallCommand(here service.Service) *cobra.Command {
	var where folder
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Start Oriel now and at each login",
		Long: `Start Oriel now and at each login, with this binary, this PATH and this data
folder. Its output goes to service.log in the data folder.`,
		Example: "  oriel service install",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := where.load()
			if err != nil {
				return err
			}
			dir := c.Engine.Dir
			options := service.Options{Args: []string{"serve", "--data", dir}, Path: os.Getenv("PATH"), LogFile: filepath.Join(dir, logs.ServiceFile)}
			if file, err := config.Path(".", where.config); err != nil {
				return err
			} else if file != "" {
				options.Args = append(options.Args, "--config", file)
			}
			options.Binary, err = os.Executable()
			if err != nil {
				return err
			}
			if err := makePrivate(dir); err != nil {
				return err
			}
			file, err := here.Install(cmd.Context(), options)
			if err == nil {
				say(cmd, "Installed %s.\nOriel's output, with the link that sets a first PIN, goes to %s.", file, options.LogFile)
				if runtime.GOOS == "linux" {
					say(cmd, "To keep it running while you are logged out, run `loginctl enable-linger`.")
				}
			}
			return err
		},
	}
	where.addFlags(cmd)
	return cmd
}

func guarded(name, short, done string, do func(context.Context) error) *cobra.Command {
	var g guard
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		Example: "  oriel service " + name + "\n  oriel service " + name + ` --override "security fix"`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := g.run(cmd, do)
			if err == nil {
				say(cmd, "%s", done)
			}
			return err
		},
	}
	g.addFlags(cmd)
	return cmd
}
