package engine

import (
	"context"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// oldFFmpeg matches the releases before 5.1. A build from git names no release, and passes.
var oldFFmpeg = regexp.MustCompile(`^ffmpeg version n?([0-4]\.\d|5\.0)`)

// checkFFmpeg checks that ffmpeg is there and new enough. Only consoles and cameras need it.
func checkFFmpeg(ctx context.Context, consoles, cameras bool) info.Check {
	path, unusable := eyes.FFmpegPath(), info.Warned
	if consoles || cameras {
		unusable = info.Failed
	}
	if path == "" {
		return unusable("ffmpeg", "It is not on Oriel's PATH. Real consoles and eyes need it; the practice console does not.",
			wire.InstallFFmpeg)
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, path, "-version").Output()
	if err != nil {
		return unusable("ffmpeg", path+" does not run: "+err.Error(), wire.InstallFFmpeg)
	}
	version, _, _ := strings.Cut(string(out), " Copyright")
	version = text.Clip(text.Line(version), 80) + " at " + path
	if oldFFmpeg.MatchString(version) {
		return unusable("ffmpeg", version+" is too old; Oriel needs 5.1 or newer.",
			"Install a newer build, and put it first on Oriel's PATH.")
	}
	if cameras && !strings.Contains(string(out), "--enable-libx264") {
		return info.Warned("ffmpeg", version+" has no libx264, so eyes can be looked through but not recorded.",
			"Install a build that has it, such as Homebrew's or Debian's.")
	}
	return info.Passed("ffmpeg", version+".")
}
