package video

import (
	"context"
	"image"
	"iter"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"oriel/hands/video/nal"
)

// A Format says how pictures become frames. A decoder's stays equal until the parameter sets change.
type Format struct {
	Size   image.Point // of the frames
	Syntax *nal.Syntax // nil for frames that were drawn and not decoded
	FFmpeg string
}

// An Origin is what a frame was made from, so that it can be made again.
type Origin struct {
	Format
	Picture []byte // the three planes end to end, before cropping and scaling
	Unit    []byte // nil for a frame that was drawn
}

// Origin needs a frame that is held, and Picture lasts as long as it is.
func (f Frame) Origin() Origin {
	if f.shared.origin.Unit != nil {
		return f.shared.origin
	}
	return Origin{Format: Format{Size: f.Image.Rect.Size()}, Picture: f.shared.pix}
}

// Coded is the size of the pictures.
func (f Format) Coded() image.Point {
	if f.Syntax == nil {
		return f.Size
	}
	return f.Syntax.Coded
}

// PictureBytes is the length of a picture.
func (f Format) PictureBytes() int { return frameBytes(f.Coded()) }

// Show gives the frame's image for a picture. It shares the picture's memory if it can, and otherwise uses spare.
func (f Format) Show(picture []byte, spare *[]byte) image.YCbCr {
	coded := f.Coded()
	if f.Syntax == nil || f.Syntax.Visible == (image.Rectangle{Max: f.Size}) && coded.X == f.Size.X {
		return imageOf(picture, coded, f.Size.Y)
	}
	*spare = slices.Grow((*spare)[:0], frameBytes(f.Size))[:frameBytes(f.Size)]
	from, to := imageOf(picture, coded, coded.Y), imageOf(*spare, f.Size, f.Size.Y)
	resize(planesOf(&to), part(planesOf(&from), f.Syntax.Visible))
	return to
}

const (
	// replayNiceness is added to Oriel's own, to put the live decoder and the controller first. Much
	// more would starve a look back on a computer that is busy with something else, such as streaming.
	replayNiceness = 5
	// A replay gives up when ffmpeg has given no picture for replayPatience.
	replayPatience = 20 * time.Second
)

// A Replay decodes kept units through an ffmpeg of its own, as fast as they are read.
type Replay struct {
	child   *child
	kill    context.CancelFunc
	feeding sync.WaitGroup
	picture []byte
}

// StartReplay takes the units on another goroutine, until Close.
func StartReplay(ctx context.Context, ffmpeg string, units iter.Seq[[]byte]) (*Replay, error) {
	ctx, kill := context.WithCancel(ctx)
	// ffmpeg calls a stream that begins in the middle corrupt, so what it says is logged only for debugging.
	c, err := startChild(ctx, ffmpeg, ffmpegArgs(replayDecoding), &complaints{lines: usualComplaints})
	if err != nil {
		kill()
		return nil, err
	}
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, c.pid, niceness(c.pid)+replayNiceness) // This fails only if it has gone.
	r := &Replay{child: c, kill: kill}
	r.feeding.Go(func() {
		defer c.in.Close()
		packet, tick := streamHeader(), uint64(0)
		for unit := range units {
			packet = appendIVFFrame(packet, tick, unit)
			if _, err := c.in.Write(packet); err != nil {
				return
			}
			packet, tick = packet[:0], tick+1
		}
	})
	return r, nil
}

func niceness(pid int) int {
	priority, _ := syscall.Getpriority(syscall.PRIO_PROCESS, pid)
	if runtime.GOOS == "linux" {
		return 20 - priority // Linux reports it so, to keep it positive.
	}
	return priority
}

// Next gives the next picture, which lasts until the next call. It is empty for a unit that gave none.
func (r *Replay) Next() ([]byte, error) {
	_ = r.child.out.SetReadDeadline(time.Now().Add(replayPatience)) // a closed socket fails the read too
	size, err := nextAVIFrame(r.child.out)
	if err != nil {
		return nil, err
	}
	r.picture = slices.Grow(r.picture[:0], size)[:size]
	return r.picture, readAVIFrame(r.child.out, r.picture)
}

// Close kills ffmpeg and waits for it.
func (r *Replay) Close() {
	r.kill()
	_ = r.child.wait() // it was just killed
	r.feeding.Wait()
}
