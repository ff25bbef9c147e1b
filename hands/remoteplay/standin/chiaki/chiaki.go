// Package chiaki owns running Debian's chiaki, an independent Remote Play
// client, against a stand-in with no screen. It is for tests and benchmarks.
package chiaki

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"oriel/hands/remoteplay/standin/netns"
	"oriel/hands/wire"
)

// Programs are what Start runs.
var Programs = []string{"chiaki", "Xvfb", "xdotool", "stdbuf"}

// Options say what chiaki streams.
type Options struct {
	Console     wire.Console // a stand-in's Credentials
	Height, FPS int
}

// A Client is chiaki with an X server of its own.
type Client struct {
	dir      string
	display  string // the X display's number
	env      []string
	children []*exec.Cmd
	pid      int
}

// Start returns once chiaki has had video and its window takes keys; ctx
// bounds only that. Since chiaki can broadcast, it refuses unless netns.Inside.
func Start(ctx context.Context, options Options) (*Client, error) {
	return open(registeredHost(options), func(c *Client) error { return c.stream(ctx, options.Console.Address) })
}

// open starts a display and writes chiaki's settings, then runs use. On any error it stops everything.
func open(settings string, use func(*Client) error) (*Client, error) {
	if !netns.Inside() {
		return nil, errors.New("chiaki: runs only in a private network namespace")
	}
	dir, err := os.MkdirTemp("", "chiaki")
	if err != nil {
		return nil, err
	}
	c := &Client{dir: dir, env: append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "XDG_DATA_HOME="+dir,
		"XDG_CACHE_HOME="+dir, "XDG_RUNTIME_DIR="+dir, "LIBGL_ALWAYS_SOFTWARE=1", "QT_QPA_PLATFORM=xcb")}
	err = errors.Join(c.configure(settings), c.startDisplay())
	if err == nil {
		err = use(c)
	}
	if err != nil {
		defer c.Stop()
		return nil, fmt.Errorf("chiaki: %w\n%s", err, c.Log())
	}
	return c, nil
}

func (c *Client) startChiaki(args ...string) error {
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	chiaki := exec.Command("stdbuf", append([]string{"-oL", "chiaki"}, args...)...)
	chiaki.Stdout, chiaki.Stderr = log, log
	err = c.launch(chiaki)
	if err == nil {
		c.pid = chiaki.Process.Pid
	}
	return err
}

// inWindow waits for a window by its title, focuses it, and runs further xdotool commands.
func (c *Client) inWindow(ctx context.Context, title, commands string) error {
	xdotool := exec.CommandContext(ctx, "xdotool",
		append([]string{"search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync"}, strings.Fields(commands)...)...)
	xdotool.Env = c.env
	if out, err := xdotool.CombinedOutput(); err != nil {
		if strings.Contains(string(out), "X_GetWindowAttributes") { // another window went away during the search
			return c.inWindow(ctx, title, commands)
		}
		return fmt.Errorf("in the window %q: %w: %s", title, err, out)
	}
	return nil
}

func (c *Client) stream(ctx context.Context, address string) error {
	if err := c.startChiaki("stream", "Test", address); err != nil {
		return err
	}
	for !strings.Contains(c.Log(), "Switched to profile") {
		if ctx.Err() != nil || strings.Contains(c.Log(), "Session has quit") {
			return errors.New("no video came")
		}
		time.Sleep(20 * time.Millisecond)
	}
	return c.inWindow(ctx, "Chiaki . Stream", "")
}

func registeredHost(options Options) string {
	target := 1000100
	if options.Console.Model == "PS4" {
		target = 1000
	}
	byteArray := func(key []byte) (escaped string) {
		for _, b := range append(key[:len(key):len(key)], make([]byte, 16)...)[:16] {
			escaped += fmt.Sprintf(`\x%02x`, b)
		}
		return "@ByteArray(" + escaped + ")"
	}
	return fmt.Sprintf(`codec=h264
fps=%d
resolution=%dp
disconnect_action=nothing
[registered_hosts]
size=1
1\target=%d
1\server_nickname=Test
1\server_mac=@ByteArray(ABCDEF)
1\rp_regist_key=%s
1\rp_key=%s
`, options.FPS, options.Height, target, byteArray(options.Console.RegistKey), byteArray(options.Console.RPKey))
}

func (c *Client) settingsFile() string { return filepath.Join(c.dir, "Chiaki", "Chiaki.conf") }

func (c *Client) configure(settings string) error {
	if err := os.Mkdir(filepath.Dir(c.settingsFile()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.settingsFile(), []byte("[General]\nversion=2\n[settings]\nauto_discovery=false\n"+settings), 0o600)
}

// startDisplay listens on an abstract socket alone, which the namespace keeps private.
func (c *Client) startDisplay() error {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen", "0", "1280x720x24")
	out, err := xvfb.StdoutPipe()
	if err != nil {
		return err
	}
	if err := c.launch(xvfb); err != nil {
		return err
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return fmt.Errorf("starting Xvfb: %w", err)
	}
	c.display = strings.TrimSpace(number)
	c.env = append(c.env, "DISPLAY=:"+c.display)
	return nil
}

func (c *Client) launch(cmd *exec.Cmd) error {
	cmd.Env = c.env
	err := cmd.Start()
	if err == nil {
		c.children = append(c.children, cmd)
	}
	return err
}

// PID is chiaki's own process.
func (c *Client) PID() int { return c.pid }

// Log is what chiaki has printed.
func (c *Client) Log() string {
	log, _ := os.ReadFile(filepath.Join(c.dir, "log")) // there is no log before chiaki starts
	return string(log)
}

// Stop kills chiaki, which survives SIGTERM, so the console gets no goodbye.
func (c *Client) Stop() {
	for _, child := range c.children {
		_ = child.Process.Kill() // it may have gone already
		_ = child.Wait()         // its exit status says only that it was killed
	}
	c.children = nil
	os.RemoveAll(c.dir)
}
