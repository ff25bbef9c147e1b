// Package session owns one life of the hands: it reads the pipe, gives each
// request to its owner, and ends in order: let go, disconnect, say why.
package session

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"oriel/hands/internal/grip"
	"oriel/hands/internal/history"
	"oriel/hands/internal/link"
	"oriel/hands/internal/media"
	"oriel/hands/internal/outbox"
	"oriel/hands/internal/panics"
	"oriel/hands/internal/sight"
	"oriel/hands/internal/turn"
	"oriel/hands/remoteplay"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// requestWait bounds discover, which has no lease, until its request comes.
const requestWait = 10 * time.Second

// beliefWait bounds the wait for the last word on the pause, which may be behind a slow cue.
const beliefWait = 200 * time.Millisecond

// errDone is the cause of an end that is no failure.
var errDone = errors.New("done")

type session struct {
	verb  string
	end   context.CancelCauseFunc // The first cause is the one reported.
	out   *outbox.Outbox
	tasks chan wire.Request // It takes the one Open, Pair or Discover.

	// Hands that only discover have none of these.
	grip    *grip.Grip
	turns   *turn.Runner
	link    *link.Link
	monitor *sight.Monitor
	media   *media.Sender
}

// Serve runs a verb until its work is done, the pipe ends or ctx does, and
// returns what it last told the engine. It may leave a read of in pending.
func Serve(ctx context.Context, verb string, in io.Reader, out io.Writer, clock wire.Clock) wire.Ended {
	ctx, end := context.WithCancelCause(ctx)
	s := &session{verb: verb, end: end, tasks: make(chan wire.Request, 1)}
	s.out = outbox.New(out, func(error) {
		s.quit(&wire.Failure{Code: "terminated", Reason: "Oriel stopped reading from the hands, so they let go and left."})
	})
	s.out.Send(wire.Event{Hello: &wire.Hello{PID: os.Getpid()}})

	var impatience <-chan time.Time
	if verb == wire.VerbSession {
		past := history.New()
		defer past.Close()
		// The link comes first, since the turns begin to watch the screen at once, and ask it for trouble.
		s.media = media.New()
		s.link = link.New(link.Options{Frame: s.frame, Quit: s.quit, Progress: s.progress,
			Video: s.unit, Sound: s.media.Sound, PCM: s.media.PCM, Listening: s.media.Listening})
		s.monitor = sight.New(sight.Options{Clock: clock, Report: s.out.Track, History: past, Trouble: s.link.Trouble})
		s.turns = turn.Start(ctx, turn.Options{
			Options: grip.Options{Clock: clock, Report: s.out.Send, Quit: s.quit}, Sight: s.monitor, Past: past,
		})
		s.grip, s.link.Grip, s.link.Rumble = s.turns.Grip, s.turns.Grip, s.monitor.Rumble
	} else {
		impatience = time.After(requestWait)
	}
	go s.read(ctx, bufio.NewReaderSize(in, 64<<10))

	ended := wire.Ended{Released: true}
	select {
	case task := <-s.tasks:
		if ctx.Err() == nil {
			ended.Released = s.work(ctx, task)
		}
	case <-impatience:
		s.quit(&wire.Failure{Code: "heartbeat_lost", Reason: "The hands were asked nothing for 10 seconds, so they left."})
	case <-ctx.Done():
	}
	end(errDone)
	if s.grip != nil {
		<-s.grip.Done()
		select {
		case <-s.turns.Done():
		case <-time.After(beliefWait):
		}
	}
	ended.Failure, _ = errors.AsType[*wire.Failure](context.Cause(ctx))
	if ended.Failure != nil {
		slog.Info("leaving", "verb", verb, "released", ended.Released, "code", ended.Failure.Code, "reason", ended.Failure.Reason)
	} else if verb == wire.VerbSession {
		slog.Info("leaving", "verb", verb, "released", ended.Released)
	}
	s.out.Close(ended)
	return ended
}

func (s *session) progress(p wire.Progress) {
	slog.Info("connecting", "stage", p.Stage, "note", p.Note)
	s.out.Send(wire.Event{Progress: &p})
}

func (s *session) unit(unit remoteplay.Unit) {
	s.monitor.Decoding(unit.Arrived)
	s.media.Unit(unit)
}

