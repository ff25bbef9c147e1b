package session

import (
	"fmt"

	"oriel/engine/code"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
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
	Tiles        [][4]float64 `json:"tiles,omitempty"` // Each tile has its box here, in fractions of the picture.
	Snaps        int          `json:"snaps,omitempty"`
	Views        int          `json:"views,omitempty"` // So many were kept by collect.
	TilesDropped int          `json:"tiles_dropped,omitempty"`
	TilesAlike   int          `json:"tiles_alike,omitempty"`
	Pads         []pad.Step   `json:"pads,omitempty"`    // The agent held these at the moments of the past.
	KeptMS       int64        `json:"kept_ms,omitempty"` // The history has so much play.
	MoreTiles    bool         `json:"more_tiles,omitempty"`
	BeforePause  bool         `json:"-"`                  // The game has been paused since this frame, so its age means nothing.
	Reminder     string       `json:"reminder,omitempty"` // Under spoiler_guard, it asks her to speak only of what she has seen.
}

var sightPhrases = map[string]string{
	wire.SightStill:       "the picture is still",
	wire.SightBlack:       "the picture is black",
	wire.SightStalled:     "STALE: the console answers but sends no video",
	wire.SightDamaged:     "DAMAGED: video was lost, look again",
	wire.SightBlocked:     "the console will not stream what is on screen",
	wire.SightLinkDown:    "STALE: the link is down, redialling",
	wire.SightDecoderDown: "STALE: the decoder is restarting, look again",
}

// Phrase is the part of a status line that tells of the picture. A nil Sight has none.
func (s *Sight) Phrase() string {
	if s == nil {
		return ""
	}
	when := text.When(!s.BeforePause, fmt.Sprintf("frame %.0f ms old", s.AgeMS))
	if n := len(s.MomentsMS); s.State == wire.SightPast && n > 0 {
		when = fmt.Sprintf("THE PAST, %s%d ms", text.When(n > 1, fmt.Sprintf("%d to ", s.MomentsMS[0])), s.MomentsMS[n-1])
	}
	return text.Join(", ", []string{
		when, sightPhrases[s.State], text.When(s.TimedOut, "gave up waiting"),
		text.When(s.TilesDropped > 0, fmt.Sprintf("no room for %d more tiles", s.TilesDropped)),
		text.When(s.TilesAlike > 0, text.Count(s.TilesAlike, "tile")+" left out as alike"),
		text.When(s.MoreTiles, "look with moments gets later tiles"),
	})
}

// Reminding ends a status line. A nil Sight gives nothing.
func (s *Sight) Reminding() string {
	if s == nil {
		return ""
	}
	return s.Reminder
}

func noFrame(state string) error {
	line := text.StatusLine("There is no picture yet", sightPhrases[state], "look again in a moment")
	return code.Refusef(code.NoFrame, "%s", line).With(Sight{State: state, Stale: true})
}
