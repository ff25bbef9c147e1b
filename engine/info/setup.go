package info

import (
	"oriel/engine/code"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wiring"
)

// These are the name of the built-in console, and the states of a console that is awake.
const (
	Practice       = consoles.Practice
	ConsoleReady   = consoles.Ready
	ConsolePlaying = consoles.Playing
)

type (
	// Values are the settings, typed.
	Values = settings.Values
	// A Console is a console as anyone may see it.
	Console = consoles.Console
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

// A RelayPlan is what InstallRelay would do, for the owner to see first.
type RelayPlan struct {
	KeysFile string `json:"keys_file"`
	Line     string `json:"line"`
}

const CheckTitle = "Connection check"

// UnseenSetting gives the present value of a setting, if err refused to replace it unseen.
func UnseenSetting(err error) (string, bool) {
	now, refused := code.DataOf[settings.Unseen](err)
	return string(now), refused
}
