// Package wire owns the pipe between the engine and the hands: its messages,
// their framing, and the clock that both ends read. It is private to one build
// of Oriel and is no part of the public contract.
package wire

import (
	"time"

	"oriel/hands/pad"
)

// The two verbs of the hands.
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

	Open     *Open     `json:",omitempty"` // first request of a session
	Pair     *Pair     `json:",omitempty"` // may come first in place of Open; answered by Paired, then Ended
	Discover *Discover `json:",omitempty"` // the only request of discover; answered by Found, then Ended

	Beat     bool           `json:",omitempty"` // renews the lease; answered by Status and Beat
	Drive    *Drive         `json:",omitempty"` // answered by Status, if it changes anything
	Turn     *Turn          `json:",omitempty"` // answered by Outcome
	Paused   *PausedCue     `json:",omitempty"`
	Release  *Release       `json:",omitempty"` // answered by Status, once neutral is sent
	Guards   *pad.Guards    `json:",omitempty"` // binds at once, also on what is running
	Expires  *time.Duration `json:",omitempty"` // a Clock reading; answered by Status
	Look     *Look          `json:",omitempty"` // answered by Seen
	Cancel   *uint64        `json:",omitempty"` // a Look that nobody waits for any more
	Patches  *Patches       `json:",omitempty"` // only between a Sender and a Receiver
	Passcode *string        `json:",omitempty"` // after Progress asked for it
}

// Open connects to a console and holds it.
type Open struct {
	Console       *Console // nil is the practice console
	Title         string   // by which the practice console picks its game
	Search        []string // where to ask for a console that has left its address; empty broadcasts
	Height        int      // 360, 540, 720 or 1080
	FPS           int      // 30 or 60
	FFmpeg        string   // absolute, since the relay's PATH is minimal; empty when it is missing
	Expires       time.Duration
	Guards        pad.Guards
	BusyWait      time.Duration // how long to wait for a console that is in use
	PasscodeTries int           // how many wrong passcodes end the session; 0 is 1
	Media         bool          // offer the media path, in Event.Media
	Remembered    Belief        // the last of this console and title
	Record        string        // a file in which the practice console notes what it receives
}

// A Console is a paired console, secrets included.
type Console struct {
	Address   string
	HostID    string // 12 upper-case hex digits
	Model     string // "PS5" or "PS4"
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