func (s *session) frame(frame video.Frame) {
	s.monitor.Frame(frame)
	s.media.Frame(frame)
}

// serveMedia runs the media path beside the link. Its end waits only for ffmpeg to be killed.
func (s *session) serveMedia(ctx context.Context, open wire.Open) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var serving sync.WaitGroup
	source := media.Source{FFmpeg: open.FFmpeg, Raw: open.Console == nil, RequestKeyFrame: s.link.RequestKeyFrame}
	serving.Go(func() {
		s.media.Serve(ctx, source, func(socket wire.Socket) { s.out.Send(wire.Event{Media: &socket}) })
	})
	return func() {
		cancel()
		serving.Wait()
	}
}

func (s *session) quit(failure *wire.Failure) { s.end(failure) }

func (s *session) work(ctx context.Context, task wire.Request) (released bool) {
	var answer wire.Event
	var err error
	switch {
	case task.Open != nil:
		if task.Open.Media {
			defer s.serveMedia(ctx, *task.Open)()
		}
		return s.link.Hold(ctx, *task.Open)
	case task.Pair != nil:
		answer.Paired = new(wire.Console)
		*answer.Paired, err = remoteplay.Pair(ctx, *task.Pair)
	default:
		var found []wire.Found
		found, err = remoteplay.Discover(ctx, *task.Discover)
		answer.Found = new(append([]wire.Found{}, found...)) // A nil list would cross the pipe as no answer.
	}
	if err != nil {
		slog.Info("it failed", "verb", s.verb, "err", err)
		s.quit(link.AsFailure(err))
	} else {
		s.out.Send(answer)
	}
	return true
}

// read never waits for anything but the pipe and the grip, so a release is never stuck behind other
// work.
func (s *session) read(ctx context.Context, in *bufio.Reader) {
	var receiver wire.Receiver
	for busy := false; ctx.Err() == nil; {
		request, err := receiver.Read(in)
		isTask := request.Open != nil || request.Pair != nil || request.Discover != nil
		switch {
		case errors.Is(err, wire.ErrUnfit):
			s.out.Send(request.Refusal(err))
		case errors.Is(err, wire.ErrGarbled):
			s.quit(&wire.Failure{Code: "bad_args",
				Reason: "The hands cannot read what they were sent. If Oriel was updated while running, restart it."})
		case err != nil:
			s.end(errDone)
		case isTask && (busy || verbOf(request) != s.verb):
			s.quit(&wire.Failure{Code: "bad_args", Reason: "The hands do one thing in a life: discover, or else open or pair as session."})
		case isTask:
			busy = true
			if request.Open != nil {
				s.grip.Guard(request.Open.Guards)
				s.grip.Expire(request.Open.Expires)
				s.turns.Remember(request.Open.Remembered)
			}
			s.tasks <- request
		case s.grip != nil && !panics.Survived(func() { s.pass(ctx, request) }):
			s.out.Send(request.Refusal(errors.New("they failed while reading it")))
		}
	}
}

func verbOf(task wire.Request) string {
	if task.Open != nil || task.Pair != nil {
		return wire.VerbSession
	}
	return wire.VerbDiscover
}

func (s *session) pass(ctx context.Context, request wire.Request) {
	switch {
	case request.Release != nil:
		s.grip.Release(*request.Release, request.Sent)
	case request.Turn != nil && !request.Turn.Valid():
		s.out.Send(request.Refusal(errors.New("it is past the limits of a sequence")))
	case request.Turn != nil:
		s.turns.Play(*request.Turn, request.Sent)
	case request.Paused != nil:
		s.turns.SetPausedCue(request.Paused.Cue)
	case request.Drive != nil:
		s.grip.Drive(*request.Drive, request.Sent)
	case request.Beat:
		s.grip.Beat(request.Sent)
	case request.Guards != nil:
		s.grip.Guard(*request.Guards)
	case request.Expires != nil:
		s.grip.Expire(*request.Expires)
	case request.Look != nil:
		s.monitor.Look(ctx, *request.Look)
	case request.Cancel != nil:
		s.monitor.Cancel(*request.Cancel)
	case request.Passcode != nil:
		s.link.Passcode(*request.Passcode)
	}
}
