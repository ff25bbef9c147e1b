package link

import (
	"cmp"
	"context"
	"log/slog"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"oriel/hands/remoteplay"
	"oriel/hands/video"
	"oriel/hands/wire"
)

func (l *Link) holdRemote(ctx context.Context, open wire.Open) (released bool) {
	open.Height, open.FPS = cmp.Or(open.Height, 720), cmp.Or(open.FPS, 30)
	if failure := check(open); failure != nil {
		l.Quit(failure)
		return true
	}
	// ffmpeg loads while the console is dialled. It scales a stream that changes size to the size asked for.
	s := &stream{onFrame: l.Frame, onUnit: l.Video}
	decodeAt := func(height int) {
		s.replaceDecoder(video.NewDecoder(open.FFmpeg, height*16/9, height, s.decoded, l.RequestKeyFrame))
	}
	decodeAt(open.Height)
	defer s.replaceDecoder(nil)

	d := &dialer{
		open: open, progress: l.Progress, passcodes: l.passcodes, locate: remoteplay.Locate, dial: remoteplay.Dial,
		options: remoteplay.Options{Video: s.feed, Sound: l.Sound, Rumble: l.Rumble, Lowered: decodeAt},
	}
	conn, failure := d.connect(ctx)
	opened := &wire.Opened{Address: d.open.Console.Address}
	var blind blindness
	released = true
	for failure == nil {
		l.conn.Store(conn)
		l.trouble.Store(new(func() string { return s.trouble(conn.Health(), s.decoder.Load().Down()) }))
		l.Grip.Attach(conn, opened)
		if over := l.follow(conn, func() bool { return blind.callsForRedial(conn.Health(), s.decoder.Load().NeedsKey()) }); over {
			return conn.Close() == nil
		}
		l.trouble.Store(nil)
		failure = conn.Err()
		if failure != nil && failure.Code != codeLinkLost {
			l.Quit(failure)
			<-l.Grip.Done()
			return conn.Close() == nil
		}
		l.Grip.Detach()
		released, d.options.Replaces = conn.Close() == nil && failure == nil, conn
		conn, failure = d.redial(ctx)
		opened = nil
	}
	l.Quit(failure)
	// A crash shows only in the answer to a redial. Like rest mode, it leaves no session to hold anything.
	return released || failure.Code == "console_crashed" || failure.Code == "console_asleep"
}

// follow returns when the session is over, or else when the connection is, or must be for her to see again. Through an
// outage it lets go and takes no input, but keeps the connection: a console
// refuses a redial while it still counts on the old one.
func (l *Link) follow(conn *remoteplay.Conn, blind func() bool) (over bool) {
	tick := time.NewTicker(blindCheck)
	defer tick.Stop()
	var back <-chan struct{}
	for {
		select {
		case <-l.Grip.Done():
			return true
		case <-conn.Done():
			return false
		case <-tick.C:
			if back == nil && blind() {
				slog.Warn("link: the console sends no key frame, which a new connection starts with")
				return false
			}
		case <-conn.Outages():
			l.Grip.Detach()
			back = conn.Confirm()
		case <-back:
			back = nil
			slog.Info("link: back after an outage, with neutral confirmed")
			l.Grip.Attach(conn, nil)
		}
	}
}

func check(open wire.Open) *wire.Failure {
	if !slices.Contains([]int{360, 540, 720, 1080}, open.Height) || open.FPS != 30 && open.FPS != 60 {
		return &wire.Failure{Code: "bad_args", Reason: "A stream is 360p, 540p, 720p or 1080p, at 30 or 60 frames a second."}
	}
	if _, err := exec.LookPath(open.FFmpeg); err != nil {
		return &wire.Failure{Code: "ffmpeg_missing", Reason: "Remote Play needs ffmpeg to decode the picture. " +
			wire.InstallFFmpeg + " Then open play again."}
	}
	return nil
}

const (
	videoLate  = time.Second             // with no video, or no frame for video that came
	silentLink = 2500 * time.Millisecond // even heartbeats come oftener
	together   = 300 * time.Millisecond  // video and all else stopped at once
)

// A stream carries video from each connection in turn to one decoder.
type stream struct {
	decoder      atomic.Pointer[video.Decoder]
	onFrame      func(video.Frame)
	onUnit       func(remoteplay.Unit)     // may be nil
	awaitedSince atomic.Pointer[time.Time] // the first unit since the last frame
}

func (s *stream) replaceDecoder(decoder *video.Decoder) {
	if old := s.decoder.Swap(decoder); old != nil {
		old.Close()
	}
}

func (s *stream) feed(unit remoteplay.Unit) {
	s.awaitedSince.CompareAndSwap(nil, new(unit.Arrived))
	s.decoder.Load().Feed(unit.Data, unit.Key, unit.Damaged, unit.Arrived)
	if s.onUnit != nil {
		s.onUnit(unit)
	}
}

func (s *stream) decoded(frame video.Frame) {
	s.awaitedSince.Store(nil)
	s.onFrame(frame)
}

// trouble names the cause that is furthest upstream, since the others follow from it.
func (s *stream) trouble(health remoteplay.Health, decoderDown bool) string {
	noVideo, awaited := time.Since(health.LastVideo) >= videoLate, s.awaitedSince.Load()
	switch {
	case time.Since(health.LastHeard) >= silentLink, noVideo && health.LastHeard.Sub(health.LastVideo) < together:
		return wire.SightLinkDown
	case health.Blocked:
		return wire.SightBlocked
	case decoderDown:
		return wire.SightDecoderDown
	case noVideo:
		return wire.SightStalled
	case health.Damaged:
		return wire.SightDamaged
	case awaited != nil && time.Since(*awaited) >= videoLate:
		return wire.SightDecoderDown
	}
	return ""
}
