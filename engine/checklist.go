package engine

import (
	"cmp"
	"slices"

	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
)

// Checklist says what is left to do before going on air. It asks nothing outside.
func (e *Engine) Checklist() (info.Checklist, error) {
	paired, err := e.consoles.Paired()
	faces, facesErr := e.record.Faces()
	list := info.Checklist{Hidden: e.marked(checklistHidden), Lines: []info.Check{
		consoleLine(len(paired) > 1), e.agentLine(), e.feedLine(faces), onAirLine(e.gate.Signal(gate.OnAir)), e.phoneLine(),
	}}
	for _, line := range list.Lines {
		if line.Status != info.CheckOK {
			list.Left++
		}
	}
	return list, cmp.Or(err, facesErr)
}

func consoleLine(paired bool) info.Check {
	if !paired {
		return info.Warned(info.ConsoleLine, "Only the practice console is there.", "Pair your PS5 or PS4 under Consoles.")
	}
	return info.Passed(info.ConsoleLine, "One is paired.")
}

func (e *Engine) agentLine() info.Check {
	if !e.marked(agentCalled) {
		return info.Warned(info.AgentLine, "No agent has called yet.",
			"Give it the MCP server `oriel mcp` (for Claude Code: `claude mcp add oriel -- oriel mcp`), and ask it for Oriel's status.")
	}
	return info.Passed(info.AgentLine, "An agent has called.")
}

func (e *Engine) feedLine(faces []store.Face) info.Check {
	switch {
	case !slices.ContainsFunc(faces, func(f store.Face) bool { return f.Feed }):
		return info.Warned(info.FeedLine, "OBS has no key for picture and sound.",
			"Under Access, make a key that may only watch. With a capture card you need none.")
	case !e.marked(feedWatched):
		return info.Warned(info.FeedLine, "Nothing has watched the feed yet.",
			"In OBS add a Media Source, untick Local File, and paste the feed's address as its Input.")
	}
	return info.Passed(info.FeedLine, "The feed has been watched.")
}

func onAirLine(onAir gate.SignalState) info.Check {
	switch {
	case onAir.Source == gate.PageSource:
		return info.Warned(info.OnAirLine,
			"Nothing would stop play at the stream's end: On Air is only a switch on the Home page.",
			"Have it follow OBS, under "+wiringPage+".")
	case onAir.State == gate.Unread:
		return info.Failed(info.OnAirLine, "It cannot be read, so nothing would stop play at the stream's end. "+onAir.Trouble,
			"Test it under "+wiringPage+".")
	}
	return info.Passed(info.OnAirLine, "It reads "+onAir.State+" from "+signals.SourceName(onAir.Source)+".")
}

func (e *Engine) phoneLine() info.Check {
	const phonePage = "Settings, Phone"
	switch {
	case e.PhoneIsOn() && e.PhoneTrouble() != "":
		return info.Failed(info.PhoneLine, e.PhoneTrouble(), "Mend that, and try again under "+phonePage+".")
	case e.marked(phoneVisited):
		return info.Passed(info.PhoneLine, "You have signed in from another device.")
	case e.PhoneIsOn():
		return info.Warned(info.PhoneLine, "No phone has signed in yet.", "Scan the code under "+phonePage+", and sign in.")
	}
	return info.Warned(info.PhoneLine, "Stop is not on your phone yet.", "Put the page on the home network, under "+phonePage+".")
}
