package standin

import (
	"time"

	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/takion"
)

// knobs are the troubles that a test has switched on. They last from one session to the next.
type knobs struct {
	standby, crashed, blocked bool
	deadInbound, deadOutbound bool
	busyUntil                 time.Time
	refusal                   uint32
	slow                      time.Duration

	stalled, deaf, second bool
	lone, loseFrames      int
	skip                  uint64

	keyEvery   time.Duration
	repair     Repair
	ignoreCtrl int

	loseSound int
	motors    [2]byte
	haptics   float64

	dropController int
	impairment     Impairment
}

func (c *Console) knobsNow() (k knobs) {
	c.locked(func() { k = c.knobs })
	return k
}

func (c *Console) current() (s *session) {
	c.locked(func() { s = c.session })
	return s
}

// SetStandby enters or leaves rest mode. Entering it ends a session, with a goodbye.
func (c *Console) SetStandby(on bool) {
	c.locked(func() { c.knobs.standby = on })
	if s := c.current(); s != nil && on {
		s.dismiss(message.ShuttingDown)
	}
}

// SetBusy makes Remote Play in use for this long from now; 0 frees it.
func (c *Console) SetBusy(d time.Duration) {
	c.locked(func() { c.knobs.busyUntil = time.Now().Add(d) })
}

// SetCrashed drops a session and refuses the next with the crash code, which is how a console
// reports one.
func (c *Console) SetCrashed(on bool) {
	c.locked(func() { c.knobs.crashed = on })
	if on {
		c.DropSession()
	}
}

// Refuse answers pairing and session requests with a reason code; 0 stops that.
func (c *Console) Refuse(code uint32) { c.locked(func() { c.knobs.refusal = code }) }

// Disconnect ends the session on purpose.
func (c *Console) Disconnect() { c.DisconnectSaying("Closed on the console") }

// DisconnectSaying is Disconnect with a reason of the caller's.
func (c *Console) DisconnectSaying(reason string) {
	if s := c.current(); s != nil {
		s.dismiss(reason)
	}
}

// IgnoreCtrlRequests leaves the next n unanswered.
func (c *Console) IgnoreCtrlRequests(n int) { c.locked(func() { c.knobs.ignoreCtrl = n }) }

// DropSession ends the session with no goodbye, so the client has link_lost at once.
func (c *Console) DropSession() {
	if s := c.current(); s != nil {
		s.finish(EventDropped)
	}
}

// SetLinkDown is silence both ways. A session that the client left meanwhile ends when the link is back.
func (c *Console) SetLinkDown(on bool) {
	c.catchUp() // what was sent before this call meets the link as it was then
	c.locked(func() { c.knobs.deadInbound, c.knobs.deadOutbound = on, on })
}

// SetLinkDownToConsole loses all that the client sends, while the picture still comes.
func (c *Console) SetLinkDownToConsole(on bool) {
	c.catchUp()
	c.locked(func() { c.knobs.deadInbound = on })
}

// SetLinkDownToClient loses all that the console sends, while input still arrives.
func (c *Console) SetLinkDownToClient(on bool) { c.locked(func() { c.knobs.deadOutbound = on }) }

func (k knobs) linkDown() bool { return k.deadInbound || k.deadOutbound }

// SetBlocked shows protected content: ctrl says so, and a drawn scene turns black.
func (c *Console) SetBlocked(on bool) {
	c.locked(func() { c.knobs.blocked = on })
	if s := c.current(); s != nil {
		s.announceBlocked(on)
	}
}

// StallVideo stops the frames, while audio and heartbeats go on.
func (c *Console) StallVideo(on bool) { c.locked(func() { c.knobs.stalled = on }) }

// SendOneFrame lets one frame through a stall.
func (c *Console) SendOneFrame() { c.locked(func() { c.knobs.lone++ }) }

// LoseFrames loses the next n frames whole.
func (c *Console) LoseFrames(n int) { c.locked(func() { c.knobs.loseFrames = n }) }

// IgnoreKeyFrameRequests ignores reports of loss too, so a damaged picture stays damaged.
func (c *Console) IgnoreKeyFrameRequests(on bool) { c.locked(func() { c.knobs.deaf = on }) }

// SetKeyFrameEvery sends key frames unasked. With 0, as at first, there are none but where a Clip
// starts again.
func (c *Console) SetKeyFrameEvery(d time.Duration) { c.locked(func() { c.knobs.keyEvery = d }) }

// SetRepair chooses how loss is mended.
func (c *Console) SetRepair(r Repair) { c.locked(func() { c.knobs.repair = r }) }

// LoseSound loses the next n packets of sound.
func (c *Console) LoseSound(n int) { c.locked(func() { c.knobs.loseSound = n }) }

// SetRumble runs the two motors, as a PS4 game does.
func (c *Console) SetRumble(left, right byte) {
	c.locked(func() { c.knobs.motors = [2]byte{left, right} })
}

// SetHaptics plays an effect with a loudness up to 1, as a PS5 game does; 0 ends it. Only a
// DualSense is sent any.
func (c *Console) SetHaptics(level float64) { c.locked(func() { c.knobs.haptics = level }) }

// ResetMotion tells the client to call its present pose level, as a game's calibration does.
func (c *Console) ResetMotion() {
	if s := c.current(); s != nil && c.Connected() {
		settings := make([]byte, takion.PadSettingsSize)
		settings[takion.ResetMotionAt] = 1
		s.link.Load().SendData(takion.PadSettings, settings)
	}
}

// SwitchResolution changes to Config.SecondHeight, or back.
func (c *Console) SwitchResolution() { c.locked(func() { c.knobs.second = !c.knobs.second }) }

// DropController loses the next n controller datagrams.
func (c *Console) DropController(n int) { c.locked(func() { c.knobs.dropController = n }) }

// Impair makes the network bad, or with the zero value good again.
func (c *Console) Impair(i Impairment) { c.locked(func() { c.knobs.impairment = i }) }

// SlowHandshake waits this long before the session answer, the ctrl answer and BANG.
func (c *Console) SlowHandshake(d time.Duration) { c.locked(func() { c.knobs.slow = d }) }

// AdvanceKeyPosition skips ahead over the next frames, by at most 2^28 with each.
func (c *Console) AdvanceKeyPosition(by uint64) { c.locked(func() { c.knobs.skip += by }) }
