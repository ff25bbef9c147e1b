package stoprules

import (
	"oriel/engine/code"
	"oriel/hands/wire"
)

// Why the engine lets go of the controller while the session stays. These are public too.
const (
	BySilence = "silence"
	ByHangUp  = "hung_up"
	ByLeaving = "agent_left"
	ByStore   = code.StoreFailed
	ByManual  = "manual"
	ByLetGo   = wire.RanReleased
)

// What ends a takeover, beside ByManual and ByLetGo.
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
