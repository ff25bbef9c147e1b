package video

import (
	"bufio"
	"context"
	"fmt"
	"image"
	"io"
	"strings"
	"time"
)

const keyEvery = 500 * time.Millisecond // This must agree with codeArgs.

// RunCoder runs ffmpeg for as long as work does, which it stops by ending ffmpeg when ctx is done.
// Its error ends with ffmpeg's last complaint.
func RunCoder(ctx context.Context, ffmpeg, args string, work func(in io.Writer, out io.Reader) error) error {
	const common = "-nostdin -nostats -loglevel error -filter_threads 1 -nofind_stream_info -probesize 32 -analyzeduration 0 -threads 1 "
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	said := &complaints{}
	c, err := startChild(ctx, ffmpeg, strings.Fields(common+args), said)
	if err != nil {
		return err
	}
	err = work(c.in, bufio.NewReaderSize(c.out, 64<<10))
	kill()
	_ = c.wait() // It was just killed, so its status says nothing.
	return fmt.Errorf("%w: %s", err, said.last)
}

// TagColours are the output options that tell ffmpeg, and through it a player, what the colours of raw Frames mean.
// Without the filter, newer versions take the other options as an order to convert from BT.601.
const TagColours = "-vf setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 " +
	"-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709"

// Frames go in as IVF, stamped with their time, so that key frames keep their pace when frames are skipped.
const codeArgs = `-f ivf -c:v rawvideo -i pipe:0 -fps_mode passthrough -enc_time_base 1:60 -threads 1
	-c:v libx264 -preset ultrafast -tune zerolatency -crf 21 -maxrate 10M -bufsize 3M -x264-params keyint=infinite:scenecut=0:fps=60
	-forced-idr 1 -force_key_frames expr:if(isnan(prev_forced_t),1,gte(t,prev_forced_t+0.5))
	-flush_packets 1 -f avi ` + TagColours + ` pipe:1`

// Code turns the newest frame into an H.264 access unit each time that fresh has news, with a key frame
// every half second. It returns when ffmpeg fails, the frames change size, or ctx is done.
func Code(ctx context.Context, ffmpeg string, frames *Latest, fresh <-chan struct{}, deliver func(unit []byte, arrived time.Time)) error {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	return RunCoder(ctx, ffmpeg, codeArgs, func(in io.Writer, out io.Reader) error {
		c := coding{in: in, began: time.Now()}
		stall := &stallTimer{limit: 4 * firstStallAfter, stalled: kill}
		for first := true; ; first = false {
			select {
			case <-fresh:
			case <-ctx.Done():
				return ctx.Err()
			}
			stall.expect()
			frame := frames.Hold()
			err := c.write(frame.Image)
			frame.Release()
			var unit []byte
			if err == nil {
				unit, err = ReadAVIUnit(out)
			}
			stall.arrived()
			if err != nil {
				return err
			}
			// A first frame that waited for ffmpeg to load would put its viewer that far behind. The next is a key frame too.
			if !first || time.Since(c.began) < keyEvery+keyEvery/10 {
				deliver(unit, frame.Arrived)
			}
		}
	})
}

// A coding is the frames on their way to one ffmpeg.
type coding struct {
	in    io.Writer
	began time.Time
	size  image.Point
	tick  uint64
}

func (c *coding) write(img *image.YCbCr) error {
	var head []byte
	if size := img.Rect.Size(); c.size == (image.Point{}) {
		c.size, c.began, head = size, time.Now(), appendIVFHeader(nil, "I420", size)
	} else if size != c.size {
		return fmt.Errorf("the picture changed from %v to %v", c.size, size)
	}
	c.tick = max(c.tick, uint64(time.Since(c.began)*ticksPerSecond/time.Second))
	head = le.AppendUint64(le.AppendUint32(head, uint32(frameBytes(c.size))), c.tick)
	c.tick++
	for _, part := range [][]byte{head, img.Y, img.Cb, img.Cr} {
		if _, err := c.in.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// ReadAVIUnit reads the next picture of an AVI stream. It passes over the empty chunks of ticks
// without a frame.
func ReadAVIUnit(r io.Reader) ([]byte, error) {
	for {
		size, err := nextAVIFrame(r)
		if err != nil {
			return nil, err
		}
		if size > 0 {
			unit := make([]byte, size)
			return unit, readAVIFrame(r, unit)
		}
	}
}
