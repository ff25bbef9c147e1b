package main

const (
	judgeTests  = "./hands/internal/pause"
	beliefTests = "./engine -run Belief"
	noticeTests = "./engine -run WhatBecameOfTheGame"
)

// pauseGroups are the rules by which the hands judge a pause, and the engine tells of it and keeps it.
var pauseGroups = []group{
	{"hands/internal/pause/job.go", judgeTests, []mutant{
		{"judge: doubt is no reason to press again", "state == j.goal, state == Unsure, ", "state == j.goal, "},
		{"judge: a press is awaited before the next", "return j.press != nil || unchecked", "return unchecked"},
		{"judge: a paused game gets no pause", "return j.Believed.State != goal", "return goal == Paused || j.Believed.State != goal"},
	}},
	{"hands/internal/pause/verdict.go", judgeTests, []mutant{
		{"judge: a false cue alone is no ignored press", "case p.ranOn:",
			"case j.cueFalse() && e.age >= patience/2:\nreturn verdict{Running, \"\"}\ncase p.ranOn:"},
		{"judge: no second press without evidence", "case j.playsOn(p, e, t):", "case true:"},
		{"judge: no second resume once the menu has lifted", "case lifted && (!marked || j.overdue(e)), ", "case lifted && !marked, "},
	}},
	{"hands/internal/pause/watch.go", judgeTests, []mutant{
		{"judge: a true cue alone is no pause", "case !j.cueTrue():", "case j.cueTrue():\nreturn verdict{Paused, \"\"}\ncase true:"},
		{"judge: a damaged frame is no evidence", "if frame.Damaged {", "if false {"},
		{"judge: the belief is held against the screen", "return j.checkPaused(t)", ""},
		{"judge: a true cue alone is no reason not to press", "case j.cueLied && j.live == nil", "case false && j.live == nil"},
	}},
	{"hands/internal/pause/job.go", "./hands/internal/turn -run LateButton", []mutant{
		{"judge: a slow macro's last button counts", " || inVain {", " || inVain && false {"},
	}},
	{"hands/internal/turn/reports.go", "./hands/internal/turn -run AnUntilEnds", []mutant{
		{"until: blindness ends it with her pause", "t.Part(wire.RanBlind, wire.RanBlind)", ""},
		{"until: it does not outlast a stop", " || t.Pause != nil && t.concluded", ""},
	}},
	{"hands/internal/turn/judging.go", "./hands/internal/turn -run VideoThatStalls", []mutant{
		{"judge: stalled video is no ignored press", "s.Frame.Arrived.Before(j.showsFrom)", "false"},
	}},
	{"engine/internal/child/hands.go", "./engine/internal/child -run Overtake", []mutant{
		{"flood: heartbeats and releases overtake it", "queue := h.urgent", "queue := h.queue"},
	}},
	{"engine/belief.go", beliefTests, []mutant{
		{"belief: the next session is handed it", `else if stored.State != "" {`, "else if false {"},
		{"belief: a check of the connection leaves it", " || s.Title == info.CheckTitle", " || s.Title == info.CheckTitle && false"},
	}},
	{"engine/open.go", beliefTests, []mutant{
		{"belief: another title drops it", "tx.DropOtherBelief(beliefHost(s), s.Title)", ""},
	}},
	{"engine/internal/session/order.go", beliefTests, []mutant{
		{"belief: a single press resumes nothing", `!o.StayPaused && o.Purpose == ""`, "!o.StayPaused"},
	}},
	{"engine/state.go", noticeTests, []mutant{
		{"notice: unsure is not paused", "v.Pause.State == wire.GamePaused", `v.Pause.State != "" && v.Pause.State != wire.GameRunning`},
		{"notice: it waits for her pause to be judged", " || v.PausePending", ""},
		{"notice: Manual says that the game runs on", "p.CutOff = stoprules.ByManual", "_ = stoprules.ByManual"},
	}},
	{"engine/alerts.go", noticeTests, []mutant{
		{"notice: a stop that leaves the game running calls the owner", " || playingAgain:", " || true:"},
		{"notice: one that finds it paused does not", " || end.Game == wire.GamePaused", ""},
	}},
}
