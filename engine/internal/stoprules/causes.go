package stoprules

import (
	"oriel/engine/code"
	"oriel/hands/wire"
)

// These say why the engine let go of the controller while the session stays. They are public too.
const (
	BySilence = "silence"
	ByHangUp  = "hung_up"
	ByLeaving = "agent_left"
	ByStore   = code.StoreFailed
	ByManual  = "manual"
	ByLetGo   = wire.RanReleased
)

// These say what ended a takeover, as ByManual and ByLetGo may too.
const (
	ByHandBack    = "handed_back"
	BySessionEnd  = code.SessionEnded
	ByAnotherPage = "another_page"
	ByOvertaking  = code.Stopped
	ByPageLeaving = "page_left"
	ByPageSilence = "page_silent"
	BySignOut     = "signed_out"
	ByFlood       = code.TooMany
	ByGarble      = code.BadArgs
)
