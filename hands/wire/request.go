// Package wire owns the pipe between the engine and the hands: its messages,
// their framing, and the clock that both ends read. It is private to one build
// of Oriel and is no part of the public contract.
package wire

import (
	"time"

	"oriel/hands/pad"
)

// The hands are started with one of these verbs.
const (
	VerbSession  = "session"
	VerbDiscover = "discover"
)

// BeatEvery is how often the engine sends a Beat, from the start of a session.
const BeatEvery = 250 * time.Millisecond

// A Request goes from the engine to the hands. Beside Sent, exactly one field is set.
// There is no request to end: the engine closes the pipe.
type Request struct {
	// Sent is a BootClock reading, which WriteRequest fills in. By it the hands
	// know a request that waited in the pipe while they or the relay were frozen.
	Sent time.Duration

	Open     *Open     `json:",omitempty"` // A session begins with it.
	Pair     *Pair     `json:",omitempty"` // It may come in place of Open. Paired answers it, and then Ended.
	Discover *Discover `json:",omitempty"` // It is the only request of discover. Found answers it, and then Ended.

	Beat     bool           `json:",omitempty"` // It renews the lease. Status and Beat answer it.
	Drive    *Drive         `json:",omitempty"` // Status answers it, if it changes anything.
	Turn     *Turn          `json:",omitempty"` // Outcome answers it.
	Paused   *PausedCue     `json:",omitempty"`
	Release  *Release       `json:",omitempty"` // Status answers it, once neutral is sent.
	Guards   *pad.Guards    `json:",omitempty"` // They bind at once, also what is running.
	Expires  *time.Duration `json:",omitempty"` // It is a Clock reading. Status answers it.
	Look     *Look          `json:",omitempty"` // Seen answers it.
	Cancel   *uint64        `json:",omitempty"` // Nobody waits any more for the Look with this id.
	Patches  *Patches       `json:",omitempty"` // Only a Sender writes it, and only a Receiver reads it.
	Passcode *string        `json:",omitempty"` // It follows the Progress that asked for it.
}

// Open connects to a console and holds it.
type Open struct {
	Console       *Console // With nil, the practice console is opened.
	Title         string   // The practice console picks its game by this.
	Search        []string // A console that has left its address is sought at these, or with none by broadcast.
	Height        int      // It is 360, 540, 720 or 1080.
	FPS           int      // It is 30 or 60.
	FFmpeg        string   // The path is absolute, since the relay's PATH is minimal. It is empty if ffmpeg is missing.
	Expires       time.Duration
	Guards        pad.Guards
	BusyWait      time.Duration // A console that is in use is waited for this long.
	PasscodeTries int           // So many wrong passcodes end the session. 0 counts as 1.
	Media         bool          // The hands are to offer the media path, in Event.Media.
	Remembered    Belief        // The last session of this console and title ended with this.
	Record        string        // The practice console notes what it receives in this file.
}

// A Console is a paired console, secrets included.
type Console struct {
	Address   string
	HostID    string // It has 12 upper-case hex digits.
	Model     string // It is "PS5" or "PS4".
	Nickname  string
	RegistKey []byte
	RPKey     []byte
}

// Pair holds the pairing form as it was typed.
type Pair struct{ Host, Account, PIN string }

// Discover asks each of Addresses, and the whole network only with Broadcast.
type Discover struct {
	Addresses []string
	Broadcast bool
}

// An Epoch counts releases. Each end counts its own, so neither can undo the
// other's; input is dropped unless it carries both current counts.
type Epoch struct{ Engine, Hands uint32 }

// Release lets go and starts the engine's next epoch.
type Release struct {
	Epoch uint32
	// Gone is why the agent counts as gone, if that is the cause. The pause that her turn asked for
	// then follows the neutral. Any other release cancels that pause.
	Gone string `json:",omitzero"`
}

// Drive is the owner's own controller. It outranks every Turn, no guard binds it, and the hands let
// go, into a new epoch, 500 ms after the last one was sent. A neutral one, or a Release, ends it at
// once.
type Drive struct {
	Epoch Epoch
	Pad   pad.State
}
