package remoteplay

import (
	"log/slog"

	"oriel/hands/wire"
)

func logEnd(failure *wire.Failure, released bool) {
	if failure == nil {
		slog.Info("remote play: leaving the console", "released", released)
		return
	}
	slog.Warn("remote play: the connection ended", "code", failure.Code, "reason", failure.Reason, "released", released)
}

// logLoss logs the loss since its last call in one line, so a bad network cannot flood the log.
func (c *Conn) logLoss() {
	c.mu.Lock()
	t := c.accounts.tally
	c.accounts.tally = tally{}
	c.mu.Unlock()
	if t.lost+t.badFrames > 0 {
		slog.Info("remote play: loss", "packets", t.packets, "lost", t.lost, "bad_frames", t.badFrames)
	}
}
