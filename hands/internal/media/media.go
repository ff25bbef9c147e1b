// Package media owns the hands' end of the media path: it times the console's picture
// and sound, codes them when it must, and sends them on a socket apart from the pipe.
// Nothing here waits for the engine: what it cannot take at once is dropped.
package media

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"oriel/hands/internal/rawio"
	"oriel/hands/remoteplay"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxQueued = 512 // packets: three seconds
	// staleSound is older silence than is worth sending. After an outage there is up to a minute of it at once.
	staleSound = time.Second
	// maxUndecoded pictures in a row, ten seconds or more, is longer than a decoder takes to start again, even with a redial.
	maxUndecoded = 600
)

// A Sender takes a console's media from any goroutine, and never blocks. It costs nothing until the engine wants media.
type Sender struct {
	clock   clock
	queue   chan wire.Packet
	wanted  atomic.Bool
	dropped atomic.Bool

	coding    atomic.Bool
	undecoded atomic.Int64 // units since the last frame
	frames    video.Latest
	fresh     chan struct{}
	pcm       atomic.Pointer[chan samples] // nil unless sound is being coded
}

// New returns a Sender that is not yet listening.
func New() *Sender {
	return &Sender{clock: clock{zero: time.Now()}, queue: make(chan wire.Packet, maxQueued), fresh: make(chan struct{}, 1)}
}

// A Source is the console whose media is sent.
type Source struct {
	FFmpeg          string
	Raw             bool // it gives only frames and PCM
	RequestKeyFrame func()
}

// Serve listens on a socket, announces it, and serves the engine until ctx is done.
func (s *Sender) Serve(ctx context.Context, source Source, announce func(wire.Socket)) {
	conn, err := wire.Accept(ctx, announce)
	if err != nil {
		if ctx.Err() == nil {
			slog.Warn("there will be no feed, since its socket cannot be made", "err", err)
		}
		return
	}
	ctx, end := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { conn.Close() })
	var writing sync.WaitGroup
	writing.Go(func() { defer end(); s.write(ctx, rawio.New(conn.(*net.UnixConn))) })
	s.obey(ctx, conn, source)
	end()
	writing.Wait()
}

func (s *Sender) obey(ctx context.Context, conn net.Conn, source Source) {
	var stopCoding func()
	for open := true; open; {
		var asked [1]byte // stays zero when the socket closes, which stops everything
		_, err := conn.Read(asked[:])
		want := wire.Want(asked[0])
		open = err == nil
		s.wanted.Store(want&wire.WantMedia != 0)
		if want&wire.WantKey != 0 {
			source.RequestKeyFrame()
		}
		switch code := want&wire.WantCoded != 0 || source.Raw && want&wire.WantMedia != 0; {
		case code && stopCoding == nil:
			stopCoding = s.startCoding(ctx, source)
		case !code && stopCoding != nil:
			stopCoding()
			stopCoding = nil
		}
	}
}

func (s *Sender) write(ctx context.Context, conn io.Writer) {
	for out := bufio.NewWriterSize(conn, 64<<10); ; {
		select {
		case p := <-s.queue:
			if wire.WritePacket(out, p) != nil || len(s.queue) == 0 && out.Flush() != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

// send tells of a gap ahead of the first packet after it.
func (s *Sender) send(p wire.Packet) {
	offer := func(p wire.Packet) bool {
		select {
		case s.queue <- p:
			return true
		default:
			return false
		}
	}
	if s.dropped.Swap(false) && !offer(wire.Packet{Track: wire.TrackGap}) || !offer(p) {
		s.dropped.Store(true)
	}
}

// Unit takes a picture as the console coded it.
func (s *Sender) Unit(unit remoteplay.Unit) {
	if s.wanted.Load() {
		s.send(wire.Packet{Track: wire.TrackPicture, At: s.clock.picture(unit.Arrived), Data: unit.Data})
	}
	if s.undecoded.Add(1) > maxUndecoded && s.coding.Load() {
		s.send(wire.Packet{Track: wire.TrackUndecoded})
	}
}

// Sound takes a packet of Opus.
func (s *Sender) Sound(sound remoteplay.Sound) {
	if !s.wanted.Load() {
		return
	}
	at := s.clock.sound(sound.Index, sound.Arrived)
	if !sound.Filled || time.Since(sound.Arrived) < staleSound {
		s.send(wire.Packet{Track: wire.TrackSound, At: at, Data: sound.Opus})
	}
}
