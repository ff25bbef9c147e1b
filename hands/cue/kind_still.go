package cue

import (
	"cmp"
	"fmt"
	"time"
)

func init() { register(Still{}, `{"box": [0, 0.2, 1, 0.6], "still_ms": 300}`) }

// Still asks how much of a time has passed with nothing moving in the box.
type Still struct {
	MS        int      `json:"still_ms,omitempty" jsonschema:"True once nothing moved for so long."`
	Tolerance *float64 `json:"tolerance,omitempty"` // This share of the box may move.
}

func (q Still) String() string { return fmt.Sprintf("still %d ms", q.MS) }

func (q Still) check() error {
	return cmp.Or(within("still_ms", &q.MS, 1, MaxMS), within("tolerance", q.Tolerance, 0, 1))
}

func (q Still) describe(Box) Description {
	return Description{Motion: true, above: 1, timed: true, delay: time.Duration(q.MS) * time.Millisecond, scales: true}
}

func (q Still) meter(c Cue, _ *scene) meter {
	return &stillMeter{Still: q, baseline: baseline{box: c.Area()}}
}

type stillMeter struct {
	Still
	baseline baseline
	serial   uint64    // This is the last frame that was compared.
	moved    time.Time // The box last moved at this time.
}

func (m *stillMeter) restart(bool) { m.moved = time.Time{} }

// measure keeps its baseline until the box has moved, so that a slow drift adds up.
func (m *stillMeter) measure(s *scene) measurement {
	if m.moved.IsZero() || m.serial != s.serial && m.baseline.measure(s).value > *cmp.Or(m.Tolerance, new(0.0)) {
		m.moved = s.time
		m.baseline.take(s)
	}
	m.serial = s.serial
	still := max(s.time.Sub(m.moved).Milliseconds(), 0)
	return measurement{value: float64(min(still*1e4/int64(m.MS), 1e4)) / 1e4} // It rounds down, so 1 never comes early.
}
