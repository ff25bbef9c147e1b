package standin

import (
	"math/rand/v2"
	"time"
)

// spikeAt says how much later than usual the game gets a press that arrives at a time, and
// whether the stream to the client is held up then.
//
// Time is divided into rounds, and the seed gives each round one kind of spike at its start. The
// rest of a round is calm, so that no press meets both kinds.
func (c *Console) spikeAt(at time.Time) (pressDelay time.Duration, streamHeld bool) {
	extra := c.config.LagSpike - c.config.Lag
	if c.config.LagSpike == 0 || extra <= 0 {
		return 0, false
	}
	since, round := at.Sub(c.started), 3*c.config.LagSpike
	if rand.New(rand.NewPCG(c.config.Seed, uint64(since/round))).IntN(2) == 0 {
		return 0, since%round < extra
	}
	if since%round < c.config.LagSpike {
		return extra, false
	}
	return 0, false
}
