//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/hands/remoteplay/standin"
)

// playFor plays as an agent does: a sequence with a look after it, at each beat.
func (h *house) playFor(span, beat time.Duration) {
	tick := time.NewTicker(beat)
	defer tick.Stop()
	for n, end := 0, time.Now().Add(span-beat/2); time.Now().Before(end); n++ {
		h.door.call(h.t, "play", fmt.Sprintf(`{"session":%q,"look":true,"steps":[{"ms":%d,"left_stick":[%d,0],"buttons":["cross"]}]}`,
			h.session, beat.Milliseconds()/4, 1-n%2*2))
		<-tick.C
	}
}

func TestCPU(t *testing.T) {
	t.Run("busy", func(t *testing.T) { cpu(t, "10 Mbit/s", busy(t, q720p30), 1.25) })
	t.Run("quiet", func(t *testing.T) { cpu(t, "a nearly still picture", standin.Config{Video: standin.Lantern}, 2) })
}

func cpu(t *testing.T, stream string, config standin.Config, limit float64) {
	c := startConsole(t, config)
	h := startHouse(t, c, q720p30, rig.Options{})
	pids := []int{
		h.PID(),
		c.startBare(q720p30, discard, q720p30.frame()/3).cmd.Process.Pid,
		c.startBare(q720p30, deliver, q720p30.frame()*2/3).cmd.Process.Pid,
	}
	h.open()
	h.playFor(time.Second, time.Second)

	var before [][]process
	for _, pid := range pids {
		before = append(before, family(t, pid))
	}
	began := time.Now()
	h.playFor(max(scaled(12*time.Second), 4*time.Second), time.Second)
	shares := func(i int) (string, float64) { return coreShares(t, before[i], family(t, pids[i]), time.Since(began)) }
	each, oriel := shares(0)
	_, discarding := shares(1)
	_, delivering := shares(2)
	t.Logf("engine, hands and decoder:%s", each)
	report(t, row{"CPU at 720p30, " + stream, "%", oriel, discarding, byRatio, limit})
	report(t, row{Measure: "the same, beside ffmpeg that pipes its frames", Unit: "%", Oriel: oriel, Baseline: delivering})
}

func TestMemory(t *testing.T) {
	if !besideChiaki(t) {
		return
	}
	span := max(scaled(8*time.Second), 2*time.Second)
	c := startConsole(t, busy(t, q720p30))
	h := startHouse(t, c, q720p30, rig.Options{})
	h.open()
	h.playFor(historyFull, 200*time.Millisecond)
	oriel := family(t, h.PID())
	h.Shutdown()

	client := c.startChiaki(q720p30)
	time.Sleep(span)
	baseline := family(t, client.PID())
	t.Logf("engine, hands and decoder: %v", oriel)
	report(t, row{"memory at 720p30, with a full history", "MB", megabytes(oriel), megabytes(baseline), byRatio, 0.75})
	report(t, row{"the same, with 64 MB allowed for the history", "MB", megabytes(oriel), 0, byValue, 150 + 64})
}
