// Package info is what the engine tells: the present state, the records, and the data of its answers. It holds
// values only. Where a part owns a type, this package gives it the name under which the doors can use it.
package info

import (
	"time"

	"oriel/engine/internal/coaching"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/hands/pad"
)

// The two modes.
const (
	ModePlay   = "play"
	ModeManual = "manual"
)

// On what a session, an eye or a clip was opened.
const (
	OnWord     = consent.OnWord
	OnSolo     = consent.OnSolo
	OnApproval = consent.OnApproval
	OnPress    = consent.OnPress
)

// What a signal can read, and the source of one that is switched on Oriel's own page.
const (
	On         = gate.On
	Off        = gate.Off
	Unread     = gate.Unread
	PageSource = gate.PageSource
)

// The states in which a Card waits or has opened something.
const (
	CardOpen      = gate.CardOpen
	CardApproving = gate.CardApproving
	CardApproved  = gate.CardApproved
)

type (
	// An End says how the last session ended.
	End = session.End
	// A Show is the agent's goal, lines, live cues and last reflex.
	Show = session.Show
	// A Caption is a line of the agent's or the owner's coaching.
	Caption = session.Caption
	// A SignalState is a signal's last reading.
	SignalState = gate.SignalState
	// A Word is a message that can still open something.
	Word = gate.Word
	// A Card is a request on the owner's page.
	Card = gate.Card
	// Coaching is an unmarked message, which rides on the agent's answers until she has heard it.
	Coaching = coaching.Message
	// An EyeState is an eye as anyone may see it.
	EyeState = eyes.State
)

// State is all that holds at one instant. It is read from memory, and its JSON is the data of status.
type State struct {
	Play       *Playing    `json:"play"`
	Connecting *Connecting `json:"connecting,omitempty"`
	LastEnd    *End        `json:"last_end"`
	Mode       string      `json:"mode"`
	Signals    Signals     `json:"signals"`
	Words      []Word      `json:"words"`              // These can be used now. The newest comes first.
	Cards      []Card      `json:"cards"`              // These wait for the owner. The oldest comes first.
	Answered   []Card      `json:"answered,omitempty"` // These no longer wait. The newest comes first.
	Eyes       []EyeState  `json:"eyes,omitempty"`
	Deploying  bool        `json:"deploying,omitempty"`
	StoreDown  bool        `json:"store_down,omitempty"`
	StoreFiles string      `json:"-"` // It says what is wrong with the database's files, and the remedy.
	Unheard    []Coaching  `json:"-"` // Nobody has heard these. The oldest comes first.
	Runner     *Runner     `json:"-"`
	Feed       Feed        `json:"-"`

	CaptionsHidden bool `json:"-"`
}

// Playing is the open play session.
type Playing struct {
	ID              int64           `json:"id,string"`
	Console         string          `json:"console"`
	Title           string          `json:"title"`
	OpenedBy        string          `json:"opened_by"`
	OpenedAt        store.Time      `json:"opened_at"`
	ExpiresAt       store.Time      `json:"expires_at"`
	SecondsLeft     int             `json:"seconds_left"`
	Words           string          `json:"words"`
	Pad             pad.Step        `json:"pad"`
	Release         string          `json:"release,omitempty"` // It says whether the last letting go was confirmed.
	LetGo           string          `json:"let_go,omitempty"`  // It says why the hands let go, if nobody pressed for it.
	WholeController bool            `json:"whole_controller,omitempty"`
	Latency         session.Latency `json:"latency"`
	Redialing       bool            `json:"redialing,omitempty"`
	OnAirArmed      bool            `json:"on_air_armed"` // The session would end if On Air went off.
	Paused          bool            `json:"paused"`
	Pause           *Pause          `json:"pause,omitempty"`
	TakenOver       bool            `json:"taken_over,omitempty"` // The owner has the controller.
	Show
	Grounds string        `json:"-"`
	OneOff  bool          `json:"-"` // The session is for a single press or a connection check, and nobody plays.
	Held    pad.State     `json:"-"`
	Public  pad.State     `json:"-"` // It is Held without the owner's presses, as Pad is.
	Silent  time.Duration `json:"-"` // No agent has called for this long.

	// CutOff is why the agent's play was cut off. It is empty again once she or the owner plays on.
	CutOff string `json:"-"`
	// Unsettled says that her input is in force, or that her pause has yet to be judged.
	Unsettled bool `json:"-"`
	// Game is the state in which her play has left the game. It is empty while that is unsettled,
	// and if the owner had the controller last.
	Game string `json:"-"`
}

// Connecting is a session that is not open yet.
type Connecting struct {
	Console string `json:"console"`
	Title   string `json:"title"`
	Words   string `json:"-"`
	session.Stage
	WantsPasscode bool `json:"-"`
}

// Signals are On Air and the stop switch.
type Signals struct {
	OnAir      SignalState `json:"on_air"`
	StopSwitch SignalState `json:"stop_switch"` // It is on when either the page's switch or the outside one is.
	PageSwitch bool        `json:"-"`
	Outside    SignalState `json:"-"` // It reads the outside stop switch alone. Its Source is PageSource when there is none.
}

// Feed says who is watching with a feed key, and whether play is being recorded.
type Feed struct {
	Viewers      int  // The count includes those who wait for a session.
	Ever         bool // A viewer has connected at some time.
	Recording    bool
	NotRecording string // It says why play goes unrecorded though record_play is on.

	RecordingStopped   bool      // A press has stopped it for the rest of the session.
	BrokeAt, ResumedAt time.Time // Play last went unrecorded between these times.
}

// Overlay is all of an open session that may go on air.
type Overlay struct {
	Session      int64
	Title, Goal  string
	Owner, Agent string
	session.Audience
	Reflex session.Reflex
	Now    time.Duration // It is read from the clock that times the captions.

	Manual, TakenOver, Redialing bool
	Pause                        *Pause

	AgentThere bool
	Silent     time.Duration // No agent has called for this long. It is 0 while a call is under way.
}
