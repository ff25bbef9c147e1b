// Package settings owns what can be set: each key's range, its default, and
// which way is tighter. It has no state.
package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"oriel/engine/internal/text"
	"oriel/hands/pad"
)

// The fixed limits that settings move within.
const (
	MaxMinutes       = 480
	MinReplaySeconds = 5
	MaxReplaySeconds = 300
	maxNameLength    = 40
)

// Values are all the settings, typed.
type Values struct {
	PlayDefaultMinutes, PlayMaxMinutes, WordMinutes int
	SilenceSeconds                                  int
	HoldMaxSeconds, ReplayDefaultSeconds            int
	BlockedButtons                                  pad.Buttons
	RecordPlay                                      bool
	SpoilerGuard                                    bool
	StreamQuality                                   string
	OwnerName, AgentName                            string
}

// Stream is the height and frame rate that StreamQuality names.
func (v Values) Stream() (height, fps int) {
	_, _ = fmt.Sscanf(v.StreamQuality, "%dp%d", &height, &fps) // It is one of qualities.
	return height, fps
}

// Guards are the settings that the hands keep.
func (v Values) Guards() pad.Guards {
	return pad.Guards{Blocked: v.BlockedButtons, HoldMax: time.Duration(v.HoldMaxSeconds) * time.Second}
}

// Silence is how long an agent may make no call before her input is let go.
func (v Values) Silence() time.Duration { return time.Duration(v.SilenceSeconds) * time.Second }

// A Spec describes one setting.
type Spec struct {
	Key, Help, Default string
	Range              string
	Choices            []string // every value, if there are only a few
	DadOnly            bool

	Set     func(v *Values, typed string) error
	Get     func(v Values) any         // an int, bool, string or []string
	Loosens func(from, to Values) bool // nil unless it is a guard
}

// Text is the setting's value in the form that is stored, and that Set reads back.
func (s Spec) Text(v Values) string {
	switch value := s.Get(v).(type) {
	case bool:
		if value {
			return "on"
		}
		return "off"
	case []string:
		if len(value) == 0 {
			return "none"
		}
		return strings.Join(value, ", ")
	default:
		return fmt.Sprint(value)
	}
}

var qualities = []string{"360p30", "360p60", "540p30", "540p60", "720p30", "720p60", "1080p30", "1080p60"}

// All lists the settings in the order in which they are shown.
var All = []Spec{
	ceiling(number("play_default_minutes", "Minutes that a session lasts, and that a word allows, when none are given.",
		60, 1, MaxMinutes, func(v *Values) *int { return &v.PlayDefaultMinutes })),
	ceiling(number("play_max_minutes", "The longest that a session can last. It binds the next open or extension.",
		MaxMinutes, 1, MaxMinutes, func(v *Values) *int { return &v.PlayMaxMinutes })),
	ceiling(number("word_minutes", "Minutes for which a word or a request card stays usable.",
		10, 1, MaxMinutes, func(v *Values) *int { return &v.WordMinutes })),
	ceiling(number("silence_seconds",
		"Seconds that the agent may make no call before the hands let go of her input. The session stays.",
		120, 10, 3600, func(v *Values) *int { return &v.SilenceSeconds })),
	ceiling(number("hold_max_seconds", "Seconds that any one control may stay held before the hands let go. 0 is no limit.",
		0, 0, 3600, func(v *Values) *int { return &v.HoldMaxSeconds })),
	{
		Key:     "blocked_buttons",
		Help:    "Buttons that the agent cannot press. PS and Create lead out of the game; whole_controller frees them for one session.",
		Default: "ps, create", Range: "button names with commas between, or none",
		Set:     setBlocked,
		Get:     func(v Values) any { return append([]string{}, v.BlockedButtons.Names()...) },
		Loosens: func(from, to Values) bool { return from.BlockedButtons&^to.BlockedButtons != 0 },
	},
	{
		Key: "spoiler_guard", Help: "Every look reminds the agent to speak only of what has been on screen.",
		Default: "off", Range: "on or off", Choices: []string{"off", "on"},
		Set:     func(v *Values, typed string) (err error) { v.SpoilerGuard, err = parseSwitch(typed); return err },
		Get:     func(v Values) any { return v.SpoilerGuard },
		Loosens: func(from, to Values) bool { return from.SpoilerGuard && !to.SpoilerGuard },
	},
	{
		Key: "record_play", Help: "Record each session, for its report and for replays. At 720p that is up to 4.5 GB an hour.",
		Default: "off", Range: "on or off", Choices: []string{"off", "on"}, DadOnly: true,
		Set:     func(v *Values, typed string) (err error) { v.RecordPlay, err = parseSwitch(typed); return err },
		Get:     func(v Values) any { return v.RecordPlay },
		Loosens: func(from, to Values) bool { return !from.RecordPlay && to.RecordPlay },
	},
	number("replay_default_seconds", "Seconds in a replay when none are given.",
		30, MinReplaySeconds, MaxReplaySeconds, func(v *Values) *int { return &v.ReplayDefaultSeconds }),
	{
		Key: "stream_quality", Help: "Picture height and frames a second asked of a console. It binds the next open.",
		Default: "720p30", Range: strings.Join(qualities, ", "), Choices: qualities,
		Set: setQuality,
		Get: func(v Values) any { return v.StreamQuality },
	},
	name("owner_name", "What the page calls the owner.", "Dad", func(v *Values) *string { return &v.OwnerName }),
	name("agent_name", "What the page calls the agent.", "Pippa", func(v *Values) *string { return &v.AgentName }),
}

