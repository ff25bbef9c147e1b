package info

import (
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wiring"
)

// The name of the built-in console, and the states of one that answers and is awake.
const (
	Practice       = consoles.Practice
	ConsoleReady   = consoles.Ready
	ConsolePlaying = consoles.Playing
)

// The statuses of a Check, and the name of the one that stands in for each console's when they could not be asked.
const (
	CheckOK     = checkup.OK
	CheckWarn   = checkup.Warn
	CheckFail   = checkup.Fail
	AllConsoles = checkup.AllConsoles
)

// The names of a Checklist's lines.
const (
	ConsoleLine = checkup.ConsoleLine
	AgentLine   = checkup.AgentLine
	FeedLine    = checkup.FeedLine
	OnAirLine   = checkup.OnAirLine
	PhoneLine   = checkup.PhoneLine
)

type (
	// Values are the settings, typed.
	Values = settings.Values
	// A Console is a console as anyone may see it.
	Console = consoles.Console
	// A Check is one line of `oriel doctor`.
	Check = checkup.Check
	// Wiring is what Oriel is connected to, without its secrets.
	Wiring = wiring.View
	// A WiredSignal is one signal of the Wiring.
	WiredSignal = wiring.Signal
	// A WiredEye is one eye of the Wiring.
	WiredEye = wiring.Eye
)

// A Setting is one setting with all that is shown beside it.
type Setting struct {
	Key       string     `json:"key"`
	Value     any        `json:"value"` // a number, a bool, a string or a list of strings
	Text      string     `json:"-"`     // Value in the form that SetSetting takes
	Default   string     `json:"default"`
	Range     string     `json:"range"`
	Help      string     `json:"help"`
	Choices   []string   `json:"-"`
	Guard     bool       `json:"guard,omitempty"` // an agent may only tighten it
	DadOnly   bool       `json:"dad_only,omitempty"`
	ChangedBy string     `json:"changed_by,omitempty"`
	ChangedAt store.Time `json:"changed_at,omitzero"`
}

// A Checklist says what is left to do before going on air.
type Checklist struct {
	Lines  []Check
	Left   int  // lines that are not ticked
	Hidden bool // from Now, by the owner
}

// A RelayPlan is what InstallRelay would do, for the owner to see first.
type RelayPlan struct {
	KeysFile string `json:"keys_file"`
	Line     string `json:"line"`
}

const CheckTitle = "Connection check"
