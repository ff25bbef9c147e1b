package session

import (
	"math"
	"slices"
	"time"

	"oriel/engine/internal/store"
)

// Samples are measured latencies in milliseconds, kept in order of size.
type Samples []float64

// Add takes in one sample.
func (s *Samples) Add(ms float64) {
	i, _ := slices.BinarySearch(*s, ms)
	*s = slices.Insert(*s, i, ms)
}

// Quantile is the sample at the nearest rank, or 0 when there is none.
func (s Samples) Quantile(q float64) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[max(int(math.Ceil(q*float64(len(s))))-1, 0)]
}

// Millis is d in milliseconds, to one decimal place.
func Millis(d time.Duration) float64 { return math.Round(float64(d)/1e5) / 10 }

// Summary sums up the samples of so many inputs.
func (s Samples) Summary(inputs int) store.Latency {
	return store.Latency{Inputs: inputs, Unmeasured: inputs - len(s), MedianMS: s.Quantile(0.5), P95MS: s.Quantile(0.95)}
}

// Latency sums up a session's measurements.
type Latency struct {
	store.Latency
	LookAgeMS float64 `json:"look_age_ms"` // The last look's picture was this old.
}
