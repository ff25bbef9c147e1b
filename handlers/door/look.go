package door

import (
	"encoding/json"
	"strings"

	"oriel/engine"
	"oriel/engine/lenient"
	"oriel/hands/cue"
	"oriel/hands/video"
)

type lookArgs struct {
	view
	Cues    []cue.Cue `json:"cues,omitempty" schema:"full" jsonschema:"Cues to try now: gives each one's value, and its box's colors."`
	Grid    bool      `json:"grid,omitempty" jsonschema:"Draw rulers in fractions."`
	Marks   bool      `json:"marks,omitempty" jsonschema:"Draw the cues' boxes and matches."`
	Moments moments   `json:"moments,omitempty" jsonschema:"Tile 2 to 6 of the most different frames since your last picture."`
	Eye     string    `json:"eye,omitempty" jsonschema:"An open eye to look through, in place of the console."`
}

// moments is a count, for which true is as many as fit.
type moments int

func (m *moments) ReadJSON(raw json.RawMessage) error {
	switch strings.ToLower(lenient.Scalar(raw)) {
	case "true":
		*m = video.MaxMoments
		return nil
	case "false":
		return nil
	}
	return lenient.Read(raw, (*int)(m))
}

func look(c call, a *lookArgs) (engine.Result, error) {
	return c.Look(c.ctx, c.by, engine.Looking{Eye: a.Eye, View: video.View(a.view), Cues: a.Cues, Grid: a.Grid, Marks: a.Marks, Moments: int(a.Moments)})
}