// Find looks a setting up by its key, in any letter case.
func Find(key string) (Spec, bool) {
	i := slices.IndexFunc(All, func(s Spec) bool { return s.Key == text.Fold(key) })
	if i < 0 {
		return Spec{}, false
	}
	return All[i], true
}

// Defaults are the values of a new Oriel.
func Defaults() (v Values) {
	for _, s := range All {
		if err := s.Set(&v, s.Default); err != nil {
			panic(err)
		}
	}
	return v
}

// parseSwitch reads on or off as people and programs write them.
func parseSwitch(typed string) (bool, error) {
	switch text.Fold(typed) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("it takes on or off")
}

func number(key, help string, initial, least, most int, field func(*Values) *int) Spec {
	return Spec{
		Key: key, Help: help, Default: strconv.Itoa(initial), Range: fmt.Sprintf("%d to %d", least, most),
		Get: func(v Values) any { return *field(&v) },
		Set: func(v *Values, typed string) error {
			n, err := strconv.ParseFloat(text.Line(typed), 64)
			if err != nil || n != math.Trunc(n) || n < float64(least) || n > float64(most) {
				return fmt.Errorf("it takes a whole number from %d to %d", least, most)
			}
			*field(v) = int(n)
			return nil
		},
	}
}

// ceiling makes a number a guard: lower is tighter, and 0 is no limit at all.
func ceiling(s Spec) Spec {
	s.Loosens = func(from, to Values) bool {
		was, now := s.Get(from).(int), s.Get(to).(int)
		return was != 0 && (now == 0 || now > was)
	}
	return s
}

func name(key, help, initial string, field func(*Values) *string) Spec {
	return Spec{
		Key: key, Help: help, Default: initial, Range: fmt.Sprintf("1 to %d characters", maxNameLength), DadOnly: true,
		Get: func(v Values) any { return *field(&v) },
		Set: func(v *Values, typed string) error {
			typed = text.Line(typed)
			if typed == "" || utf8.RuneCountInString(typed) > maxNameLength {
				return fmt.Errorf("it takes 1 to %d characters", maxNameLength)
			}
			*field(v) = typed
			return nil
		},
	}
}

func setBlocked(v *Values, typed string) error {
	var blocked pad.Buttons
	for name := range strings.FieldsSeq(strings.NewReplacer(",", " ", ";", " ").Replace(text.Fold(typed))) {
		if name == "none" {
			continue
		}
		button, err := pad.ParseButton(name)
		if err != nil {
			return err
		}
		blocked |= button
	}
	v.BlockedButtons = blocked
	return nil
}

func setQuality(v *Values, typed string) error {
	quality := strings.NewReplacer(" ", "", "@", "", "fps", "").Replace(text.Fold(typed))
	if strings.HasSuffix(quality, "p") {
		quality += "30"
	}
	if !slices.Contains(qualities, quality) {
		return errors.New("it takes one of " + strings.Join(qualities, ", "))
	}
	v.StreamQuality = quality
	return nil
}
