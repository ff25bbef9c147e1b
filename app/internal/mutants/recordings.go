package main

const recordingTests = "-run TestRecording ./engine"

var recordingGroups = []group{
	{"engine/recordings.go", recordingTests, []mutant{
		{"recording: Stop recording ends that of play", "\t\ts.feed.StopRecording(session)\n", ""},
		{"recording: an agent's stop leaves that of play", "case s.by.who.IsAgent():", "case false:"},
		{"recording: the owner hears when an agent ends his watch", "if t.by.who.IsAgent() && ended", "if false && ended"},
	}},
	{parts + "settings/settings.go", recordingTests, []mutant{
		{"recording: only the owner sets record_play", `Choices: []string{"off", "on"}, DadOnly: true,`, `Choices: []string{"off", "on"},`},
	}},
	{parts + "sessionlog/recorder.go", recordingTests, []mutant{
		{"recording: a stop is known for the whole session", " && !hub.Recording(view.ID).Stopped", ""},
	}},
}
