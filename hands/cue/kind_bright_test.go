package cue

// This file is all that it takes to add a kind, which newkind_test.go then follows from JSON to a reading.
// The kind shares tolerance with color, and the key of a second one is also a field of its own.

func init() {
	register(bright{}, `{"box": [0, 0, 0.5, 1], "bright": 128}`)
	register(falls{}, `{"falls": true}`)
}

type bright struct {
	Level     int      `json:"bright,omitempty" jsonschema:"True where the luma is at least this."`
	Tolerance *float64 `json:"tolerance,omitempty"`
	Falls     bool     `json:"falls,omitempty" jsonschema:"True when it stops being so."`
}

func (bright) String() string                { return "bright" }
func (q bright) check() error                { return within("bright", &q.Level, 1, 255) }
func (bright) describe(Box) Description      { return Description{above: 0.5} }
func (q bright) meter(c Cue, _ *scene) meter { return &brightMeter{bright: q, box: c.Area()} }

type brightMeter struct {
	bright
	box Box
	was bool
}

func (m *brightMeter) measure(s *scene) (found measurement) {
	corner := m.box.pixels(s.size).Min
	is := int(s.frame.YCbCrAt(corner.X, corner.Y).Y) >= m.Level
	if m.Falls && m.was && !is || !m.Falls && is {
		found.value = 1
	}
	m.was = is
	return found
}

type falls struct {
	Falls bool `json:"falls,omitempty"`
}

func (falls) String() string              { return "falls" }
func (q falls) check() error              { return onlyTrue("falls", q.Falls) }
func (falls) describe(Box) Description    { return Description{above: 0.5} }
func (falls) meter(c Cue, s *scene) meter { return bright{Level: 128, Falls: true}.meter(c, s) }
