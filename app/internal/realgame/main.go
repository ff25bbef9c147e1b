// Realgame puts an X program behind the stand-in console, with a throwaway Oriel
// paired to it, so that an agent can be tried on a real game without a PlayStation.
// It is no part of Oriel's binary, and stays on loopback.
//
//	realgame -title NAME -keys "left=Left cross=space:jump" -- PROGRAM [ARGUMENT...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"

	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

const consoleName = "Stand-in"

type options struct {
	oriel, page, door string
	title, quality    string
	video             string
	minutes           int
	console           standin.Config
	size              image.Point
	keys              keyMap
	game              []string
}

func main() {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe must not skip the cleaning up
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	o, err := parseOptions()
	if err == nil {
		err = run(ctx, o)
	}
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		fmt.Fprintln(os.Stderr, "realgame:", err)
		os.Exit(1)
	}
}

func parseOptions() (o options, err error) {
	flag.StringVar(&o.oriel, "oriel", "bin/oriel", "Oriel's binary")
	flag.StringVar(&o.page, "page", "127.0.0.1:0", "the address of the throwaway Oriel's page")
	flag.StringVar(&o.door, "door", "127.0.0.1:0", "the address of its door")
	flag.StringVar(&o.title, "title", "A real game", "the title to open")
	flag.StringVar(&o.quality, "quality", "360p30", "the setting stream_quality")
	flag.IntVar(&o.minutes, "minutes", 60, "the length of the session that is opened at the start; 0 opens none")
	flag.StringVar(&o.video, "video", "", "a file for the H.264 that the console sends")
	flag.DurationVar(&o.console.Lag, "lag", 150*time.Millisecond, "the time from a press to its picture, beyond the game's own")
	flag.DurationVar(&o.console.LagSpike, "lag-spike", 0, "what the lag rises to now and then, such as 265ms")
	flag.Uint64Var(&o.console.Seed, "seed", 0, "chooses when the spikes come")
	size := flag.String("size", "640x480", "the size of the program's window")
	keys := flag.String("keys", "", "BUTTON=KEY or BUTTON=KEY:MEANING, with spaces between; KEY is an X key's name")
	flag.Parse()
	o.game = flag.Args()
	if len(o.game) == 0 {
		return o, errors.New("name the program to run, after --")
	}
	if _, err := fmt.Sscanf(*size, "%dx%d", &o.size.X, &o.size.Y); err != nil || min(o.size.X, o.size.Y) < 16 || max(o.size.X, o.size.Y) > 4096 {
		return o, fmt.Errorf("-size: %q is not like 640x480, with sides from 16 to 4096", *size)
	}
	o.keys, err = parseKeys(*keys)
	return o, err
}

func run(ctx context.Context, o options) error {
	for _, program := range []string{"Xvfb", "xdotool", "ffmpeg", o.oriel, o.game[0]} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; docs/real-games.md says what to install", err)
		}
	}
	dir, err := os.MkdirTemp("", "oriel-realgame-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	display, err := startDisplay(ctx, dir, o.size)
	if err != nil {
		return err
	}
	defer display.close()
	keyboard, err := startKeyboard(ctx, display, o.keys)
	if err != nil {
		return err
	}
	defer keyboard.close()
	config := o.console
	config.Scene = func(img *image.YCbCr, _ pad.State) { display.draw(img) }
	config.Taps.Controller = func(_ time.Time, state pad.State) { keyboard.follow(state) }
	if o.video != "" {
		video, err := os.Create(o.video)
		if err != nil {
			return err
		}
		defer video.Close()
		config.SaveVideo = video
	}
	console, err := standin.Start(config)
	if err != nil {
		return err
	}
	defer console.Close()
	go keyboard.releaseWhenLeft(ctx, console.Connected)

	oriel, err := startOriel(ctx, dir, o, console.Address())
	if err != nil {
		return err
	}
	defer oriel.stop()
	if err := setUp(oriel, o, console); err != nil {
		return err
	}
	announce(oriel, o)
	return keepRunning(ctx, display, o.game)
}

func setUp(oriel *throwaway, o options, console *standin.Console) error {
	err := oriel.press("/signin", "pin", oriel.pin)
	if err == nil {
		err = oriel.press("/consoles/pair", "host", console.Address(), "account", standin.Account, "pin", standin.PIN, "name", consoleName)
	}
	if err == nil {
		err = oriel.press("/settings/stream_quality", "value", o.quality)
	}
	if err == nil && o.minutes > 0 {
		err = oriel.press("/solo", "console", consoleName, "title", o.title, "minutes", strconv.Itoa(o.minutes))
	}
	return err
}

func announce(oriel *throwaway, o options) {
	session := "No session is open: the agent asks, and you approve on the page."
	if o.minutes > 0 {
		session = fmt.Sprintf("A session is open for %d minutes.", o.minutes)
	}
	fmt.Printf(`%s is on the console %q. %s

Watch at %s with the PIN %s

Connect an agent:
  claude mcp add oriel -- %[6]s mcp --door %[7]s
or call the door yourself:
  ORIEL_DOOR_URL=%[7]s %[6]s call status

Buttons:
%[8]s
Ctrl-C ends it all, and deletes its data.
`, o.title, consoleName, session, oriel.page, oriel.pin, shellescape.Quote(oriel.binary), oriel.door, o.keys)
}

// keepRunning starts the game again whenever it exits, as many do at the end of a level.
func keepRunning(ctx context.Context, display *display, game []string) error {
	const tooSoon = 3 * time.Second
	for {
		began := time.Now()
		cmd := display.command(ctx, game[0], game[1:]...)
		// A game may ignore SIGTERM or be started by a script, and it has nothing to save.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		var said tail
		cmd.Stdout, cmd.Stderr = &said, &said
		err := cmd.Run()
		ran := time.Since(began)
		switch {
		case ctx.Err() != nil:
			return nil
		case ran < tooSoon:
			return errors.Join(fmt.Errorf("%s ended at its start:\n%s", game[0], said), err)
		}
		fmt.Printf("%s: the game ended after %s (%s), and starts again.\n", time.Now().Format(time.TimeOnly), ran.Round(time.Second), cmd.ProcessState)
	}
}
