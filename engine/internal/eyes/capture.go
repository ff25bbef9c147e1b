package eyes

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"oriel/engine/internal/lan"
	"oriel/hands/video"
)

// maxSide is the longest side of a frame; a larger picture is scaled down.
const maxSide = 1920

// ErrRefused means that a camera did not take the password. Real ones lock after a few tries, so there is no other.
var ErrRefused = errors.New("the camera refused the sign-in")

// A soundError means that a source which gave no picture may give one without its sound.
type soundError struct{ error }

// firstFrameMark makes ffmpeg say when it has a frame, which it holds back until it has sound too.
const firstFrameMark = "oriel_first_frame"

// pictureFilter thins 50 or 60 frames a second to half, never repeating a frame.
var pictureFilter = fmt.Sprintf("metadata=add:key=%[1]s:value=1:enable='eq(n,0)',metadata=print:key=%[1]s,", firstFrameMark) +
	"select='isnan(prev_selected_t)+gte(abs(t-prev_selected_t),1/45)'," + scaleFilter(maxSide)

// scaleFilter makes square pixels, even sides and the colours of video.Frame.
func scaleFilter(longest int) string {
	return fmt.Sprintf("scale=w='2*ceil(min(iw*sar,%[1]d*min(dar,1))/2-0.01)':h='clip(2*round(ow/dar/2),2,%[1]d)'"+
		":flags=bilinear:out_color_matrix=bt709:out_range=tv,format=yuv420p,setsar=1", longest)
}

// plainOutput makes the stream that readLayout and readCluster read.
var plainOutput = strings.Fields(`-fps_mode passthrough -enc_time_base:v 1:1000 -c:v rawvideo -threads 1
	-map_metadata -1 -map_chapters -1 -max_interleave_delta 100000
	-f matroska -cluster_size_limit 1 -write_crc32 0 -flush_packets 1 pipe:1`)

func captureArgs(source Source, input []string, withSound bool) []string {
	var soundInput, sound []string
	if withSound {
		sound = strings.Fields("-map 0:a:0? -c:a pcm_s16le -ar 48000 -ac 2")
	}
	if withSound && source.soundApart() {
		soundInput, sound[1] = source.soundArgs(runtime.GOOS), "1:a:0"
	}
	return slices.Concat(
		[]string{"-threads", "2"}, // each decoding thread holds back one frame
		input, soundInput, []string{"-map", "0:V:0", "-vf", pictureFilter}, sound, plainOutput)
}

// capture holds the device until it fails or ctx ends, and returns why. It
// returns nil for a snapshot address, which gives one picture each time it is asked.
func (d *Device) capture(ctx context.Context) error {
	err := d.captureOnce(ctx, nil)
	if _, sound := errors.AsType[soundError](err); sound && ctx.Err() == nil {
		return d.captureOnce(ctx, err)
	}
	return err
}

