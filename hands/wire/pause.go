package wire

import "time"

// The hands believe one of these of the game.
const (
	GamePaused  = "paused"
	GameRunning = "running"
	GameUnsure  = "unsure"
)

// Pause is what the hands know of the game's pause. Its State is empty until something has
// been asked or learned of it, and the game then counts as running.
type Pause struct {
	State    string
	Evidence string        // One short sentence says what the screen did and what the cue read.
	Unseen   time.Duration // The game ran for this long beyond what any picture shows.
}

// A Belief is sent whenever it changes, in a turn or outside one. It comes before that turn's Outcome.
type Belief struct {
	Pause
	Memory []byte `json:",omitempty"` // The next Open of this console and title hands it back. Only the hands read it.
}

// Presses is what one turn did to resume and to pause the game.
type Presses struct {
	Resume, Pause int // Each macro was pressed so many times.

	// NotResumed says that no step ran, because the game stayed paused.
	NotResumed bool `json:",omitzero"`
	// Late is why the pause came after her input was cut off: the Gone of a Release, RanBlind,
	// RanLinkLost or RanExpiring.
	Late string `json:",omitzero"`
	// Cancelled is the Ran ending that kept the pause that she asked for from being seen through.
	Cancelled string `json:",omitzero"`
}
