package info

import (
	"oriel/engine/code"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// Whether the console acknowledged something that was sent after the neutral.
const (
	Confirmed   = store.Confirmed
	Unconfirmed = store.Unconfirmed
)

type (
	// Sight says what a picture is worth.
	Sight = session.Sight
	// A Parking is one camera's answer to being parked.
	Parking = eyes.Parking
)

// Asked is the data of AskDad.
type Asked struct {
	Card    Card   `json:"card"`
	Answer  string `json:"answer"`            // It repeats the card's state.
	Session string `json:"session,omitempty"` // It is set once play is approved.
	Notes   string `json:"notes,omitempty"`
}

// Played is the data of Play.
type Played struct {
	Session string `json:"session"`
	Ending  string `json:"ending"` // It is one of the hands' endings, "running" or "session_ended".
	RanMS   int64  `json:"ran_ms"`
	Step    int    `json:"step,omitempty"` // This step is running or was cut short. The first is 1.
	// The step's repeat, macro or tap is in this round. The first is 1.
	Round       int               `json:"round,omitempty"`
	Rounds      int               `json:"rounds,omitempty"`
	RemainingMS int64             `json:"remaining_ms,omitempty"` // Running steps may still take this long.
	Woke        string            `json:"woke,omitempty"`         // It is "dad" if his words ended the call early.
	Screen      string            `json:"screen,omitempty"`
	Cue         *trace.Range      `json:"cue,omitempty"` // The picture waited for this cue.
	Pad         pad.Step          `json:"pad"`
	Paused      bool              `json:"paused,omitempty"`
	Pause       *Pause            `json:"pause,omitempty"`
	Release     string            `json:"release,omitempty"` // It is set only when the release is unconfirmed.
	LatencyMS   *float64          `json:"latency_ms,omitempty"`
	SecondsLeft int               `json:"seconds_left"`
	LastEnd     *End              `json:"last_end,omitempty"`
	NoPicture   *code.Explanation `json:"no_picture,omitempty"` // It says why the picture that was asked for is missing.
	trace.Report
	Earlier *Earlier `json:"earlier,omitempty"`
	*Sight
}

// Earlier is news of the sequence before.
type Earlier struct {
	Ending string `json:"ending"`
	RanMS  int64  `json:"ran_ms"`
	Game   string `json:"game,omitempty"` // A pause after it was cut off left the game in this state.
	trace.Report
}

// Looked is the data of Look.
type Looked struct {
	Session     string     `json:"session,omitempty"`
	Eye         string     `json:"eye,omitempty"`
	Pad         *pad.Step  `json:"pad,omitempty"`
	Pause       *Pause     `json:"pause,omitempty"`
	SecondsLeft int        `json:"seconds_left"`
	Cues        []TriedCue `json:"cues,omitempty"`
	Sight
}

// A TriedCue is how a cue reads on the frame of a look.
type TriedCue struct {
	Cue string `json:"cue"`
	cue.Reading
	Colors []cue.Swatch `json:"colors,omitempty"` // Its box is mainly of these colours.
	Parts  []cue.Mark   `json:"parts,omitempty"`  // It combines these cues.
	*Along
}

// Along is how a cue read over a stretch of the past.
type Along struct {
	Values    []float64  `json:"values"` // There is one for each tile.
	Lowest    float64    `json:"lowest"`
	Highest   float64    `json:"highest"`
	TimesTrue int        `json:"times_true"`
	TrueMS    [][2]int64 `json:"true_ms,omitempty"`
}

// Waited is the data of Wait.
type Waited struct {
	Woke        string       `json:"woke"`
	WaitedMS    int64        `json:"waited_ms"`
	Mode        string       `json:"mode"`
	Session     string       `json:"session,omitempty"`
	SecondsLeft int          `json:"seconds_left,omitempty"`
	Pause       *Pause       `json:"pause,omitempty"`
	Cue         *trace.Range `json:"cue,omitempty"`
	At          *[2]float64  `json:"at,omitempty"` // The cue was true at this place.
	// The caller's last input is told of if it is under way, or there is news of it.
	Played   *Played  `json:"played,omitempty"`
	HeldBack []string `json:"held_back,omitempty"` // It repeats Played's.
	Takeover *Helped  `json:"takeover,omitempty"`
	LastEnd  *End     `json:"last_end,omitempty"`
	*Sight
}

// Helped is what the owner did with the controller, as wait tells it.
type Helped struct {
	Seconds float64  `json:"seconds"`
	Did     string   `json:"did"`
	Macros  []string `json:"macros,omitempty"` // He saved these for the agent.
}

// A Brief is what a fresh context needs to take a session over.
type Brief struct {
	Title     string   `json:"title"`
	Notes     string   `json:"notes"`
	NotesNext *int     `json:"notes_next,omitempty,string"` // With this cursor, get_notes gives what did not fit.
	Cues      []string `json:"cues"`
	Macros    []string `json:"macros"`
	MoreNames int      `json:"more_names,omitempty"` // So many names did not fit.
	Goal      string   `json:"goal,omitempty"`
	Said      []string `json:"said,omitempty"` // The oldest line comes first.
	Paused    bool     `json:"paused,omitempty"`
	Pause     *Pause   `json:"pause,omitempty"`
}

// Stopped is the data of every stop.
type Stopped struct {
	Release string      `json:"release"` // It is Confirmed or Unconfirmed.
	Voided  gate.Voided `json:"voided,omitzero"`
}

// Parked is the data of Park.
type Parked struct {
	Stopped
	Cameras []Parking `json:"cameras"`
}

// Saved is the data of SaveReplay.
type Saved struct {
	Recording
	Path      string  `json:"path"`
	MomentsMS []int64 `json:"moments_ms,omitempty"` // The picture's tiles are from these times in the recording.
}

// A ConnectionCheck is the report of a short connection with no input. It holds no secret.
type ConnectionCheck struct {
	Console string       `json:"console"`
	Model   string       `json:"model,omitempty"`
	Quality string       `json:"stream_quality"`
	OK      bool         `json:"ok"`
	Stages  []TimedStage `json:"stages"`
	Sight   string       `json:"sight,omitempty"`
	Failed  string       `json:"failed_stage,omitempty"`
	Code    string       `json:"code,omitempty"`
	Summary string       `json:"summary"`
}

// A TimedStage is a stage and when it began.
type TimedStage struct {
	session.Stage
	AfterMS int64 `json:"after_ms"`
}

// EyeOpened is the data of OpenEyes and StartWatch.
type EyeOpened struct {
	Eye       string     `json:"eye"`
	ExpiresAt store.Time `json:"expires_at"`
}