// captureOnce leaves out the sound if it is given a trouble with that.
func (d *Device) captureOnce(ctx context.Context, soundTrouble error) error {
	withSound := soundTrouble == nil && d.source.Sound != noSound
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(d.limits.open, cancel)
	defer silence.Stop()
	nothing := fmt.Errorf("%s sent nothing within %g s", d.source.Shown(), d.limits.open.Seconds())
	opening, err := d.source.opening(ctx, d.pins, withSound)
	if opening.close != nil {
		defer opening.close()
	}
	if ctx.Err() != nil {
		return nothing
	} else if err != nil {
		return err
	}

	var tunnel *tunnel
	if !opening.piped && tlsScheme.MatchString(d.source.input()) {
		if tunnel, err = openTunnel(ctx, d.pins, d.source.input()); err != nil {
			return err
		}
		defer tunnel.close()
	}

	var hasSound, flowing, heldBack atomic.Bool
	p, err := startFFmpeg(d.ffmpeg, tunnel.env(), func(line string) {
		switch {
		case !withSound:
		case strings.Contains(line, ": Audio:") || d.source.soundApart() && strings.Contains(line, "Input #0"):
			hasSound.Store(true)
		case strings.Contains(line, firstFrameMark+"=") && hasSound.Load():
			time.AfterFunc(d.limits.sound, func() {
				if !flowing.Load() {
					heldBack.Store(true)
					cancel()
				}
			})
		}
	}, captureArgs(d.source, opening.args, withSound)...)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, p.interrupt)
	go func() {
		if opening.feed != nil {
			opening.feed(p.in) // a failure shows as the end of its output
		}
		_ = p.in.Close()
	}()

	frames := 0
	err = d.receive(p.out, func() {
		frames++
		silence.Reset(d.limits.freeze)
		if !flowing.Swap(true) {
			d.noteSound(soundTrouble)
		}
	})
	timedOut := !silence.Stop()
	said := p.end()
	complaint := scrub(said, d.source.input())
	switch {
	case tunnel.trouble() != nil:
		return tunnel.trouble()
	case timedOut && frames > 0:
		return fmt.Errorf("the camera froze and sent nothing for %g s", d.limits.freeze.Seconds())
	case frames == 0 && refusalLine.MatchString(said):
		return fmt.Errorf("%w (%s)", ErrRefused, refusalLine.FindStringSubmatch(said)[1])
	case heldBack.Load():
		return soundError{errors.New("it declares sound and sends none")}
	case frames == 0 && withSound && (hasSound.Load() || d.source.mayFailOnSound(said)):
		return soundError{because("its sound does not open", complaint)}
	case timedOut:
		return nothing
	case errors.Is(err, errStream):
		return err
	case frames == 1 && said == "" && d.source.networked():
		return nil
	case frames > 0:
		return because("the camera went away", complaint)
	}
	return because(d.source.Shown()+" does not open"+remedy(said), complaint)
}

func (d *Device) noteSound(trouble error) {
	if trouble != nil {
		trouble = sayf("eye %q goes on without sound: %w", d.source.Name, trouble)
		slog.Warn("an eye has no sound", "why", trouble)
	}
	d.update(func() { d.soundTrouble = trouble })
}

var refusalLine = regexp.MustCompile(`(?:failed:|returned|HTTP error) (40[13])\b`)

// mayFailOnSound knows the inputs that open their sound before ffmpeg has listed it.
func (s Source) mayFailOnSound(complaint string) bool {
	return strings.Contains(complaint, "SETUP failed") || s.format() == "avfoundation" && s.macInput(true) != s.macInput(false)
}

// receive hands on frames and sound until the stream ends.
func (d *Device) receive(r io.Reader, onFrame func()) error {
	buffered := bufio.NewReader(r)
	if _, err := buffered.Peek(1); err != nil {
		return err
	}
	// ffmpeg holds each packet back until it has the next, so a packet is as
	// old as the moment when the one before it, or the header, came out.
	arrived := time.Now()
	layout, err := readLayout(buffered)
	if err != nil {
		return err
	}
	// Motion JPEG and bare H.264 carry no times, and ffmpeg takes them for 25
	// frames a second. A stream with sound always has times of its own.
	layout.connection, layout.untimed = d.state().layout.connection+1, d.source.networked() && !layout.sound
	for {
		packets, err := readCluster(buffered)
		if err != nil {
			return err
		}
		now := time.Now()
		for _, packet := range packets {
			if packet.track == videoTrack {
				image, err := layout.image(packet)
				if err != nil {
					return err
				}
				onFrame()
				d.latest.Put(video.Frame{Image: image, Arrived: arrived})
				d.update(func() { d.layout, d.newest, d.trouble = layout, arrived, nil })
			}
			d.record(packet, layout, arrived)
		}
		arrived = now
	}
}

// record gives a packet to the watch, if one is recording.
func (d *Device) record(p packet, from layout, arrived time.Time) {
	switch recording := d.state().recording; {
	case recording == nil:
	case recording.feed.layout.width != from.width || recording.feed.layout.height != from.height:
		recording.finish(errors.New("the picture changed size"))
	default:
		recording.feed.offer(p, from, arrived)
	}
}

const checkMode = "set a size, rate and pixel_format that the device offers"

func remedy(complaint string) string {
	for _, known := range [][2]string{
		{"resource busy", "close the other program that uses it"},
		{"matches no streams", "it has no video"},
		{"No route to host", checkCamera + "." + lan.GateAdvice()},
		{"not supported by the device", checkMode},
		{"Cannot find a proper format", checkMode},
		{"No such input format", checkMode},
	} {
		if strings.Contains(complaint, known[0]) {
			return "; " + known[1]
		}
	}
	return ""
}
