package wire

import (
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
)

// What a Look after an input may wait for.
const (
	UntilChanged = "changed"
	UntilSettled = "settled"
)

// Look asks for a picture.
type Look struct {
	ID      uint64
	View    video.View
	Timeout time.Duration // After waiting this long, the hands send the picture all the same.
	Keep    string        `json:",omitzero"` // The agent gets the picture under this id, and can cut patches from it.
	Blank   bool          `json:",omitzero"` // No picture is sent.

	// After names an input whose effect and tiles the picture should show. With 0 it shows the newest frame.
	After    uint64
	Until    string   // With After, this may be UntilChanged or UntilSettled.
	UntilCue *cue.Cue `json:",omitempty"` // The look waits for this cue in place of Until.
	SoFar    bool     `json:",omitzero"`  // The input's steps are still running, so nothing is waited for.

	Past *Past `json:",omitempty"`
	// Moments is the most tiles of Past, or else of the most different frames since the last Keep.
	Moments               int       `json:",omitzero"`
	Cues                  []cue.Cue `json:",omitempty"` // The hands try these on the frame, or along Past.
	Grid, Marks, Brighten bool      `json:",omitzero"`

	Cut []cue.Patch `json:",omitempty"` // These patches are given their pixels, in place of all the above.
}

// Past is a stretch of the history, or one frame if its ends are equal. A time counts from the start of
// the last input's steps, or if it is negative back from the newest frame, which is at -1 ms.
type Past struct{ From, To time.Duration }

// What a look found.
const (
	SightLive        = "live"
	SightStill       = "still"   // The stream is well, and the picture is not moving.
	SightBlack       = "black"   // The frame is black, and the console gave no reason.
	SightStalled     = "stalled" // The console answers, but sends no video.
	SightDamaged     = "damaged" // Video was lost, and a key frame has been asked for.
	SightBlocked     = "blocked" // The console will not stream what is on screen.
	SightLinkDown    = "link_down"
	SightDecoderDown = "decoder_down"
	SightPast        = "past" // The picture is from the history.
)

// Seen answers a Look. JPEG is empty when there has been no frame yet.
type Seen struct {
	ID            uint64
	Sight         string
	JPEG          []byte `json:"-"`         // The picture travels as raw bytes behind the message.
	Picture       string `json:",omitzero"` // Patches can be cut from the picture by this id.
	Width, Height int
	Arrived       time.Duration   // The Clock read this when the frame's last packet came in.
	Screen        string          // This says what the screen did after Look.After.
	TimedOut      bool            // What the look waited for did not come about.
	Paused        bool            `json:",omitzero"` // The game was paused at this frame, so the frame does not go stale.
	Moments       []time.Duration // Each tile has a time, counted as in Past.
	Places        [][4]float64    `json:",omitempty"` // Each tile has a box, in fractions of the picture.
	Pads          []pad.State     `json:",omitempty"` // The agent held these at the tiles of Look.Past.
	Kept          time.Duration   `json:",omitzero"`  // The history has so much play.
	Tiles         Tiles           `json:",omitzero"`
	Cues          []Tried         `json:",omitempty"` // No cue is read on a frame that cannot be trusted.
	Patches       []cue.Patch     `json:",omitempty"` // These answer Look.Cut.
	Failure       *Failure        `json:",omitempty"` // A look that is refused has nothing else.
}

// Tiles counts what was kept for a picture, beside its moments.
type Tiles struct {
	Snaps, Views int
	Alike        int  // So many were left out, since the tile beside them shows the same.
	Dropped      int  // So many were left out for want of room.
	More         bool // The steps are still running, and a Look with Moments gets what they keep from now on.
}

// Tried is a cue's last reading in a look.
type Tried struct {
	cue.Reading
	Low, High float64         // These bound its values while it was read.
	Ranges    []cue.PartRange `json:",omitempty"` // These bound the values of the cues that it combines.
	Colors    []cue.Swatch    `json:",omitempty"` // The main colours of its box help to tune it.
	Marks     []cue.Mark      `json:",omitempty"` // Each cue that it combines has its own last reading.

	// Along Look.Past, it had these values at the tiles, and came true so many times.
	Values []float64          `json:",omitempty"`
	Times  int                `json:",omitzero"`
	Truths [][2]time.Duration `json:",omitempty"` // Each span runs from a first true moment to a last.
}

// Live shows the cues that are being read, a few times a second. It has no marks when the reading is over.
type Live struct {
	Input uint64 // The cue of a look or a wait belongs to no input, and has 0.
	Marks []cue.Mark
}
