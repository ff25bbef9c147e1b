package engine

import (
	"fmt"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
)

// dueAlerts lists all for which the owner is needed now.
func dueAlerts(st info.State, values settings.Values) (list []alerts.Alert) {
	add := func(kind alerts.Kind, id int64, path string, said wording.Alert) {
		list = append(list, alerts.Alert{Kind: kind, ID: id, Path: path, Alert: said})
	}
	for _, card := range st.Cards {
		add(alerts.Request, card.ID, "/", wording.RequestAlert(values.AgentName, card.Request(), card.Why))
	}
	if p := st.Play; p != nil {
		if st.Mode == info.ModePlay && !p.OneOff && (p.Silent >= values.Silence() || p.LetGo == wording.BySilence) {
			add(alerts.Silent, p.ID, "/", wording.SilenceAlert(values.AgentName, p.Title, values.Silence()))
		}
		if p.Release == store.Unconfirmed {
			add(alerts.Unconfirmed, p.ID, "/", wording.UnconfirmedAlert(p.Console))
		}
	}
	if end := st.LastEnd; end != nil {
		if end.Unconfirmed() {
			add(alerts.Unconfirmed, end.Session, "/", wording.UnconfirmedAlert(end.Console))
		}
		if end.By == access.Oriel.Label && end.Reason != stoprules.Closed && end.Session != 0 {
			add(alerts.Ended, end.Session, fmt.Sprintf("/sessions/%d", end.Session), wording.EndAlert(end.Title, end.Console, end.Why()))
		}
	}
	if st.StoreDown {
		add(alerts.StoreFailed, 0, "/", wording.StoreAlert())
	}
	return append(list, recordingAlerts(st)...)
}

// recordingAlerts tell of each recording that stopped without the owner, and of play that is recorded again.
func recordingAlerts(st info.State) (list []alerts.Alert) {
	add := func(kind alerts.Kind, id int64, said wording.Alert) {
		list = append(list, alerts.Alert{Kind: kind, ID: id, Path: "/eyes", Alert: said})
	}
	switch feed := st.Feed; {
	case st.Play == nil:
	case feed.NotRecording != "":
		add(alerts.RecordingStopped, feed.BrokeAt.UnixNano(), wording.RecordingStoppedAlert(st.Play.Title, feed.NotRecording))
	case !feed.ResumedAt.IsZero():
		add(alerts.RecordingResumed, feed.BrokeAt.UnixNano(), wording.RecordingResumedAlert(st.Play.Title, feed.ResumedAt))
	}
	for _, eye := range st.Eyes {
		if eye.WatchLost != "" {
			add(alerts.RecordingStopped, eye.Serial, wording.WatchLostAlert(eye.Name))
		}
	}
	return list
}
