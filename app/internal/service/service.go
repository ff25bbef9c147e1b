// Package service keeps Oriel running under the account's service manager: a
// launchd agent on macOS, a systemd user unit on Linux.
//
// It knows nothing of play. Restart and Uninstall stop a running Oriel, so
// their callers go through the deploy guard first. Install never stops one.
package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/renameio/v2"
)

const (
	stopSeconds  = 20 // SIGKILL follows SIGTERM after this long.
	pauseSeconds = 5  // The manager waits this long before it starts a failed Oriel again.
	managerLimit = 90 * time.Second
)

// ErrNotInstalled is what Restart returns when there is no service.
var ErrNotInstalled = errors.New("no Oriel service is installed: run `oriel service install`")

// Options say how the service runs Oriel. Every path among them must be absolute.
type Options struct {
	Binary  string
	Args    []string
	Path    string // This is its PATH, so that it finds ffmpeg. If it is empty, the manager's stands.
	LogFile string // This file gets its stdout and stderr.
}

// A manager is launchd or systemd. Its verbs take the definition's path.
type manager interface {
	file() (string, error)
	definition(Options) string
	start(ctx context.Context, file string) error
	restart(ctx context.Context, file string) error
	remove(ctx context.Context, file string) error
}

// A Service is Oriel under one system's service manager.
type Service struct{ manager manager }

// For gives the service of a system, named as in runtime.GOOS.
func For(goos string) Service {
	if goos == "darwin" {
		return Service{launchd{}}
	}
	return Service{systemd{}}
}

// Install writes the definition and starts the service, now and at each login.
// One that is already running goes on, and takes up the new definition at Restart.
func (s Service) Install(ctx context.Context, o Options) (file string, _ error) {
	if err := o.check(); err != nil {
		return "", err
	}
	file, existed, err := s.locate()
	if err != nil {
		return "", err
	}
	if err := makeLog(o.LogFile); err != nil {
		return "", fmt.Errorf("make the service's log: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", err
	}
	// launchd refuses a definition that others can write, whatever the umask was.
	if err := renameio.WriteFile(file, []byte(s.manager.definition(o)), 0o644,
		renameio.WithTempDir(filepath.Dir(file)), renameio.WithStaticPermissions(0o644)); err != nil {
		return "", err
	}
	if err := s.manager.start(ctx, file); err != nil {
		if !existed {
			// Left there, it could start at the next login though the install failed.
			err = errors.Join(err, os.Remove(file))
		}
		return "", err
	}
	return file, nil
}

// Restart stops the service gracefully and starts it from its current definition.
func (s Service) Restart(ctx context.Context) error {
	file, exists, err := s.locate()
	if err != nil {
		return err
	}
	if !exists {
		return ErrNotInstalled
	}
	return s.manager.restart(ctx, file)
}

// Uninstall stops the service and removes its definition, if there is one.
func (s Service) Uninstall(ctx context.Context) error {
	file, exists, err := s.locate()
	if err != nil || !exists {
		return err
	}
	return s.manager.remove(ctx, file)
}

func (s Service) locate() (file string, exists bool, err error) {
	file, err = s.manager.file()
	if err != nil {
		return "", false, err
	}
	_, err = os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return file, false, nil
	}
	return file, err == nil, err
}

// check refuses what a definition could not hold or run.
func (o Options) check() error {
	for _, text := range append([]string{o.Binary, o.Path, o.LogFile}, o.Args...) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q has a character that a service definition cannot hold", text)
		}
	}
	if strings.TrimRight(o.LogFile, ` \`) != o.LogFile {
		return fmt.Errorf("the log's name %q may not end in a space or a backslash", o.LogFile)
	}
	if _, err := exec.LookPath(o.Binary); err != nil {
		return fmt.Errorf("the service needs a program to run: %w", err)
	}
	return nil
}

// makeLog makes the log private before the manager can make it public: the
// first start prints the link that sets the PIN.
func makeLog(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return log.Close()
}

// run runs a manager's command, found on PATH. The error holds what it said.
func run(ctx context.Context, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, managerLimit)
	defer cancel()
	said, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if text := strings.TrimSpace(string(said)); text != "" {
		err = fmt.Errorf("%s (%w)", text, err)
	}
	return fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
}
