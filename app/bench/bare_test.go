//go:build bench

package bench

import (
	"encoding/binary"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
)

// What a bare ffmpeg does with a decoded frame.
const (
	discard = "-f null -"
	deliver = "-pix_fmt yuv420p -flush_packets 1 -f rawvideo pipe:1"
	// tell gives a corner of it, which takes no copy of the frame and says when it was ready.
	tell       = "-vf crop=16:16:0:0 -pix_fmt yuv420p -flush_packets 1 -f rawvideo pipe:1"
	cornerSize = 16 * 16 * 3 / 2
)

// A bare is ffmpeg alone, decoding every frame that a console sends. It gets each
// a part of a frame after Oriel does, so that the two meet the same machine and do not compete.
type bare struct {
	cmd    *exec.Cmd
	frames chan standin.SentFrame

	mu      sync.Mutex
	written []time.Time
	took    samples // for each frame in turn, with tell
}

// startBare must come before the session whose frames it is to decode.
func (c *console) startBare(q quality, output string, after time.Duration) *bare {
	cmd := exec.CommandContext(c.t.Context(), need.Program(c.t, "ffmpeg"), strings.Fields(`-nostdin -nostats -loglevel quiet
		-filter_threads 1 -nofind_stream_info -probesize 32 -analyzeduration 0 -flags low_delay -threads 1 -f ivf -i pipe:0
		-fps_mode passthrough -threads 1 `+output)...)
	return c.startFollower(cmd, q, output == tell, after)
}

// startFollower gives the console's frames to any program that reads IVF.
func (c *console) startFollower(cmd *exec.Cmd, q quality, tells bool, after time.Duration) *bare {
	t, b := c.t, &bare{cmd: cmd, frames: make(chan standin.SentFrame, 1000)}
	in, err := b.cmd.StdinPipe()
	must(t, err)
	out, err := b.cmd.StdoutPipe()
	must(t, err)
	must(t, b.cmd.Start())
	var pumps sync.WaitGroup
	pumps.Go(func() { b.feed(in, q, after) })
	if tells {
		pumps.Go(func() { b.time(out) })
	} else {
		pumps.Go(func() { _, _ = io.Copy(io.Discard, out) })
	}
	c.note(func() { c.followers = append(c.followers, b) })
	t.Cleanup(func() {
		c.note(func() { c.followers = nil })
		close(b.frames)
		pumps.Wait()
		_ = b.cmd.Wait() // the test's end killed it
	})
	return b
}

func (b *bare) follow(f standin.SentFrame) {
	select {
	case b.frames <- f:
	default: // it has gone or fallen far behind, which fails the test that reads it
	}
}

// feed writes IVF, so that ffmpeg need not wait for a frame to learn where the one before it ends.
func (b *bare) feed(in io.Writer, q quality, after time.Duration) {
	le := binary.LittleEndian
	packet := le.AppendUint16(le.AppendUint16([]byte("DKIF\x00\x00\x20\x00H264"), uint16(q.height*16/9)), uint16(q.height))
	packet = le.AppendUint64(le.AppendUint32(le.AppendUint32(packet, uint32(q.fps)), 1), 0)
	var tick uint64
	for f := range b.frames {
		if f.Key {
			f.Data = slices.Concat(f.Header, f.Data)
		}
		packet = append(le.AppendUint64(le.AppendUint32(packet, uint32(len(f.Data))), tick), f.Data...)
		time.Sleep(time.Until(f.Sent.Add(after)))
		b.mu.Lock()
		b.written = append(b.written, time.Now())
		b.mu.Unlock()
		if _, err := in.Write(packet); err != nil {
			return
		}
		packet, tick = packet[:0], tick+1
	}
}

func (b *bare) time(out io.Reader) {
	for corner := make([]byte, cornerSize); ; {
		if _, err := io.ReadFull(out, corner); err != nil {
			return
		}
		now := time.Now()
		b.mu.Lock()
		b.took.add(now.Sub(b.written[len(b.took)]))
		b.mu.Unlock()
	}
}

// decodeTimes waits until the frames that the console has sent are decoded, and gives the time of each by when it was sent.
func (c *console) decodeTimes(b *bare) map[time.Time]float64 {
	var frames []standin.SentFrame
	c.note(func() { frames = slices.Clone(c.frames) })
	took := map[time.Time]float64{}
	c.await("bare ffmpeg to decode its frames", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		for i := range min(len(frames), len(b.took)) {
			took[frames[i].Sent] = b.took[i]
		}
		return len(took) == len(frames)
	})
	return took
}
