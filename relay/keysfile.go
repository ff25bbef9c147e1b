package relay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const maxKeysFile = 8 << 20 // This holds some ten thousand RSA keys.

// setLine makes line the only entry for key in an authorized_keys file; an empty
// line removes the entry. It returns the entry that was there before, if any.
// The other lines, the mode, the owner and a symbolic link all stay as they are.
func setLine(file, key, line string) (before string, err error) {
	path, err := followLinks(file)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); line == "" && errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	unlock, err := lock(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	defer unlock()

	old, info, err := readKeys(path)
	if err != nil {
		return "", err
	}
	text, before := withLine(old, key, line)
	if text == old {
		return before, nil
	}
	return before, replace(path, text, info)
}

// withLine knows its entry by the key, not the comment: another data folder may have a line here too.
func withLine(text, key, line string) (edited, before string) {
	var out strings.Builder
	for entry := range strings.Lines(text) {
		trimmed := strings.TrimSpace(entry)
		switch {
		case !strings.Contains(entry, key) || strings.HasPrefix(trimmed, "#"):
			out.WriteString(entry)
		case before == "":
			before = trimmed
			if line != "" {
				out.WriteString(line + "\n")
			}
		}
	}
	if before == "" && line != "" {
		if text != "" && !strings.HasSuffix(text, "\n") {
			out.WriteString("\n")
		}
		out.WriteString(line + "\n")
	}
	return out.String(), before
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	target, notALink := os.Readlink(path)
	if notALink != nil {
		return path, nil
	}
	if filepath.IsAbs(target) {
		return followLinks(target)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	return followLinks(filepath.Join(parent, target))
}

// readKeys returns no info for a file that does not exist.
func readKeys(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil, nil
	case err != nil:
		return "", nil, err
	case !info.Mode().IsRegular():
		return "", nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > maxKeysFile:
		return "", nil, fmt.Errorf("%s is over %d MiB, too large for a keys file", path, maxKeysFile>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), info, err
}

func replace(path, text string, old fs.FileInfo) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithStaticPermissions(0o600), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	// Only root can give a file away, and only root's edit would otherwise take it from its account.
	if old != nil && os.Geteuid() == 0 {
		owner := old.Sys().(*syscall.Stat_t)
		if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return err
		}
	}
	if _, err := file.WriteString(text); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// lock makes a private folder if need be and waits until no other Oriel is changing it.
// It locks the folder itself, so that no lock file is left in ~/.ssh.
func lock(folder string) (unlock func(), err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	held := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if err := held.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", folder, err)
	}
	return func() { _ = held.Close() }, nil
}
