package main

const recordingTests = "-run TestRecording ./engine"

var recordingGroups = []group{
	{"engine/record_play.go", recordingTests, []mutant{
		{"recording: Stop recording ends that of play", "\t\ts.feed.StopRecording(session)\n", ""},
		{"recording: an agent's stop leaves that of play", "case s.by.who.IsAgent():", "case false:"},
		{"recording: a stop is known for the whole session", " && !p.feed.Recording(view.ID).Stopped", ""},
	}},
	{"engine/watch.go", recordingTests, []mutant{
		{"recording: the owner hears when an agent ends his watch", "if t.by.who.IsAgent() && ended", "if false && ended"},
	}},
	{parts + "recordings/drafts.go", "./engine/internal/recordings", []mutant{
		{"recording: an agent has at most 100 drafts", "hers >= maxAgentDrafts", "hers > maxAgentDrafts"},
		{"recording: an agent's drafts take at most 2 GB", "size > maxAgentDraftBytes", "size > maxAgentDraftBytes+1"},
	}},
	{"engine/replay.go", "-run TestRecordPlay/it_leaves_room ./app/e2e", []mutant{
		{"recording: an agent's replay leaves it its room", "if err == nil && by.who.IsAgent() {", "if false {"},
	}},
	{parts + "feed/recorder.go", recordingTests, []mutant{
		{"recording: a stop lasts", "session: session, Stopped: true}", "session: session}"},
	}},
	{parts + "settings/settings.go", recordingTests, []mutant{
		{"recording: only the owner sets record_play", `Choices: []string{"off", "on"}, DadOnly: true,`, `Choices: []string{"off", "on"},`},
	}},
}
