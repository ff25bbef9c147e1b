package hands_test

import (
	"slices"
	"testing"
	"time"

	"oriel/hands/wire"
)

// BenchmarkStepEdges plays a minute of taps, and reports how far the edges
// that the practice console received were from their schedule.
func BenchmarkStepEdges(b *testing.B) {
	const edges, step = 1200, 50 * time.Millisecond
	var errs []time.Duration
	for b.Loop() {
		c, record := openPractice(b)
		c.send(wire.Request{Turn: c.input(`{"steps":[{"tap":"l3","times":600,"ms":50,"gap_ms":50}]}`)})
		time.Sleep(edges * step)
		c.stdin.Close()
		c.ended("")
		lines := record.lines()[2:] // past the connect and its neutral
		for i, line := range lines[:edges] {
			errs = append(errs, (line.At.Sub(lines[0].At) - time.Duration(i)*step).Abs())
		}
	}
	percentile := func(errs []time.Duration, p int) float64 {
		return slices.Sorted(slices.Values(errs))[len(errs)*p/100].Seconds() * 1000
	}
	b.ReportMetric(percentile(errs, 50), "median-ms")
	b.ReportMetric(percentile(errs, 99), "p99-ms")
	b.ReportMetric(percentile(errs[len(errs)-100:], 50)-percentile(errs[:100], 50), "drift-ms")
}
