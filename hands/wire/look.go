package wire

import (
	"time"

	"oriel/hands/cue"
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
	After   uint64        // an Input whose effect and tiles the picture should show; 0 is the newest frame, now
	Until   string        // with After: "", UntilChanged or UntilSettled
	Timeout time.Duration // the longest wait; the picture is sent all the same
	Urgent  bool          `json:",omitzero"` // with After: a pause waits for this picture, so a game in motion is not left to run for the whole lag
	SoFar   bool          `json:",omitzero"` // with After: its steps are still running, so wait for nothing and tile what they have kept

	UntilCue    *cue.Cue  `json:",omitempty"` // in place of Until, and also without After
	Cues        []cue.Cue `json:",omitempty"` // to be tried on the picture's frame
	Brighten    bool      `json:",omitzero"`
	Grid, Marks bool      `json:",omitzero"`
	Moments     int       `json:",omitzero"` // without After: tile up to this many of the most different frames since the last Keep
	Keep        string    `json:",omitzero"` // the id under which the agent gets the picture, and can cut patches from it
	Blank       bool      `json:",omitzero"` // send no picture

	Cut []cue.Patch `json:",omitempty"` // in place of all the above: patches to be given their pixels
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
	Alike        int  // So many were left out, since the tile beside them shows the same.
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
