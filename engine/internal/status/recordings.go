package status

import (
	"oriel/engine/info"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/wording"
)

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
