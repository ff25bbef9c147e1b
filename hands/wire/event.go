package wire

import (
	"time"

	"oriel/hands/pad"
)

// An Event goes from the hands to the engine. Exactly one field is set.
type Event struct {
	Hello    *Hello    `json:",omitempty"` // always first
	Media    *Socket   `json:",omitempty"` // the way to the media path
	Progress *Progress `json:",omitempty"`
	Opened   *Opened   `json:",omitempty"`
	Paired   *Console  `json:",omitempty"`
	Found    *[]Found  `json:",omitempty"`
	Status   *Status   `json:",omitempty"`
	Beat     bool      `json:",omitempty"` // answers a Beat, which alone shows that the grip's goroutine lives
	Fired    *Fired    `json:",omitempty"`
	SoFar    *Ran      `json:",omitempty"` // as a turn goes on, also through its pause; it has no Ending
	Ran      *Ran      `json:",omitempty"` // once for each turn that is taken, when its steps are over
	Lingered *Ran      `json:",omitempty"` // for a program with cues, when its keep, hold or until is over
	Outcome  *Outcome  `json:",omitempty"`
	Belief   *Belief   `json:",omitempty"`
	Latency  *Latency  `json:",omitempty"`
	Live     *Live     `json:",omitempty"`
	Seen     *Seen     `json:",omitempty"`
	Ended    *Ended    `json:",omitempty"` // always last
}

// Hello names the hands' process, which under the relay is not the engine's child.
// The hands lead their own process group, and their decoder is in it.
type Hello struct{ PID int }

// Progress reports each stage of a connection as it begins. It holds no secret.
type Progress struct {
	Stage string // "discovery", "session", "busy", "ctrl", "passcode", "senkusha", "stream", "video"
	Note  string // a sentence for Dad
	Wrong bool   `json:",omitempty"` // at StagePasscode: the console refused the last one
}

// StagePasscode is the stage that waits for Request.Passcode.
const StagePasscode = "passcode"

// Opened says that the console is connected and takes input.
type Opened struct {
	Address string // where it was found
}

// Found is one answer to discovery.
type Found struct {
	Asked         string // the entry of Discover.Addresses that it answered, if any
	Address       string
	HostID        string
	Model         string
	Name          string
	Awake         bool
	SystemVersion string
}

// Status is sent for each Beat and whenever it changes. A newer one may replace one not yet sent.
type Status struct {
	Epoch     Epoch
	Pad       pad.State
	Expires   time.Duration
	Redialing bool
	Driven    bool   // Pad is from a Drive
	LetGo     string // why the hands last advanced their own epoch: one of the Ran endings
	Release   string // how the last letting go stands; "" while input is held, and before the first
	Confirmed uint32 // the newest of the engine's epochs whose release the console has, whatever was pressed since
}

// How a letting go stands. The Status that first shows a new Epoch shows that release.
const (
	ReleasePending     = "pending"
	ReleaseConfirmed   = "confirmed"   // the console acknowledged a message sent behind the neutral
	ReleaseUnconfirmed = "unconfirmed" // not within 800 ms; it may yet be confirmed
)

// What the screen did after an input.
const (
	ScreenChanged   = "changed"
	ScreenUnchanged = "unchanged"
	ScreenUnknown   = "unknown" // it was already moving too much to tell
)

// Latency is sent once for each Turn that started and moved a control.
type Latency struct {
	ID       uint64
	Measured bool
	Delay    time.Duration
}

// Ended says why the hands are leaving. It is sent after the disconnect.
type Ended struct {
	Released bool     // the last neutral was confirmed, the console itself ended the session, or nothing was ever connected
	Failure  *Failure // nil when the engine closed the pipe, or a pairing or discovery is done
}

// A Failure is a cause and its remedy. It holds no secret.
type Failure struct {
	Code   string // such as "console_asleep"; the engine passes it on as a refusal's code
	Reason string
}

func (f *Failure) Error() string { return f.Reason }

// CodeExpired is the Failure of hands that reached the session's expiry.
const CodeExpired = "expired"

// InstallFFmpeg is the remedy that both ends give when there is no ffmpeg.
const InstallFFmpeg = "Install it with `brew install ffmpeg` on macOS, or `sudo apt install ffmpeg` on Debian or Ubuntu."
