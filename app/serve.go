package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"oriel/app/internal/config"
	"oriel/app/internal/logs"
	"oriel/engine"
	"oriel/handlers"
)

// minThreads keeps a thread free to hear Stop during a flood of calls. With all
// of its threads busy, Go looks at the network only every 10 ms.
const minThreads = 8

func serveCommand() *cobra.Command {
	var where folder
	var listen, doorListen, level string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run Oriel: the owner's page and the agent's door",
		Long: `Run Oriel. The practice console needs no file and no other program.

The first start prints a one-time link that sets the PIN; ORIEL_PIN sets it
instead where none is set. A second Oriel on the same data folder is refused.`,
		Example: "  oriel serve\n  oriel serve --listen 0.0.0.0:8770    # plain HTTP for the whole network",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := where.load()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("listen") {
				c.PageListen = config.Address(listen)
			}
			if cmd.Flags().Changed("door") {
				c.DoorListen = config.Address(doorListen)
			}
			levels, err := logs.ParseLevels(level)
			if err != nil {
				return fmt.Errorf("--log-level: %w", err)
			}
			return serve(interruptible(cmd), c, levels, func(ctx context.Context, r running) error {
				r.announce(cmd)
				<-ctx.Done()
				return nil
			})
		},
	}
	where.addFlags(cmd)
	cmd.Flags().StringVar(&listen, "listen", config.DefaultPage, "the `ADDRESS` of the owner's page")
	cmd.Flags().StringVar(&doorListen, "door", config.DefaultDoor, "the `ADDRESS` of the agent's door, on loopback")
	cmd.Flags().StringVar(&level, "log-level", "", "log from this `LEVEL` up: debug, info, warn or error (default: info in "+logs.File+", warn on stderr)")
	return cmd
}

// running is an Oriel that is being served.
type running struct {
	engine     *engine.Engine
	page, door string // These are URLs.
	setup      string // This path sets a first PIN, if none is set.
}

// serve runs Oriel until during returns. Its context is also done when a listener fails.
func serve(ctx context.Context, c config.Config, levels logs.Levels, during func(context.Context, running) error) (err error) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A closed terminal or log pipe must not cut a broadcast.
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minThreads))
	envPIN()
	if err := makePrivate(c.Engine.Dir); err != nil {
		return err
	}
	defer logs.ToFolder(c.Engine.Dir, levels)()
	go logs.NoteVitals()
	slog.Info("starting", "version", versionLine())
	defer func() { slog.Info("ended", "err", err) }()
	e, err := startEngine(ctx, c.Engine)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	page, err := handlers.New(e, c.Page)
	if err != nil {
		return err
	}
	pageSite, pageErr := listenPage(c, page)
	doorSite, doorErr := listenDoor(c.DoorListen, e)
	err = cmp.Or(pageErr, doorErr)
	if err == nil {
		ctx, fail := context.WithCancel(ctx)
		defer fail()
		context.AfterFunc(pageSite.serving, fail)
		context.AfterFunc(doorSite.serving, fail)
		page.ServedAt(pageSite.at, c.TLSCert != "")
		slog.Info("serving", "page", pageSite.url, "door", doorSite.url)
		err = during(ctx, running{e, pageSite.url, doorSite.url, page.SetupPath()})
		err = errors.Join(err, context.Cause(pageSite.serving), context.Cause(doorSite.serving))
	}
	e.Halt() // The controller is let go before anything else is shut down.
	page.Close()
	pageSite.close()
	doorSite.close()
	return err
}

func (r running) announce(cmd *cobra.Command) {
	var setup string
	if r.setup != "" {
		setup = "\n\nSet your PIN with this one-time link:\n  " + r.page + r.setup
	}
	say(cmd, "Oriel %s is running.\n  page  %s\n  door  %s\n  data  %s%s", versionName(), r.page, r.door, r.engine.Dir(), setup)
}
