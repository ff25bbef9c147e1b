package engine

import (
	"fmt"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// An alertList gathers the alerts that stand at one instant.
type alertList []alerts.Alert

func (l *alertList) add(kind alerts.Kind, id int64, path, title string, sentences ...string) {
	*l = append(*l, alerts.Alert{Kind: kind, ID: id, Path: path, Title: "Oriel: " + title, Text: text.Sentences(sentences...)})
}

// dueAlerts lists everything for which the owner is needed now.
func dueAlerts(st info.State, values settings.Values) []alerts.Alert {
	var l alertList
	for _, card := range st.Cards {
		l.add(alerts.Request, card.ID, "/", "a request is waiting",
			values.AgentName, "asks to", card.What()+".", text.When(card.Why != "", "“"+card.Why+"”"))
	}
	if st.Play != nil {
		l.addPlay(st, values)
	}
	if st.LastEnd != nil {
		l.addEnd(*st.LastEnd, st.Play != nil)
	}
	if st.StoreDown {
		l.add(alerts.StoreFailed, 0, "/", "the record cannot be written",
			"Nothing opens and no input is taken until it can. Stops still work. Check the disk.")
	}
	for _, eye := range st.Eyes {
		if eye.WatchLost != "" { // the cause is left out, since it may name a camera's address
			l.add(alerts.RecordingStopped, eye.Serial, "/eyes", "a recording stopped",
				eye.Name, "is no longer being recorded. What was recorded is kept, and the page says why it stopped.")
		}
	}
	return l
}

// addPlay waits for her pause to be judged, so that one alert gives both the cause and the outcome.
func (l *alertList) addPlay(st info.State, values settings.Values) {
	p, title := st.Play, text.Quote(st.Play.Title)
	silent := st.Mode == info.ModePlay && !p.OneOff && (p.Silent >= values.Silence() || p.CutOff == stoprules.BySilence)
	if silent && !p.Unsettled {
		l.add(alerts.Silent, p.ID, "/", "the agent is silent",
			fmt.Sprintf("%s has made no call for %d s or more.", values.AgentName, values.SilenceSeconds),
			title, "is still open.", info.GameLeft(p.Game))
	}
	why := fmt.Sprintf("The hands let go of %s on %s: %s.", title, p.Console, p.WhyCutOff(values.AgentName))
	switch {
	case p.Game == "" || p.WhyCutOff("") == "":
	case p.CutOff == stoprules.BySilence || p.CutOff == wire.CodeExpired: // these have alerts of their own
	case p.Game != wire.GamePaused:
		l.addLeftRunning(p.ID, why, p.Game)
	case p.CutOff != stoprules.ByManual:
		l.add(alerts.LeftPaused, p.ID, "/", "the game was left paused", why, info.GameLeft(p.Game))
	}
	if p.Release == store.Unconfirmed {
		l.addUnconfirmed(p.ID, p.Console)
	}
	switch feed := st.Feed; {
	case feed.NotRecording != "":
		l.add(alerts.RecordingStopped, feed.BrokeAt.UnixNano(), "/eyes", "a recording stopped",
			title, "goes on, but is not being recorded.", feed.NotRecording, triesAgain)
	case !feed.ResumedAt.IsZero():
		l.add(alerts.RecordingResumed, feed.BrokeAt.UnixNano(), "/eyes", "recording again",
			title, "is being recorded again, since", text.ClockTime(feed.ResumedAt)+".")
	}
}

func (l *alertList) addEnd(end info.End, playingAgain bool) {
	if end.Unconfirmed() {
		l.addUnconfirmed(end.Session, end.Console)
	}
	switch why, game := end.Why().Play(end.Title, end.Console), info.GameAtEnd(end.Console, end.Game); {
	case end.Reason == stoprules.Closed || end.Session == 0:
	case end.By == access.Oriel.Label:
		report := fmt.Sprintf("/sessions/%d", end.Session)
		l.add(alerts.Ended, end.Session, report, "the session ended", why, game)
	case end.Game == "" || end.Game == wire.GamePaused || playingAgain:
	case end.Console == info.Practice:
		l.add(alerts.LeftRunning, end.Session, "/", "the practice game was not paused", why, game)
	default:
		l.addLeftRunning(end.Session, why, end.Game)
	}
}

func (l *alertList) addLeftRunning(session int64, why, game string) {
	title := "the game was left running"
	if game == wire.GameUnsure {
		title = "the game may have been left running"
	}
	l.add(alerts.LeftRunning, session, "/", title, why, info.GameLeft(game))
}

func (l *alertList) addUnconfirmed(session int64, console string) {
	l.add(alerts.Unconfirmed, session, "/", "a release was not confirmed",
		console, "may still hold the last input. Go and look, or turn it off.")
}

const triesAgain = "Recording begins again by itself as soon as it can."
