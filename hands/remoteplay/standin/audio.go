package standin

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/takion"
)

// With Config.Tone, each second of a stream starts with ToneSpan of a sine of
// ToneHertz, during which a square of MarkSide pixels at the top left is white.
const (
	ToneSpan  = 100 * time.Millisecond
	ToneHertz = 1000
	MarkSide  = 64
)

const (
	opusSize     = 80 // bytes of a frame, as consoles send it
	audioRepeats = 2
)

// silence is one silent frame, padded to the size that a console sends.
var silence = [][]byte{append([]byte(av.Silence), make([]byte, opusSize-len(av.Silence))...)}

// encodeTone gives one second of Opus that can be played in a loop.
func encodeTone(ctx context.Context, ffmpeg string) ([][]byte, error) {
	const frames = int(time.Second / av.AudioFrame)
	opus, err := exec.CommandContext(ctx, ffmpeg, strings.Fields(fmt.Sprintf(
		"-nostdin -loglevel error -f lavfi -i aevalsrc='0.5*sin(2*PI*%d*t)*lt(mod(t,1),%g)':s=48000:d=2 -ac 2 "+
			"-c:a libopus -application lowdelay -frame_duration 10 -vbr off -b:a 64k -map 0:a -f data pipe:1",
		ToneHertz, ToneSpan.Seconds()))...).Output()
	if err != nil {
		return nil, fmt.Errorf("standin: ffmpeg made no tone: %w", err)
	}
	if len(opus) < 2*frames*opusSize {
		return nil, fmt.Errorf("standin: ffmpeg made a tone of only %d bytes", len(opus))
	}
	return slices.Collect(slices.Chunk(opus, opusSize))[frames : 2*frames], nil // the later second loops without a click
}

func (o *outbound) marked(at time.Time) bool {
	return o.config.Tone && at.Sub(o.began)%time.Second < ToneSpan
}

func drawMark(img *image.YCbCr, lit bool) {
	row := bytes.Repeat([]byte{markLuma(lit)}, MarkSide)
	grey := bytes.Repeat([]byte{128}, MarkSide/2)
	for y := range MarkSide {
		copy(img.Y[img.YOffset(0, y):], row)
		copy(img.Cb[img.COffset(0, y):], grey)
		copy(img.Cr[img.COffset(0, y):], grey)
	}
}

func markLuma(lit bool) byte {
	if lit {
		return 235
	}
	return 16
}

// A track sends frames of sound, or of haptics, each with the two before it.
type track struct {
	av.AudioPacket
	before [audioRepeats][]byte
}

func (o *outbound) sendAudio(t *track, frame []byte, lost bool) {
	if t.before[0] == nil {
		t.before = [audioRepeats][]byte{make([]byte, len(frame)), make([]byte, len(frame))}
	}
	t.Frame++
	t.Fresh, t.Repeats, t.Payload = 1, audioRepeats, slices.Concat(frame, t.before[0], t.before[1])
	if !lost {
		datagram := t.Append(nil, o.model)
		_ = o.link.SendPacket(datagram, len(datagram)-len(t.Payload))
	}
	t.Index++
	t.before = [audioRepeats][]byte{t.before[1], frame}
}

// runAudio keeps to the stream's clock, and so catches up when it has been late.
func (o *outbound) runAudio() {
	sound := track{AudioPacket: av.AudioPacket{Frame: o.config.FrameIndex}}
	haptics := track{AudioPacket: av.AudioPacket{Frame: o.config.FrameIndex, Haptics: true}}
	var motors [2]byte
	for n := 0; wait(o.life, time.Until(o.began.Add(time.Duration(n)*av.AudioFrame))); n++ {
		var k knobs
		o.locked(func() { k, o.knobs.loseSound = o.knobs, max(o.knobs.loseSound-1, 0) })
		o.sendAudio(&sound, o.sound[n%len(o.sound)], k.loseSound > 0)
		if k.haptics > 0 && o.dualSense() {
			o.sendAudio(&haptics, hapticsFrame(k.haptics), false)
		}
		if k.motors != motors {
			motors = k.motors
			o.link.SendData(takion.Rumble, []byte{0, motors[0], motors[1]})
		}
	}
}

// hapticsFrame is one turn of a sine of 100 Hz, on the right side alone.
func hapticsFrame(level float64) (pcm []byte) {
	const samples = 30
	for i := range samples {
		sample := int16(min(level, 1) * math.MaxInt16 * math.Sin(2*math.Pi*float64(i)/samples))
		pcm = binary.LittleEndian.AppendUint16(append(pcm, 0, 0), uint16(sample))
	}
	return pcm
}
