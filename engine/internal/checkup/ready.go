package checkup

import (
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
)

// The names of the checklist's lines.
const (
	ConsoleLine = "console"
	AgentLine   = "agent"
	FeedLine    = "feed"
	OnAirLine   = "On Air"
	PhoneLine   = "phone"
)

// Readiness is what the checklist is made from.
type Readiness struct {
	Paired                bool
	AgentCalled           bool
	FeedKey, FeedWatched  bool
	OnAir                 gate.SignalState
	PhoneOn, PhoneVisited bool
	PhoneTrouble          string
}

// Checklist is what the page and `oriel doctor` both say of being ready to go on air.
func (r Readiness) Checklist() []Check {
	return []Check{r.console(), r.agent(), r.feed(), r.onAir(), r.phone()}
}

func (r Readiness) console() Check {
	if !r.Paired {
		return Check{ConsoleLine, Warn, "Only the practice console is there.", "Pair your PS5 or PS4 under Consoles."}
	}
	return Check{ConsoleLine, OK, "One is paired.", ""}
}

func (r Readiness) agent() Check {
	if !r.AgentCalled {
		return Check{AgentLine, Warn, "No agent has called yet.",
			"Give it the MCP server `oriel mcp` (for Claude Code: `claude mcp add oriel -- oriel mcp`), and ask it for Oriel's status."}
	}
	return Check{AgentLine, OK, "An agent has called.", ""}
}

func (r Readiness) feed() Check {
	switch {
	case !r.FeedKey:
		return Check{FeedLine, Warn, "OBS has no key for picture and sound.", "Under Access, make a key that may only watch. With a capture card you need none."}
	case !r.FeedWatched:
		return Check{FeedLine, Warn, "Nothing has watched the feed yet.", "In OBS add a Media Source, untick Local File, and paste the feed's address as its Input."}
	}
	return Check{FeedLine, OK, "The feed has been watched.", ""}
}

func (r Readiness) onAir() Check {
	switch {
	case r.OnAir.Source == gate.PageSource:
		return Check{OnAirLine, Warn, "Nothing would stop play at the stream's end: On Air is only a switch on the Home page.", "Have it follow OBS, under " + wiringPage + "."}
	case r.OnAir.State == gate.Unread:
		return Check{OnAirLine, Fail, "It cannot be read, so nothing would stop play at the stream's end. " + r.OnAir.Trouble, "Test it under " + wiringPage + "."}
	}
	return Check{OnAirLine, OK, "It reads " + r.OnAir.State + " from " + signals.SourceName(r.OnAir.Source) + ".", ""}
}

func (r Readiness) phone() Check {
	const phonePage = "Settings, Phone"
	switch {
	case r.PhoneOn && r.PhoneTrouble != "":
		return Check{PhoneLine, Fail, r.PhoneTrouble, "Mend that, and try again under " + phonePage + "."}
	case r.PhoneVisited:
		return Check{PhoneLine, OK, "You have signed in from another device.", ""}
	case r.PhoneOn:
		return Check{PhoneLine, Warn, "No phone has signed in yet.", "Scan the code under " + phonePage + ", and sign in."}
	}
	return Check{PhoneLine, Warn, "Stop is not on your phone yet.", "Put the page on the home network, under " + phonePage + "."}
}

// Alerts is no check at all while none has failed.
func Alerts(trouble string) []Check {
	if trouble == "" {
		return nil
	}
	return []Check{{"alerts", Fail, trouble, "Send a test under " + wiringPage + "."}}
}
