// Package standin owns the console's side of Remote Play, on a loopback
// address, for tests and benchmarks. It is strict: whatever a client gets wrong
// is listed by Faults. Its knobs produce the troubles of a real house.
package standin

import (
	"image"
	"io"
	"time"

	"oriel/hands/pad"
	"oriel/hands/practice"
)

// What every stand-in asks for when pairing.
const (
	PIN     = "01234567"
	Account = "1234567890123456789"
)

// SliceSize is about how many bytes a console puts in a slice.
const SliceSize = 1400

const (
	usualLag = 150 * time.Millisecond // consoles are reported at 110 to 265 ms
	// A console stays in use for 30 to 40 s after a client vanishes, which is too long for a test.
	briefBusy = 2 * time.Second
)

// Video chooses what a stand-in streams.
type Video int

const (
	// Still is valid H.264 of a plain grey picture, with a console's header, slices
	// and bitrate. It needs no ffmpeg and little CPU.
	Still Video = iota
	// Lantern and Ember are the practice games, encoded live by ffmpeg. As on a console, a game
	// goes on, or stays paused, between sessions.
	Lantern
	Ember
	// NoVideo sends audio alone.
	NoVideo
)

var gameTitles = map[Video]string{Lantern: practice.Lantern, Ember: practice.Ember}

// Config describes a stand-in. The zero value is a PS5 that streams Still.
type Config struct {
	Model   string // "PS5" or "PS4"; a PS4 listens on port 987, which takes root on Linux
	Pro     bool   // a PS4 Pro, which can stream 1080p
	Address string // a 127.x.y.z address; empty picks a free one
	// HostID is 12 hex digits; empty picks one. The secrets follow from it, so
	// the same HostID at another Address is a console that moved.
	HostID        string
	SystemVersion string // 8 digits; empty is 9.00
	Broadcasts    bool   // also answer broadcast discovery; only for a private network namespace

	Video Video
	// Scene, if set, replaces Video: it draws each frame, and ffmpeg encodes it.
	// It is given the same image each time.
	Scene func(*image.YCbCr, pad.State)
	// Lag is the time from a press to its picture, give or take a frame, for a Scene or a game.
	// Zero means 150 ms, and a negative value means none.
	Lag time.Duration
	// LagSpike, if set, is what the lag rises to about once a second. Either the stream stalls and
	// then catches up in order, or a practice game gets its presses late.
	LagSpike time.Duration
	// Clip, if set, replaces Video and is played in a loop, whatever size the client asked for. It
	// costs no encoding.
	Clip *Clip
	// Tone replaces silence with a beep each second, and puts a mark in step with it into any
	// picture but a Clip. It takes ffmpeg, but only once.
	Tone         bool
	FFmpeg       string    // empty looks on PATH
	SecondHeight int       // another picture height on offer, for SwitchResolution
	SaveVideo    io.Writer // receives the H.264 that was sent, in Annex B; read it after Close

	Passcode          string        // the login passcode, if the user has one
	SignInAfter       time.Duration // between the ctrl answer and the session id or the request for a passcode
	SessionID         string        // if set, a malformed one to give, such as InvalidSessionId; the client must make up its own
	StrayLoginResults bool          // it says "accepted" and "wrong" though no passcode was sent
	StreamOpensAfter  time.Duration // from its first session until then, the stream's port is closed, and refuses
	BusyFor           time.Duration // how long it stays in use after a client left with no disconnect; 0 is 2 s, and less is not at all
	NoSenkusha        bool          // the network test's port stays silent
	LoseBang          bool          // BANG is lost once, so STREAMINFO overtakes it
	ForgeBang         bool          // BANG has a wrong signature, as from a console that was never paired
	MTU               int           // the largest packet that the network test lets through; 0 is 1454
	KeyPosition       uint64        // where its key position starts; below 2^32
	FrameIndex        uint16        // the index before its first frame of video, of sound and of haptics
	Seed              uint64        // drives Impair and LagSpike

	Taps Taps
}

// Taps let a benchmark time the stand-in. They run on its own goroutines and must not block.
type Taps struct {
	SessionRequest func(at time.Time)
	Launch         func(height, fps int) // the stream that a client asked for
	// Controller hears each controller packet, with the state after it, changed or not.
	// On Linux, at is the kernel's stamp, so the stand-in's own wake-up is no part of it.
	Controller func(at time.Time, state pad.State)
	Frame      func(SentFrame)
	Corrupt    func(first, last uint16) // a client's report of bad frames
	Congestion func(received, lost int)
}

// A SentFrame is one picture that went out.
type SentFrame struct {
	Index  uint16
	Key    bool
	Skips  uint16    // how many frames lie between it and the one that it is predicted from
	Marked bool      // Config.Tone's mark is lit
	Data   []byte    // the access unit, without parameter sets
	Header []byte    // the parameter sets
	Pad    pad.State // what it was drawn with
	Drawn  time.Time // when that state was read
	Sent   time.Time // when the last packet needed to show it went out
}

// The kinds of Event.
const (
	EventConnect    = "connect"    // the stream is up; Pad is what the last one left stuck
	EventPad        = "pad"        // the controller changed
	EventDisconnect = "disconnect" // the client said goodbye; Pad is what it left held
	EventDropped    = "dropped"    // the stream ended in any other way; Pad is what was left held
)

// An Event is something that the stand-in saw a client do.
type Event struct {
	At   time.Time
	Kind string
	Pad  pad.State
}

// Counts tally what has reached the stand-in.
type Counts struct {
	Searches         int // discovery and pairing probes
	SessionRequests  int // each carries the registration key
	CtrlRequests     int
	Passcodes        int
	HeartbeatAnswers int // on ctrl
	KeyFrameRequests int
	HistoryPackets   int // of buttons, triggers and touches, lost ones too
	ControllerDrops  int // controller datagrams lost to a knob
}

// A Repair is how a stand-in mends its stream when a client reports loss.
type Repair int

// Any video but Still can be mended only with an IDR frame.
const (
	// RepairFromReference predicts from the last good frame, or sends an IDR frame if that is too
	// far back. It alone ignores requests for a key frame.
	RepairFromReference Repair = iota
	RepairWithIDR
	RepairWithIntra // an I-frame that is no IDR
)

// An Impairment is a bad network. Each field is a share from 0 to 1.
type Impairment struct {
	Loss, Reorder, Duplicate float64 // of the stream's datagrams to the client
	InboundLoss              float64 // of all the stream's datagrams from the client
}
