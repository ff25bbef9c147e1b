package cue

func init() { register(changed{}, `{"box": [0.1, 0.85, 0.2, 0.1], "changed": true}`) }

// Changed asks what share of the box differs from the first frame that the cue saw.
var Changed Question = changed{true}

type changed struct {
	Changed bool `json:"changed,omitempty" jsonschema:"The share changed since the step began."`
}

func (changed) String() string { return "changed" }

func (q changed) check() error { return onlyTrue("changed", q.Changed) }

func (changed) describe(Box) Description {
	return Description{Motion: true, Compares: true, above: 0.01, locates: true, scales: true}
}

func (changed) meter(c Cue, _ *scene) meter { return &baseline{box: c.Area()} }
