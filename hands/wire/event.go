package wire

import (
	"time"

	"oriel/hands/pad"
)

// An Event goes from the hands to the engine. Exactly one field is set.
type Event struct {
	Hello    *Hello    `json:",omitempty"` // It always comes first.
	Media    *Socket   `json:",omitempty"` // It gives the way to the media path.
	Progress *Progress `json:",omitempty"`
	Opened   *Opened   `json:",omitempty"`
	Paired   *Console  `json:",omitempty"`
	Found    *[]Found  `json:",omitempty"`
	Status   *Status   `json:",omitempty"`
	Beat     bool      `json:",omitempty"` // It answers a Beat, and alone shows that the grip's goroutine lives.
	Fired    *Fired    `json:",omitempty"`
	Ran      *Ran      `json:",omitempty"`
	Outcome  *Outcome  `json:",omitempty"`
	Belief   *Belief   `json:",omitempty"`
	Latency  *Latency  `json:",omitempty"`
	Live     *Live     `json:",omitempty"`
	Seen     *Seen     `json:",omitempty"`
	Ended    *Ended    `json:",omitempty"` // It always comes last.
}

// Hello names the hands' process, which under the relay is not the engine's child.
// The hands lead their own process group, and their decoder is in it.
type Hello struct{ PID int }

// Progress reports each stage of a connection as it begins. It holds no secret.
type Progress struct {
	Stage string // It is discovery, session, busy, ctrl, passcode, senkusha, stream or video.
	Note  string // The owner is shown this sentence.
	Wrong bool   `json:",omitempty"` // At StagePasscode, it says that the console refused the last one.
}

// StagePasscode is the stage that waits for Request.Passcode.
const StagePasscode = "passcode"

// Opened says that the console is connected and takes input.
type Opened struct {
	Address string // The console was found here.
}

// Found is one answer to discovery.
type Found struct {
	Asked         string // It answered this entry of Discover.Addresses, if any.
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
	Driven    bool   // Pad is the owner's, from a Drive.
	LetGo     string // This Ran ending says why the hands last advanced their own epoch.
	Release   string // It says how the last letting go stands. It is empty while input is held, and before the first.
	Confirmed uint32 // The console has the release of this epoch of the engine's, whatever was pressed since.
}

// A letting go stands in one of these ways. The Status that first shows a new Epoch shows that release.
const (
	ReleasePending     = "pending"
	ReleaseConfirmed   = "confirmed"   // The console acknowledged a message sent behind the neutral.
	ReleaseUnconfirmed = "unconfirmed" // It did not within 800 ms, but may yet.
)

// These say what the screen did after an input.
const (
	ScreenChanged   = "changed"
	ScreenUnchanged = "unchanged"
	ScreenUnknown   = "unknown" // The screen was already moving too much to tell.
)

// Latency is sent once for each Turn that started and moved a control.
type Latency struct {
	ID       uint64
	Measured bool
	Delay    time.Duration
}

// Ended says why the hands are leaving. It is sent after the disconnect.
type Ended struct {
	Released bool     // The last neutral was confirmed, the console ended the session, or nothing was ever connected.
	Failure  *Failure // It is nil when the engine closed the pipe, or a pairing or discovery is done.
}

// A Failure is a cause and its remedy. It holds no secret.
type Failure struct {
	Code   string // The engine passes it on as a refusal's code, such as "console_asleep".
	Reason string
}

func (f *Failure) Error() string { return f.Reason }

// CodeExpired is the Failure of hands that reached the session's expiry.
const CodeExpired = "expired"

// InstallFFmpeg is the remedy that both ends give when there is no ffmpeg.
const InstallFFmpeg = "Install it with `brew install ffmpeg` on macOS, or `sudo apt install ffmpeg` on Debian or Ubuntu."
