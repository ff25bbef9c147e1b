package service

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const agentLabel = "local.oriel"

type launchd struct{}

func (launchd) file() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", agentLabel+".plist"), err
}

// AbandonProcessGroup leaves the hands alive after a crash, for the moment they
// need to let go. ProcessType keeps macOS from slowing the controller's timers.
func (launchd) definition(o Options) string {
	var arguments, optional strings.Builder
	for _, word := range append([]string{o.Binary}, o.Args...) {
		fmt.Fprintf(&arguments, "\t\t%s\n", plistString(word))
	}
	if o.Path != "" {
		fmt.Fprintf(&optional, "\t<key>EnvironmentVariables</key><dict><key>PATH</key>%s</dict>\n", plistString(o.Path))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>%s
	<key>ProgramArguments</key>
	<array>
%s	</array>
%s	<key>StandardOutPath</key>%[4]s
	<key>StandardErrorPath</key>%[4]s
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>ThrottleInterval</key><integer>%d</integer>
	<key>ExitTimeOut</key><integer>%d</integer>
	<key>AbandonProcessGroup</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`, plistString(agentLabel), &arguments, &optional, plistString(o.LogFile), pauseSeconds, stopSeconds)
}

func plistString(text string) string { return "<string>" + html.EscapeString(text) + "</string>" }

func (l launchd) start(ctx context.Context, file string) error {
	loaded, err := l.loaded(ctx)
	if err != nil {
		return err
	}
	if loaded {
		return run(ctx, "launchctl", "kickstart", l.target()) // This does nothing to one that runs.
	}
	if err := run(ctx, "launchctl", "enable", l.target()); err != nil {
		return err
	}
	return run(ctx, "launchctl", "bootstrap", l.domain(), file)
}

// restart unloads the agent, since launchd reads a definition only when it loads one.
func (l launchd) restart(ctx context.Context, file string) error {
	if err := l.unload(ctx); err != nil {
		return err
	}
	return l.start(ctx, file)
}

func (l launchd) remove(ctx context.Context, file string) error {
	if err := l.unload(ctx); err != nil {
		return err
	}
	return os.Remove(file)
}

// unload sends SIGTERM and waits for the agent to be gone. bootout may return,
// even with an error, while the agent is still ending, and loading fails until then.
func (l launchd) unload(ctx context.Context) error {
	if loaded, err := l.loaded(ctx); !loaded {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, (stopSeconds+10)*time.Second)
	defer cancel()
	bootout := run(ctx, "launchctl", "bootout", l.target())
	for {
		loaded, err := l.loaded(ctx)
		if err != nil {
			return fmt.Errorf("launchd did not stop Oriel: %w", errors.Join(bootout, err))
		}
		if !loaded {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (l launchd) loaded(ctx context.Context) (bool, error) {
	err := run(ctx, "launchctl", "print", l.target())
	if _, said := errors.AsType[*exec.ExitError](err); said {
		return false, nil
	}
	return err == nil, err
}

func (launchd) domain() string   { return "gui/" + strconv.Itoa(os.Getuid()) }
func (l launchd) target() string { return l.domain() + "/" + agentLabel }
