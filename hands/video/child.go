package video

import (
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
)

const (
	maxInFlight = 32 // units written to ffmpeg that have not come out

	// ffmpeg has stalled when a frame is awaited for this long. Its first takes longer, as it has libraries to load.
	stallAfter, firstStallAfter = 2 * time.Second, 5 * time.Second
)

// ffmpegArgs make each frame come out before the next unit goes in. Without
// -threads 1 on either side, or without low_delay, ffmpeg holds frames back.
// With stream info it would decode the first key frame twice. Direct
// output writes a frame in one piece, not through a buffer of 32 KB.
func ffmpegArgs(size image.Point) []string {
	return strings.Fields(fmt.Sprintf(`-nostdin -nostats -loglevel error -filter_threads 1
		-nofind_stream_info -probesize 32 -analyzeduration 0 -flags low_delay -threads 1 -f ivf -i pipe:0
		-fps_mode passthrough -enc_time_base 1:%d -threads 1 -s %dx%d -pix_fmt yuv420p -c:v rawvideo
		-avioflags direct -flush_packets 1 -f avi pipe:1`, ticksPerSecond, size.X, size.Y))
}

// runChild runs one ffmpeg until it fails or ctx is done, and reaps it.
func (d *Decoder) runChild(ctx context.Context) error {
	// Linux sends the parent-death signal when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	ctx, kill := context.WithCancel(ctx)
	defer kill()
	cmd := exec.CommandContext(ctx, d.ffmpeg, ffmpegArgs(d.size)...)
	cmd.SysProcAttr = diesWithParent()
	cmd.Stderr, cmd.WaitDelay = &complaints{}, 100*time.Millisecond
	in, childIn, err := frameSocket() // one socket for both ways would wake ffmpeg at each of our reads
	if err != nil {
		return err
	}
	defer in.Close()
	defer childIn.Close()
	out, childOut, err := frameSocket()
	if err != nil {
		return err
	}
	defer out.Close()
	cmd.Stdin, cmd.Stdout = childIn, childOut
	err = cmd.Start()
	childOut.Close()
	if err != nil {
		return err
	}

	inFlight := make(chan unit, maxInFlight)
	stall := &stallTimer{limit: firstStallAfter, stalled: kill}
	var pumps sync.WaitGroup
	pumps.Go(func() { defer kill(); d.writeUnits(ctx, rawio.New(in), inFlight, stall) })
	pumps.Go(func() { defer kill(); d.readFrames(rawio.New(out), inFlight, stall) })
	err = cmd.Wait() // whatever ended it, the remedy is a new one
	kill()
	in.Close()
	out.Close()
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
	packet := appendIVFHeader(nil, "H264", d.size)
	for tick := uint64(0); ; tick++ {
		u, ok := d.next(ctx)
		if !ok {
			return
		}
		packet = appendIVFFrame(packet, tick, u.data)
		u.data = nil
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
	broken := false
	for {
		size, err := nextAVIFrame(out)
		if err != nil || size != 0 && size != frameBytes(d.size) {
			return
		}
		var u unit
		select {
		case u = <-inFlight:
		default:
			return
		}
		if size == 0 {
			broken = true
			stall.arrived()
			continue
		}
		b := d.frames.take(d.size)
		if err := readAVIFrame(out, b.pix); err != nil {
			return
		}
		stall.arrived()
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
