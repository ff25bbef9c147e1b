// Package kind names the kinds of activity row. The values are stored and public, and never change.
package kind

// The kinds of activity row.
const (
	Word            = "word"
	WordsVoided     = "words_voided"
	Heard           = "heard"
	NeverHeard      = "never_heard"
	Withdrawn       = "withdrawn"
	WholeController = "whole_controller"
	Asked           = "asked"
	Declined        = "declined"
	Connecting      = "connecting"
	PlayOpened      = "play_opened"
	PlayExtended    = "play_extended"
	PlayEnded       = "play_ended"
	Input           = "input"
	LetGo           = "let_go"
	Takeover        = "takeover"
	Link            = "link"
	Unconfirmed     = "release_unconfirmed"
	OpenRefused     = "open_refused"
	InputRefused    = "input_refused"
	SettingRefused  = "setting_refused"
	GateRefused     = "gate_refused"
	Refused         = "refused"
	Mode            = "mode"
	StopSwitch      = "stop_switch"
	OnAir           = "on_air"
	Setting         = "setting"
	Captions        = "captions"
	Notes           = "notes"
	Playbook        = "playbook"
	Console         = "console"
	Face            = "face"
	PIN             = "pin"
	SignIn          = "sign_in"
	EyesOpened      = "eyes_opened"
	EyesClosed      = "eyes_closed"
	WatchStarted    = "watch_started"
	WatchEnded      = "watch_ended"
	Recording       = "recording" // the recording of play
	Replay          = "replay"
	Parked          = "parked"
	NotParked       = "not_parked"
	Dismissed       = "dismissed"
	Deploy          = "deploy"
	GuardOverride   = "guard_override"
	Wiring          = "wiring"
	Relay           = "relay"
	Store           = "store" // the store reports on itself
)

// All lists every kind of activity row.
func All() []string {
	return []string{
		Word, WordsVoided, Heard, NeverHeard, Withdrawn, Asked, Declined, WholeController,
		Connecting, PlayOpened, PlayExtended,
		PlayEnded, Input, Takeover, LetGo, Link, Unconfirmed, OpenRefused, InputRefused,
		SettingRefused, GateRefused, Refused, Mode, StopSwitch, OnAir, Setting, Notes, Playbook,
		Console, Face, PIN, SignIn, EyesOpened, EyesClosed, WatchStarted, WatchEnded,
		Recording, Captions, Replay, Parked, NotParked, Dismissed, Deploy, GuardOverride, Wiring, Relay, Store,
	}
}
