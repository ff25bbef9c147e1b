// Package eyes owns cameras, capture cards and streams: holding one open,
// looking through it, recording it, cutting clips and parking it. Consent,
// expiry and logging belong to the engine.
//
// One ffmpeg holds the device and sends plain frames and sound down a pipe. A
// recording copies that stream to a second ffmpeg, so starting or stopping one
// never reopens the camera, and a slow encoder never delays a look.
//
// Every error is a sentence for the owner and holds no password.
package eyes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// A Source is one eye's wiring. Its JSON is how one that was added on the page is stored.
type Source struct {
	Name    string `json:"name"`
	Input   string `json:"input"`            // ffmpeg's -i
	Format  string `json:"format,omitempty"` // ffmpeg's -f; empty lets ffmpeg tell
	ParkURL string `json:"park_url,omitempty"`

	// What a device is asked for. Each may be empty; see Tidy.
	Size        string `json:"size,omitempty"`
	Rate        string `json:"rate,omitempty"`
	PixelFormat string `json:"pixel_format,omitempty"`
	Sound       string `json:"sound,omitempty"`        // a sound device, in place of the input's own sound
	SoundFormat string `json:"sound_format,omitempty"` // its -f
}

// Shown is the input without what may be a secret.
func (s Source) Shown() string {
	if s.networked() {
		return brief(s.input())
	}
	return mask(s.input())
}

func (s Source) input() string  { return strings.TrimSpace(s.Input) }
func (s Source) format() string { return strings.ToLower(strings.TrimSpace(s.Format)) }

// networked reports whether the input is a URL.
func (s Source) networked() bool {
	return s.format() != "lavfi" && strings.Contains(s.input(), "://") && !strings.HasPrefix(s.input(), "file:")
}

// onDisk reports whether the input names a file or a device node, as opposed
// to something that only its format understands, such as AVFoundation's "0:1".
func (s Source) onDisk() bool {
	if s.networked() || s.format() == "lavfi" {
		return false
	}
	_, err := os.Stat(s.path())
	return err == nil || strings.HasPrefix(s.path(), "/") || slices.Contains([]string{"", "v4l2", "video4linux2"}, s.format())
}

func (s Source) path() string {
	return strings.TrimPrefix(strings.TrimPrefix(s.input(), "file://"), "file:")
}

// isNode reports whether the input is a device node, such as /dev/video0.
func (s Source) isNode() bool {
	info, err := os.Stat(s.path())
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}

func (s Source) forced() []string {
	if s.format() == "" {
		return nil
	}
	return []string{"-f", s.format()}
}

// An opening tells ffmpeg how to open a source.
type opening struct {
	args  []string
	feed  func(stdin io.Writer) // writes the stream, or what must stay out of the process list; may be nil
	close func()                // may be nil
	piped bool                  // Oriel fetches the stream, and ffmpeg dials nothing
}

func feeding(text string) func(io.Writer) {
	return func(stdin io.Writer) { _, _ = io.WriteString(stdin, text) }
}

// Half a second of stream is enough to learn its form; ffmpeg's own five would delay the first look.
const analyzeMicroseconds = "500000"

// opening looks at the source as it is now: a device may come and go.
func (s Source) opening(ctx context.Context, pins *Pins, withSound bool) (opening, error) {
	format := s.format()
	if format == "" && s.isNode() {
		s.Format, format = "v4l2", "v4l2" // ffmpeg tells only by the name /dev/video*, and so misses /dev/v4l/by-id
	}
	how := append(s.forced(), s.modeArgs(format)...)
	switch {
	case s.input() == "":
		return opening{}, errors.New("it has no input; set one under Settings, Wiring")
	case format == "lavfi":
		// A graph may name a URL with a password.
		return opening{args: []string{"-re", "-f", "lavfi", "-graph_file", "pipe:0", "-i", "graph"}, feed: feeding(s.input())}, nil
	case s.networked():
		return s.networkOpening(ctx, pins, withSound)
	case format == "avfoundation":
		return opening{args: append(how, "-i", s.macInput(withSound))}, nil
	case !s.onDisk():
		return opening{args: append(how, "-i", s.input())}, nil
	}
	info, err := s.stat()
	switch {
	case err != nil:
		return opening{}, err
	case info.Mode().IsRegular() && format == "" && hasExtension(s.path(), ".jpg", ".jpeg"):
		return opening{args: []string{"-re", "-f", "image2", "-pattern_type", "none", "-loop", "1", "-i", "file:" + s.path()}}, nil
	case info.Mode().IsRegular():
		return opening{args: append(how, "-re", "-stream_loop", "-1", "-i", "file:"+s.path())}, nil
	case s.isNode() && withSound && s.soundApart():
		how = append(how, "-timestamps", "abs", "-thread_queue_size", "32") // the sound's clock
	}
	return opening{args: append(how, "-analyzeduration", analyzeMicroseconds, "-i", s.path())}, nil
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func (s Source) stat() (fs.FileInfo, error) {
	info, err := os.Stat(s.path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist; plug the camera in, or correct the input under Settings, Wiring", s.Shown())
	case err != nil:
		return nil, fmt.Errorf("%s cannot be read (%w)", s.Shown(), errors.Unwrap(err))
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file or a device under Settings, Wiring", s.Shown())
	}
	return info, nil
}
