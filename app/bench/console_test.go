//go:build bench

package bench

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/remoteplay/standin/chiaki"
	"oriel/hands/video"
)

// patience only bounds how long a broken run takes.
const patience = 30 * time.Second

type quality struct{ height, fps int }

var q360p30, q720p30, q720p60, q1080p60 = quality{360, 30}, quality{720, 30}, quality{720, 60}, quality{1080, 60}

func (q quality) String() string       { return fmt.Sprintf("%dp%d", q.height, q.fps) }
func (q quality) frame() time.Duration { return time.Second / time.Duration(q.fps) }

var footage = map[quality][]byte{}

// busyFootage is four seconds of grainy motion, coded as a console codes it.
func busyFootage(t *testing.T, q quality) []byte {
	if footage[q] == nil {
		footage[q] = encodeBusy(t, q, "")
	}
	return footage[q]
}

// encodeBusy makes busyFootage, with more filters behind its own.
func encodeBusy(t *testing.T, q quality, filters string) []byte {
	stream, err := exec.Command(need.Program(t, "ffmpeg"), strings.Fields(fmt.Sprintf(
		`-nostdin -loglevel error -f lavfi -i testsrc2=s=%dx%d:r=%d:d=4,noise=alls=8:allf=t%s -preset superfast %s %s -f h264 pipe:1`,
		q.height*16/9, q.height, q.fps, filters, standin.X264Options(q.height), video.TagColours))...).Output()
	must(t, err)
	return stream
}

// busy is a console that streams busyFootage.
func busy(t *testing.T, q quality) standin.Config {
	clip, err := standin.ParseClip(busyFootage(t, q))
	must(t, err)
	return standin.Config{Clip: clip}
}

// A console is a stand-in that notes when things happened to it.
type console struct {
	*standin.Console
	t *testing.T

	mu        sync.Mutex
	news      chan struct{}
	asked     time.Time // for the last session
	edges     []edge
	frames    []standin.SentFrame // of the last session, with only the end of their data
	followers []*bare
}

// An edge is a change of the controller, at the arrival of its packet.
type edge struct {
	at    time.Time
	state pad.State
}

// keptFrames bounds a soak's notes.
const keptFrames = 20_000

func startConsole(t *testing.T, config standin.Config) *console {
	c := &console{t: t, news: make(chan struct{}, 1), edges: []edge{{}}}
	config.BusyFor = -1 // chiaki can only be killed, and the next client's wait would be measured
	config.Taps = standin.Taps{
		SessionRequest: func(at time.Time) { c.note(func() { c.asked, c.frames = at, nil }) },
		Controller: func(at time.Time, state pad.State) {
			c.note(func() {
				if c.edges[len(c.edges)-1].state != state {
					c.edges = append(c.edges, edge{at, state})
				}
			})
		},
		Frame: func(f standin.SentFrame) {
			c.note(func() {
				for _, b := range c.followers {
					b.follow(f)
				}
				f.Data = bytes.Clone(f.Data[max(len(f.Data)-16, 0):])
				c.frames = append(c.frames[max(len(c.frames)-keptFrames, 0):], f)
			})
		},
	}
	c.Console = standin.ForTest(t, config)
	return c
}

func (c *console) note(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	select {
	case c.news <- struct{}{}:
	default:
	}
}

// await tests ready under the lock. Only the test's goroutine may call it.
func (c *console) await(what string, ready func() bool) {
	c.t.Helper()
	for limit := time.After(patience); ; {
		c.mu.Lock()
		done := ready()
		c.mu.Unlock()
		if done {
			return
		}
		select {
		case <-c.news:
		case <-limit:
			c.t.Fatalf("the console gave up waiting for %s", what)
		}
	}
}

// reached waits until the controller is in a state, and says since when.
func (c *console) reached(state pad.State) (at time.Time) {
	c.t.Helper()
	c.await("the controller to hold "+state.String(), func() bool {
		last := c.edges[len(c.edges)-1]
		at = last.at
		return last.state == state
	})
	return at
}

// drawnWith waits for the first frame that shows a state, among those sent after a time.
func (c *console) drawnWith(state pad.State, after time.Time) (first standin.SentFrame) {
	c.t.Helper()
	c.await("a frame that shows "+state.String(), func() bool {
		for i := len(c.frames) - 1; i >= 0 && c.frames[i].Sent.After(after); i-- {
			if c.frames[i].Pad == state {
				first = c.frames[i]
			}
		}
		return !first.Sent.IsZero()
	})
	return first
}

// lastSent is when the newest frame went out, as of a time.
func (c *console) lastSent(asOf time.Time) (sent time.Time) {
	c.t.Helper()
	c.await("a frame", func() bool {
		for _, f := range slices.Backward(c.frames) {
			if sent = f.Sent; !sent.After(asOf) {
				return true
			}
		}
		return false
	})
	return sent
}

func (c *console) startChiaki(q quality) *chiaki.Client {
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*patience)
	defer cancel()
	client, err := chiaki.Start(ctx, chiaki.Options{Console: c.Credentials(), Height: q.height, FPS: q.fps})
	must(c.t, err)
	c.t.Cleanup(client.Stop)
	return client
}

// pause lasts at least a time and up to one frame more, so that what follows meets every phase of the stream equally.
func pause(least time.Duration, q quality) { time.Sleep(least + rand.N(q.frame())) }

func inMP4(t *testing.T, stream []byte, q quality) []byte {
	ffmpeg := exec.Command(need.Program(t, "ffmpeg"), strings.Fields(fmt.Sprintf(
		"-loglevel error -r %d -f h264 -i pipe:0 -c copy -movflags frag_keyframe+empty_moov -f mp4 pipe:1", q.fps))...)
	ffmpeg.Stdin = bytes.NewReader(stream)
	mp4, err := ffmpeg.Output()
	must(t, err)
	return mp4
}
