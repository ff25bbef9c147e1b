package cue

func init() { register(rumble{}, `{"rumble": true, "above": 0.3}`) }

// Rumble asks how strongly the controller rumbles.
var Rumble Question = rumble{true}

type rumble struct {
	Rumble bool `json:"rumble,omitempty" jsonschema:"The pad rumbles."`
}

func (rumble) String() string { return "rumble" }

func (q rumble) check() error { return onlyTrue("rumble", q.Rumble) }

func (rumble) describe(Box) Description { return Description{Boxless: true, above: 0.05, timed: true} }

func (q rumble) meter(Cue, *scene) meter { return q }

func (rumble) measure(s *scene) measurement { return measurement{value: s.rumble} }
