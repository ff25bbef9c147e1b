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
	Cues     []cue.Cue `json:"cues,omitempty" schema:"full" jsonschema:"Cues to try: gives each one's value, and its box's colors."`
	Grid     bool      `json:"grid,omitempty" jsonschema:"Draw rulers in fractions."`
	Marks    bool      `json:"marks,omitempty" jsonschema:"Draw the cues' boxes and matches."`
	Brighten bool      `json:"brighten,omitempty" jsonschema:"Lift a dark scene, for your eyes only."`
	AtMS     *int      `json:"at_ms,omitempty" zero:"counts" jsonschema:"A frame of the last 30 s of play: ms into your last input, or back from the newest (-1)."`
	FromMS   *int      `json:"from_ms,omitempty" zero:"counts" jsonschema:"Tile the past from this time, with your pad and the cues' values."`
	ToMS     int       `json:"to_ms,omitempty" jsonschema:"Up to this time (the newest)."`
	Moments  moments   `json:"moments,omitempty" jsonschema:"Up to 9 tiles: of that stretch (6), or else of what differed since your last picture."`
	Eye      string    `json:"eye,omitempty" jsonschema:"An open eye to look through, in place of the console."`
}

// moments is a count, for which true is as many as fit.
type moments int

func (m *moments) ReadJSON(raw json.RawMessage) error {
	switch strings.ToLower(lenient.Scalar(raw)) {
	case "true":
		*m = engine.MaxLookMoments
		return nil
	case "false":
		return nil
	}
	return lenient.Read(raw, (*int)(m))
}

// dropFillers leaves out a 0 in at_ms or from_ms that stands beside the other, since a model that
// fills in every field gives 0 for both.
func (a *lookArgs) dropFillers() {
	at := a.AtMS
	if at != nil && *at == 0 && (a.FromMS != nil || a.ToMS != 0) {
		a.AtMS = nil
	}
	if a.FromMS != nil && *a.FromMS == 0 && at != nil && a.ToMS == 0 {
		a.FromMS = nil
	}
}

func look(c call, a *lookArgs) (engine.Result, error) {
	a.dropFillers()
	return c.Look(c.ctx, c.by, engine.Looking{
		Eye: a.Eye, View: video.View(a.view), Cues: a.Cues, Grid: a.Grid, Marks: a.Marks, Brighten: a.Brighten,
		AtMS: a.AtMS, FromMS: a.FromMS, ToMS: a.ToMS, Moments: int(a.Moments),
	})
}
