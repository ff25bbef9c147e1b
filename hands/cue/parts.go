package cue

// A Part is how one of the cues within any, all or not reads.
type Part struct {
	Cue      string  `json:"cue"`
	Value    float64 `json:"value"`
	True     bool    `json:"true"`
	Fired    bool    `json:"fired,omitempty"` // It made the whole true. Within not, it does so by being false.
	Mirrored bool    `json:"mirrored,omitempty"`
}

// A PartRange is a part's latest reading, and all that it has read.
type PartRange struct {
	Part
	Lowest  float64 `json:"lowest"`
	Highest float64 `json:"highest"`
}

// Widen returns new ranges, which take in the next reading of the same parts.
func Widen(ranges []PartRange, parts []Part) (wider []PartRange) {
	for i, part := range parts {
		next := PartRange{part, part.Value, part.Value}
		if i < len(ranges) {
			next.Lowest, next.Highest = min(ranges[i].Lowest, part.Value), max(ranges[i].Highest, part.Value)
		}
		wider = append(wider, next)
	}
	return wider
}
