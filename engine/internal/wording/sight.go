package wording

import (
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// Sight says what a picture is worth.
type Sight struct {
	State        string       `json:"sight"`
	AgeMS        float64      `json:"age_ms"`
	Stale        bool         `json:"stale"`
	Black        bool         `json:"black"`
	TimedOut     bool         `json:"timed_out,omitempty"`
	MomentsMS    []int64      `json:"moments_ms,omitempty"`
	Tiles        [][4]float64 `json:"tiles,omitempty"` // where each lies, in fractions of the picture
	Snaps        int          `json:"snaps,omitempty"`
	Views        int          `json:"views,omitempty"` // that collect kept
	TilesDropped int          `json:"tiles_dropped,omitempty"`
	MoreTiles    bool         `json:"more_tiles,omitempty"`
	Reminder     string       `json:"reminder,omitempty"` // with spoiler_guard
}

// SpoilerReminder goes with every picture under spoiler_guard.
const SpoilerReminder = "spoiler guard: speak only of what has been on screen"

var sightPhrases = map[string]string{
	wire.SightStill:       "the picture is still",
	wire.SightBlack:       "the picture is black",
	wire.SightStalled:     "STALE: the console answers but sends no video",
	wire.SightDamaged:     "DAMAGED: video was lost, look again",
	wire.SightBlocked:     "the console will not stream what is on screen",
	wire.SightLinkDown:    "STALE: the link is down, redialling",
	wire.SightDecoderDown: "STALE: the decoder is restarting, look again",
}

func (s *Sight) phrase() string {
	if s == nil {
		return ""
	}
	return joined(", ", []string{
		fmt.Sprintf("frame %.0f ms old", s.AgeMS), sightPhrases[s.State], when(s.TimedOut, "gave up waiting"),
		when(s.TilesDropped > 0, fmt.Sprintf("no room for %d more tiles", s.TilesDropped)),
		when(s.MoreTiles, "look with moments gets later tiles"),
	})
}

func (s *Sight) reminder() string {
	if s == nil {
		return ""
	}
	return s.Reminder
}

// LookRemarks are what a look's status line may have to add.
type LookRemarks struct{ Manual, Unread, TwoRulers, NoMoments bool }

func Looked(title string, sight *Sight, now Now, r LookRemarks) Text {
	return Text{all: statusLine(text.Clip(title, 40), sight.phrase(),
		when(r.Unread, "no cue was read, since this frame cannot be trusted"),
		when(r.NoMoments, "no other moment since your last picture differs"),
		when(r.TwoRulers, "yellow rulers are of this picture, for like; cyan of the frame, for box"),
		now.holding(), when(r.Manual, inManual), timeLeft(now.Left, true), sight.Reminder)}
}

func BadMoments(most int) *Refusal {
	return say(`moments takes 2 to %d. Example: "moments": 4`, most).refusal(code.BadArgs)
}

func OnlyForTheConsole() *Refusal {
	return say("cues, grid, marks and moments are for the console's picture. Leave them out to look through an eye.").refusal(code.BadArgs)
}

func LookedThrough(eye string, sight *Sight, left time.Duration) string {
	return statusLine(eye, sight.phrase(), timeLeft(left, false), sight.Reminder)
}

func TooManyLooks() *Refusal {
	return say("Too many looks are under way. Look once at a time.").refusal(code.SlowDown)
}

func NoFrame(state string) *Refusal {
	return say("%s", statusLine("There is no picture yet", sightPhrases[state], "look again in a moment")).refusal(code.NoFrame).With(Sight{State: state, Stale: true})
}

// The check of a connection.

func SawPicture(sight *Sight) string {
	return statusLine("Connected and saw the picture", sight.phrase())
}
