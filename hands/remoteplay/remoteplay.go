// Package remoteplay owns the client's side of Remote Play on a LAN, for a PS5
// or a PS4 with firmware 8 or later: discovery, pairing and one connection with
// its video, sound and controller. It has no code that wakes a console.
//
// Each layer of the protocol is a package under internal.
package remoteplay

import (
	"context"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/wire"
)

// Options say what to connect to and who hears of it. Any of the functions may be nil.
type Options struct {
	Console wire.Console
	Height  int // 360, 540, 720 or 1080; a PS4 that is not a Pro gives at most 720
	FPS     int // 30 or 60
	// Replaces is the connection before this one, if any. It must be Done. Fingers that it may have
	// left down are lifted.
	Replaces *Conn

	// Progress hears each stage as it begins: "session", "ctrl", "passcode"
	// if the console asks for one, "senkusha", "stream", and "video" as Dial returns.
	Progress func(wire.Progress)
	// Lowered hears, before any video, that the console streams no more than this height.
	Lowered func(height int)
	// Passcode must return when its context ends. It is asked again, with wrong
	// set, each time that the console refuses one. A *wire.Failure from it is Dial's.
	Passcode func(ctx context.Context, wrong bool) (string, error)
	// Video hears each picture in order, from the first key frame on, perhaps
	// before Dial returns. It runs on the receiving goroutine and must not block.
	Video func(Unit)
	// Sound hears each frame of sound once and in order, with no gaps, as Video does pictures.
	Sound func(Sound)
	// Rumble hears each change of the stronger motor's level or the haptics'
	// loudness, from 0 to 1, and 0 when the connection ends. It must not block.
	Rumble func(level float64)
}

// SoundFrame is how long each Sound lasts.
const SoundFrame = av.AudioFrame

// A Sound is one Opus packet, of stereo at 48 kHz.
type Sound struct {
	Opus    []byte    // the callback may keep it
	Index   uint64    // from 0 on each connection
	Arrived time.Time // for a frame recovered from a later packet, when it was due
	Filled  bool      // silence, in place of a frame that was lost
}

// A Unit is one H.264 access unit in Annex B. A key frame needs no other: it is an IDR
// frame, or one with intra slices alone. It has its parameter sets in front.
type Unit struct {
	Data          []byte // the callback may keep it
	Key           bool
	Damaged       bool // it is predicted, at some remove, from a frame that was lost
	Arrived       time.Time
	Width, Height int
}

// Health is what a connection knows of the console's state.
type Health struct {
	LastHeard time.Time // the last authentic packet
	LastVideo time.Time // the last Unit; zero before the first
	Blocked   bool      // the console will not stream what is on screen
	Damaged   bool      // video was lost, and has not been repaired yet
	// Unheeded is how long whole frames have come over a clean link since a key frame or a repair
	// was asked for, with neither among them.
	Unheeded time.Duration
}
