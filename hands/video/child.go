package video

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"oriel/hands/internal/rawio"
	"oriel/hands/video/nal"
)

const (
	maxInFlight = 32 // units written to ffmpeg that have not come out

	// ffmpeg has stalled when a frame is awaited for this long. The first frame may take longer,
	// because ffmpeg has its libraries to load.
	stallAfter, firstStallAfter = 2 * time.Second, 5 * time.Second
)

// ffmpegArgs make each frame come out before the next unit goes in, if decoding is liveDecoding.
// Without -threads 1 on either side, or without low_delay, ffmpeg holds frames back. With stream
// info it would decode the first key frame twice. Direct output writes a frame in one piece, not
// through a buffer of 32 KB. Pictures are neither cropped nor scaled, so each is exactly what later
// ones are predicted from.
func ffmpegArgs(decoding string) []string {
	return strings.Fields(fmt.Sprintf(`-nostdin -nostats -loglevel error -filter_threads 1
		-nofind_stream_info -probesize 32 -analyzeduration 0 %s -flags2 +ignorecrop -f ivf -i pipe:0
		-fps_mode passthrough -enc_time_base 1:%d -threads 1 -noautoscale -pix_fmt yuv420p -c:v rawvideo
		-avioflags direct -flush_packets 1 -f avi pipe:1`, decoding, ticksPerSecond))
}

// A replay has all its units at hand, so it decodes several frames side by side.
const liveDecoding, replayDecoding = "-flags low_delay -threads 1", "-threads 3"

// A child is one ffmpeg, which decodes or codes.
type child struct {
	in, out *os.File // one socket for both ways would wake ffmpeg at each of our reads
	pid     int
	ended   chan error
}

// startChild starts an ffmpeg that is killed when ctx is done. The caller then calls wait.
func startChild(ctx context.Context, ffmpeg string, args []string, stderr io.Writer) (*child, error) {
	in, childIn, err := frameSocket()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	out, childOut, err := frameSocket()
	if err != nil {
		in.Close()
		return nil, err
	}
	defer childOut.Close()
	cmd := exec.CommandContext(ctx, ffmpeg, args...)
	cmd.SysProcAttr, cmd.WaitDelay = diesWithParent(), 100*time.Millisecond
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, stderr
	c, started := &child{in: in, out: out, ended: make(chan error, 1)}, make(chan struct{})
	go func() {
		// Linux sends the parent-death signal when the thread that started the child ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		close(started)
		if err == nil {
			err = cmd.Wait()
		}
		c.ended <- err
	}()
	if <-started; cmd.Process == nil {
		return nil, c.wait()
	}
	c.pid = cmd.Process.Pid
	return c, nil
}

// wait reaps ffmpeg, and closes its sockets.
func (c *child) wait() error {
	defer c.in.Close()
	defer c.out.Close()
	return <-c.ended
}

// streamHeader gives a size that no picture has, because ffmpeg crops to one that nearly fits.
func streamHeader() []byte { return appendIVFHeader(nil, "H264", image.Pt(16, 16)) }

// runChild runs one ffmpeg until it fails or ctx is done, and reaps it.
func (d *Decoder) runChild(ctx context.Context) error {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	c, err := startChild(ctx, d.ffmpeg, ffmpegArgs(liveDecoding), &complaints{})
	if err != nil {
		return err
	}
	inFlight := make(chan unit, maxInFlight)
	stall := &stallTimer{limit: firstStallAfter, stalled: kill}
	var pumps sync.WaitGroup
	pumps.Go(func() { defer kill(); d.writeUnits(ctx, rawio.New(c.in), inFlight, stall) })
	pumps.Go(func() { defer kill(); d.readFrames(rawio.New(c.out), inFlight, stall) })
	err = c.wait()
	kill()
	pumps.Wait()
	return err
}

// frameSocket stands in for a pipe, which cannot be made to hold a frame and costs more CPU to cross.
func frameSocket() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, fd := range fds {
		syscall.CloseOnExec(fd)
		_ = syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_SNDBUF, 2<<20) // a small buffer is only slower
	}
	err = syscall.SetNonblock(fds[0], true) // so that Close ends a read
	return os.NewFile(uintptr(fds[0]), "frames"), os.NewFile(uintptr(fds[1]), "frames"), err
}

func (d *Decoder) writeUnits(ctx context.Context, in io.Writer, inFlight chan<- unit, stall *stallTimer) {
	packet := streamHeader()
	for tick := uint64(0); ; tick++ {
		u, ok := d.next(ctx)
		if !ok {
			return
		}
		packet = appendIVFFrame(packet, tick, u.data)
		select {
		case inFlight <- u:
		case <-ctx.Done():
			return
		}
		stall.expect()
		if _, err := in.Write(packet); err != nil {
			return
		}
		packet = packet[:0]
	}
}

// readFrames pairs each chunk from ffmpeg with its unit. It returns when they cannot be paired.
func (d *Decoder) readFrames(out io.Reader, inFlight <-chan unit, stall *stallTimer) {
	broken, format := false, Format{Size: d.size, FFmpeg: d.ffmpeg}
	for {
		size, err := nextAVIFrame(out)
		if err != nil {
			return
		}
		var u unit
		select {
		case u = <-inFlight:
		default:
			return
		}
		if next := nal.ParseSyntax(u.data); next != nil && (format.Syntax == nil || !bytes.Equal(next.Sets, format.Syntax.Sets)) {
			format.Syntax = next
		}
		if size == 0 {
			broken = true
			stall.arrived()
			continue
		}
		b := d.frames.take(format.Coded())
		if size != len(b.pix) || readAVIFrame(out, b.pix) != nil {
			return
		}
		stall.arrived()
		b.image, b.origin = format.Show(b.pix, &b.scaled), Origin{format, b.pix, u.data}
		broken = broken && !u.key
		d.deliver(b, u, broken)
		b.release()
	}
}

// A stallTimer fires when frames are awaited and none has come for its limit.
type stallTimer struct {
	stalled func()

	mu      sync.Mutex
	limit   time.Duration
	awaited int
	timer   *time.Timer
}

func (w *stallTimer) expect() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaited++
	if w.timer == nil {
		w.timer = time.AfterFunc(w.limit, w.stalled)
	} else if w.awaited == 1 {
		w.timer.Reset(w.limit)
	}
}

func (w *stallTimer) arrived() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.limit = stallAfter
	w.awaited--
	if w.awaited > 0 {
		w.timer.Reset(w.limit)
	} else if w.timer != nil {
		w.timer.Stop()
	}
}
