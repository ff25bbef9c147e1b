package standin

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"os/exec"
	"strings"
	"sync"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/video"
	"oriel/hands/video/nal"
)

// An x264 is ffmpeg taking one raw frame and giving one access unit, in turn.
// The output is AVI because that gives each unit's length in front of it.
type x264 struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	log     bytes.Buffer
	picture func() *image.YCbCr
	header  []byte // the parameter sets, once there has been a frame
}

// X264Options make libx264 code as a console does, at the bitrate that a client asks for at a height.
func X264Options(height int) string {
	kbps := message.Bitrates[height]
	// The small buffer keeps a key frame within the 256 units that FEC can span.
	return fmt.Sprintf("-c:v libx264 -threads 1 -tune zerolatency -profile:v main -b:v %[1]dk -maxrate %[1]dk -bufsize %dk "+
		"-x264-params keyint=infinite:scenecut=0:cabac=1:dpb-size=%d:slice-max-size=%d", kbps, min(kbps/2, 2000), references, SliceSize)
}

func startX264(ctx context.Context, ffmpeg string, f format, picture func() *image.YCbCr) (_ *x264, err error) {
	x := &x264{picture: picture}
	x.cmd = exec.CommandContext(ctx, ffmpeg, strings.Fields(fmt.Sprintf(
		"-nostdin -loglevel error -probesize 32 -analyzeduration 0 -threads 1 -f rawvideo -pix_fmt yuv420p -s %dx%d -r %d/1001 -i pipe:0 "+
			"-filter_threads 1 -fps_mode passthrough -preset ultrafast %s %s -flush_packets 1 -f avi pipe:1",
		f.width, f.height, 1000*f.fps, X264Options(f.height), video.TagColours))...)
	x.cmd.Stderr = &x.log
	x.in, err = x.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := x.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	x.out = bufio.NewReaderSize(out, 64<<10)
	return x, x.cmd.Start()
}

func (x *x264) next() (unit []byte, err error) {
	img := x.picture()
	for _, plane := range [][]byte{img.Y, img.Cb, img.Cr} {
		_, _ = x.in.Write(plane) // if ffmpeg has gone, the read says so
	}
	encoded, err := video.ReadAVIUnit(x.out)
	if err != nil {
		x.close()
		return nil, fmt.Errorf("ffmpeg: %w: %s", err, x.log.Bytes())
	}
	for kind, part := range av.NALs(encoded) {
		switch kind {
		case nal.TypeSPS, nal.TypePPS:
			x.header = append(x.header, part...)
		case nal.TypeSlice, nal.TypeIDR:
			unit = append(unit, part...)
		}
	}
	return unit, nil
}

func (x *x264) close() {
	_ = x.cmd.Process.Kill() // it may have gone already
	_ = x.cmd.Wait()         // its exit status says only that it was killed
}

// x264Headers holds the parameter sets by format, since finding them takes a run of ffmpeg.
var x264Headers sync.Map

func x264Header(ctx context.Context, ffmpeg string, f format) ([]byte, error) {
	if header, ok := x264Headers.Load(f); ok {
		return header.([]byte), nil
	}
	x, err := startX264(ctx, ffmpeg, f, func() *image.YCbCr { return newScreen(f).canvas })
	if err != nil {
		return nil, err
	}
	defer x.close()
	if _, err := x.next(); err != nil {
		return nil, err
	}
	x264Headers.Store(f, x.header)
	return x.header, nil
}
