package sight

import (
	"cmp"
	"context"
	"time"

	"oriel/hands/wire"
)

const (
	usualWait   = 2 * time.Second // This is for a look that names no timeout.
	longestWait = 30 * time.Second

	frameWait    = 500 * time.Millisecond // With no frame for this long, none is coming.
	reactionWait = 250 * time.Millisecond // A game may begin to answer this late, so it has not settled before.
)

// wait lasts until the screen shows what the look asks for. It returns what UntilCue read.
func (m *Monitor) wait(ctx context.Context, look wire.Look, after *Effect, seen *wire.Seen) (t trial) {
	timeout := min(cmp.Or(look.Timeout, usualWait), longestWait)
	switch {
	case look.UntilCue != nil:
		t = m.awaitCue(ctx, *look.UntilCue, after, timeout)
		seen.TimedOut = len(t.results) == 0 || !t.results[0].True
	case after == nil:
		m.await(ctx, timeout, func() bool { return !m.arrived.IsZero() })
	case !look.SoFar:
		seen.TimedOut = !after.await(ctx, timeout, look.Until) && look.Until != ""
	}
	switch {
	case after != nil:
		m.await(ctx, lagLimit+frameWait, func() bool { return !after.collecting || after.ended.IsZero() })
		seen.Screen = after.Screen()
	case look.After != 0:
		seen.Screen = wire.ScreenUnknown
	}
	return t
}

// await waits until the screen shows the end of the input's steps, and then until it has changed or settled.
func (e *Effect) await(ctx context.Context, timeout time.Duration, until string) bool {
	m, deadline := e.m, time.Now().Add(timeout)
	var due time.Time
	shown := m.await(ctx, timeout, func() bool {
		due = e.ended.Add(e.lag())
		quiet := min(time.Since(due), time.Since(m.observed)) >= frameWait
		return !e.ended.IsZero() && (!m.arrived.Before(due) || quiet)
	})
	if !shown || until == "" {
		return shown
	}
	return m.await(ctx, time.Until(deadline), func() bool {
		screen := e.Screen()
		if until == wire.UntilSettled {
			return m.calm.Settled() && (screen == wire.ScreenChanged || time.Since(due) >= reactionWait)
		}
		// If something moved for no known reason and has stopped, there is nothing left to wait for.
		streaming := time.Since(m.observed) < frameWait
		return screen == wire.ScreenChanged || screen == wire.ScreenUnknown && streaming && m.calm.Still()
	})
}

// await asks ready, under mu, at each piece of news, until it says yes or the time is up.
func (m *Monitor) await(ctx context.Context, timeout time.Duration, ready func() bool) (yes bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		var news chan struct{}
		m.locked(func() { news, yes = m.news, ready() })
		if yes || ctx.Err() != nil {
			return yes
		}
		select {
		case <-news:
		case <-time.After(rereadEvery):
		case <-ctx.Done():
		}
	}
}
