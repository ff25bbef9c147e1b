// Package stoprules owns the rules that end play, an open eye or a watch without
// anyone pressing anything, and the reasons that the record gives. It is pure.
package stoprules

import "time"

// These say why a session ended. They are part of the public contract.
const (
	OnAirOff         = "on_air_off"
	StopPressed      = "stop_pressed"
	Expired          = "expired"
	StopSwitch       = "stop_switch"
	StopSwitchUnread = "stop_switch_unread"
	HandsEnded       = "hands_ended"
	EngineStopped    = "engine_stopped"
	Closed           = "closed"
)

// UnreadLimit is how long the stop switch may go unread.
const UnreadLimit = 30 * time.Second

// Signals is all that can end a session without anyone pressing anything.
// Nothing that Dad says is among them.
type Signals struct {
	SwitchOn     bool
	SwitchUnread time.Duration // 0 while it can be read
	WasOnAir     bool          // On Air has read on during this session
	OffAir       bool          // it now reads off; unread is not off
	Left         time.Duration // until the expiry
}

// EndReason says why a session must end now, or "" when it goes on.
func EndReason(s Signals) string {
	switch {
	case s.SwitchOn:
		return StopSwitch
	case s.SwitchUnread >= UnreadLimit:
		return StopSwitchUnread
	case s.WasOnAir && s.OffAir:
		return OnAirOff
	case s.Left <= 0:
		return Expired
	}
	return ""
}
