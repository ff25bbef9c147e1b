package wire

import (
	"time"

	"oriel/hands/cue"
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
	Beat     bool      `json:",omitempty"` // answers one; nothing else shows that the controller's goroutine lives
	Fired    *Fired    `json:",omitempty"`
	SoFar    *Ran      `json:",omitempty"` // for the input in force, once it has started and as it goes on; it has no Ending
	Ran      *Ran      `json:",omitempty"`
	Lingered *Ran      `json:",omitempty"` // for an input with cues, when its keep or hold is over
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

// How an input's steps ended.
const (
	RanDone      = string(pad.Done)
	RanTakenOver = "taken_over"
	RanReleased  = "let_go"
	RanHoldLimit = "hold_limit"
	RanLease     = "heartbeat_lost"
	RanLinkLost  = "link_lost"
	RanDropped   = "dropped" // never started: an older epoch, no link, or the owner is driving

	RanAborted  = string(pad.Aborted)
	RanTimedOut = string(pad.TimedOut)
	RanBlind    = string(pad.Blind)
)

// Ran is sent once for each Input, when its steps are over.
type Ran struct {
	ID      uint64
	Ending  string
	Elapsed time.Duration
	Pad     pad.State // what is still held
	Screen  string    // since the input began, as far as has been seen

	Finished      int         // how many steps ran to their end
	Step          int         // the one that is running or was cut short, from 1; 0 when all finished, or none began
	Round, Rounds int         `json:",omitzero"` // of that step, if it has several
	HeldBack      pad.Buttons `json:",omitzero"` // what the guards have kept up
	Cues          []pad.Sense `json:",omitempty"`
}

// Fired is sent as each cue or reflex of an input fires, also in its keep or hold.
type Fired struct {
	ID uint64
	pad.Event
}

// What the screen did after an input.
const (
	ScreenChanged   = "changed"
	ScreenUnchanged = "unchanged"
	ScreenUnknown   = "unknown" // it was already moving too much to tell
)

// Latency is sent once for each Input that started and moved a control.
type Latency struct {
	ID       uint64
	Measured bool
	Delay    time.Duration
}

// What a look found.
const (
	SightLive        = "live"
	SightStill       = "still"   // the stream is well and the picture is not moving
	SightBlack       = "black"   // the frame is black, and the console gave no reason
	SightStalled     = "stalled" // the console answers but sends no video
	SightDamaged     = "damaged" // video was lost, and a key frame has been asked for
	SightBlocked     = "blocked" // the console will not stream what is on screen
	SightLinkDown    = "link_down"
	SightDecoderDown = "decoder_down"
)

// Seen answers a Look. JPEG is empty when there has been no frame yet.
type Seen struct {
	ID            uint64
	Sight         string
	JPEG          []byte `json:"-"`         // travels as raw bytes behind the message
	Picture       string `json:",omitzero"` // its id: Look.Keep
	Width, Height int
	Arrived       time.Duration   // a Clock reading: when the frame's last packet came in
	Screen        string          // with Look.After
	TimedOut      bool            // Look.Until did not come about
	Moments       []time.Duration // each tile's time from the start of the input, or with Look.Recent from the last tile
	Places        [][4]float64    `json:",omitempty"` // where each tile lies, in fractions of the picture
	Tiles         Tiles           `json:",omitzero"`
	Cues          []Tried         `json:",omitempty"` // for Look.Cues, or else UntilCue; none if the frame could not be trusted
	Patches       []cue.Patch     `json:",omitempty"` // for Look.Cut
	Failure       *Failure        `json:",omitempty"` // in place of a picture: bad_args, or too_many_looks
}

// Tiles counts what an input kept for a picture, beside its moments.
type Tiles struct {
	Snaps, Views int
	Dropped      int  // for want of room
	More         bool // its steps are still running, and a Look with Recent gets what they keep from now on
}

// Tried is a cue's last reading in a look.
type Tried struct {
	cue.Reading
	Low, High float64         // of its values while it was watched
	Ranges    []cue.PartRange `json:",omitempty"` // likewise, of the cues that it combines
	Colors    []cue.Swatch    `json:",omitempty"` // of its box
	Marks     []cue.Mark      `json:",omitempty"` // or of the cues that it combines
}

// Live shows the cues that are being read, a few times a second. It has no marks when the reading is over.
type Live struct {
	Input uint64 // 0 for the cue of a look or a wait
	Marks []cue.Mark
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
