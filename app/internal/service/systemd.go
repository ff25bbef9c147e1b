package service

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const unitName = "oriel.service"

// stopScript lets Oriel end play itself before systemd signals what is left.
// KillMode=mixed would give the same order, but after a crash of Oriel it sends
// the hands SIGKILL at once, before they can let go.
const stopScript = `kill -TERM $MAINPID 2>/dev/null; while kill -0 $MAINPID 2>/dev/null; do sleep 0.1; done`

type systemd struct{}

func (systemd) file() (string, error) {
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		config = filepath.Join(home, ".config")
	}
	return filepath.Join(config, "systemd", "user", unitName), nil
}

func (systemd) definition(o Options) string {
	command := append([]string{o.Binary}, o.Args...)
	if strings.ContainsAny(o.Binary, `"'\`) {
		// systemd refuses these in a program's path, however they are quoted.
		command = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, command...)
	}
	var optional string
	if o.Path != "" {
		optional = "Environment=" + unitWord("PATH="+o.Path) + "\n"
	}
	return fmt.Sprintf(`[Unit]
Description=Oriel
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart=%s
ExecStop=%s
KillMode=control-group
TimeoutStopSec=%d
Restart=on-failure
RestartSec=%d
%sStandardOutput=append:%s
StandardError=inherit

[Install]
WantedBy=default.target
`, unitCommand(command...), unitCommand("/bin/sh", "-c", stopScript), stopSeconds, pauseSeconds,
		optional, strings.ReplaceAll(o.LogFile, "%", "%%"))
}

// unitCommand starts with a colon, which turns off systemd's own expansion of $.
func unitCommand(words ...string) string {
	line := unitWord(":" + words[0])
	for _, word := range words[1:] {
		line += " " + unitWord(word)
	}
	return line
}

func unitWord(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
}

func (s systemd) start(ctx context.Context, _ string) error {
	if err := s.control(ctx, "daemon-reload"); err != nil {
		return err
	}
	return s.control(ctx, "enable", "--now", unitName)
}

func (s systemd) restart(ctx context.Context, _ string) error {
	if err := s.control(ctx, "daemon-reload"); err != nil {
		return err
	}
	return s.control(ctx, "restart", unitName)
}

func (s systemd) remove(ctx context.Context, file string) error {
	if err := s.control(ctx, "disable", "--now", unitName); err != nil {
		return err
	}
	if err := os.Remove(file); err != nil {
		return err
	}
	return s.control(ctx, "daemon-reload")
}

func (systemd) control(ctx context.Context, args ...string) error {
	return run(ctx, "systemctl", append([]string{"--user"}, args...)...)
}
