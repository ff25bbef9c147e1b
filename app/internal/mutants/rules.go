package main

import "slices"

// A mutant breaks one rule, by replacing text that occurs once in its file.
type mutant struct{ rule, kept, broken string }

// A group is the mutants of one file, and the arguments of the go test that should notice them.
type group struct {
	file, tests string
	mutants     []mutant
}

const (
	engineTests = "./engine"
	gripTests   = "./hands/internal/grip"
	doorTests   = "./handlers/door"
)

var groups = slices.Concat(engineGroups, eyeGroups, takeoverGroups, accessGroups, recordingGroups, streamGroups, undoGroups, pauseGroups, outerGroups)

// outerGroups are the rules of the hands, the door and the relay.
var outerGroups = []group{
	{"hands/internal/sight/follow.go", "./hands/internal/sight", []mutant{
		{"cues: no program acts on a frame that is over 200 ms old", "time.Since(now.Time) <= cue.FreshFor", "time.Since(now.Time) <= cue.FreshFor+time.Millisecond"},
		{"cues: a panic in one is blindness", "panics.Survived(func() { more = blind() })", "_ = blind"},
	}},
	{"hands/internal/turn/runner.go", "./hands/internal/turn -run ThePastShows", []mutant{
		{"history: the owner's presses are never shown", "\t\tstate = pad.State{}\n", ""},
	}},
	{"hands/internal/sight/source.go", "./hands/internal/sight", []mutant{
		{"cues: a panic in taking a frame is blindness", "case s.failed:", "case false:"},
		{"cues: a frame in the decoder ends a still screen", "case decoding:", "case false:"},
		{"cues: a damaged frame fires nothing", "frame.Image == nil, frame.Damaged, ", "frame.Image == nil, "},
		{"cues: blind after 1 s without a frame to trust", "now.blind = age >= cue.BlindAfter", "now.blind = false"},
		{"cues: video cut off in motion is no still screen", "case m.moving.at(at):", "case false:"},
		{"cues: a link that is down is not trusted", `case trouble != "" && trouble != wire.SightStalled:`, "case false:"},
	}},
	{"hands/internal/grip/limits.go", gripTests, []mutant{
		{"hands: let go after 1 s without a heartbeat", "leaseSpan   = time.Second ", "leaseSpan   = time.Second + time.Millisecond "},
		{"hands: leave after 10 s without one", "abandonSpan = 10 * time.Second", "abandonSpan = 10*time.Second + time.Millisecond"},
		{"hands: a stale heartbeat proves nothing", "min(sent, g.now))", "g.now)"},
		{"hands: leave at the expiry", "g.status.Expires = max(at, 1)", "g.status.Expires = at + time.Millisecond"},
		{"hands: let go at hold_max_seconds", "g.letGoItself(wire.RanHoldLimit)", "g.holds = pad.Holds{}"},
	}},
	{"hands/internal/grip/input.go", gripTests, []mutant{
		{"hands: drop input from an older epoch", " && epoch == g.status.Epoch", ""},
		{"hands: drop input while the lease is out", " && !g.lapsed", ""},
		{"hands: the owner outranks the agent", " || g.driving != nil", ""},
		{"hands: drop input that is 1 s old", " || max(g.now, g.readUntil)-sent >= leaseSpan", ""},
		{"hands: a turn waits for a pause that is under way", " || g.program != nil && g.program.Busy()", ""},
	}},
	{"hands/internal/grip/grip.go", gripTests, []mutant{
		{"hands: a release sends neutral", "g.console.Send(pad.State{})", ""},
		{"hands: a release ends the sequence", "\tg.end(ending)\n", ""},
		{"hands: a release drops what waits", "\tg.dropWaiting(wire.RanDropped)\n", ""},
		{"hands: let go before leaving", "g.letGoItself(wire.RanReleased)", ""},
		{"hands: let go when the link drops", "g.part(wire.RanLinkLost, wire.RanLinkLost)", ""},
		{"hands: a stop leaves no program in force", `if release.Gone == "" {`, "if false {"},
		{"hands: a late pause waits for a stop behind it in the pipe", "\t\t\tg.suspect(sent)\n", ""},
		{"hands: a panic lets go", "g.letGoItself(wire.RanBlind)", ""},
		{"hands: a release ends the owner's driving", "g.driving, g.status.Driven = nil, false", "if g.now >= g.driveDeadline() {\ng.driving = nil\n}"},
		{"hands: a button that a guard lifts is reported", "g.sent(heldBack)", "g.sent(heldBack & 0)"},
		{"hands: a new guard lifts what is held", "g.set(g.guards.Mask(g.status.Pad))", "false"},
	}},
	{"hands/internal/grip/program.go", gripTests, []mutant{
		{"hands: blocked buttons stay up", "g.set(g.guards.Mask(state))", "g.set(state)"},
		{"hands: a button that a guard keeps up is reported", "g.sent(state.Held() & g.guards.Blocked)", "g.sent(0)"},
		{"hands: neutral goes out when she is gone", "\t\tg.sendNeutral()\n", ""},
		{"hands: a reading that waited through a freeze fires nothing", " && g.readUntil == 0", ""},
		{"hands: the hold limit counts every source of the agent's", "g.holds.Note(g.status.Pad, g.now)", ""},
	}},
	{"hands/internal/turn/turn.go", "./hands/internal/turn", []mutant{
		{"pause: a late one waits until the console has the neutral", " || !confirmed", ""},
		{"pause: the neutral lasts long enough to be seen", "case left > 0:", "case false:"},
		{"pause: only the one that she asked for", "if t.Pause == nil || t.paused() {", "if t.Pause = cmp.Or(t.Pause, t.Resume); t.paused() {"},
		{"pause: it comes before the expiry", "t.Part(wire.RanExpiring, wire.RanExpiring)", ""},
		{"pause: blind lets go first", "case t.ending == wire.RanBlind:", "case false:"},
	}},
	{"hands/internal/turn/pressing.go", "./hands/internal/turn", []mutant{
		{"pause: nothing is resumed just before the expiry", "t.stop(wire.RanExpiring)", ""},
	}},
	{"hands/internal/grip/drive.go", gripTests, []mutant{
		{"hands: let go 500 ms after the owner's last state", "driveSpan = 500 * time.Millisecond", "driveSpan = 501 * time.Millisecond"},
		{"hands: the epoch binds the owner", "!g.accepts(drive.Epoch) || ", ""},
		{"hands: a stale state of the owner's is dropped", "min(sent, g.now) + driveSpan", "g.now + driveSpan"},
	}},
	{"hands/pad/senses.go", "./hands/pad -run TestPrograms", []mutant{
		{"programs: steering does not follow an old reading", "s.lapseAt == Never || ", ""},
	}},
	{"hands/pad/player.go", "./hands/pad", []mutant{
		{"programs: blind means let go", "if readings.Blind {", "if false {"},
		{"programs: so does a second without readings", "p.blindAt = min(p.blindAt, now+cue.BlindAfter)", "p.blindAt = Never"},
		{"programs: abort_if lets go", "p.end(Aborted)", ""},
		{"programs: a time limit lets go", "case p.steps.timedOut:", "case false:"},
	}},
	{"hands/pad/until.go", "./hands/pad", []mutant{
		{"programs: a step presses nothing before its until is read", "return t.asks && (", "return false && ("},
		{"programs: a stick does not stay pushed through skipped rounds", "t.from = t.inherited(depth)\n", "\n"},
	}},
	{"hands/pad/program.go", "./hands/pad", []mutant{
		{"programs: a reflex's buttons can be blocked", "held |= heldBy(reflex.Moves)", "_ = reflex"},
		{"programs: so can a macro's", " | heldBy(move.Repeat)", ""},
		{"programs: 120 s after expansion", "time.Duration(m.Times) * lengthOf(m.Repeat)", "lengthOf(m.Repeat)"},
	}},
	{"hands/hands.go", "./hands", []mutant{
		{"hands: let go on a broken stdout", "signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)", ""},
		{"hands: let go on SIGTERM", "signals, syscall.SIGTERM, ", "signals, "},
	}},
	{"hands/remoteplay/controller.go", "./hands/remoteplay", []mutant{
		{"hands: neutral comes before the disconnect", "c.writer.Set(pad.State{}, now)", ""},
		{"hands: neutral is repeated", "c.writer.Insist(now)", ""},
		{"hands: only an acknowledgement confirms", "c.link.Acknowledged(d.probe)", "true"},
		{"hands: neutral goes first when the link returns", "\tc.writer.Restate()\n\tif acknowledged", "\tif acknowledged"},
	}},
	{"hands/internal/link/remote.go", "./hands", []mutant{
		{"hands: let go in an outage", "\t\t\tl.Grip.Detach()\n", ""},
	}},
	{"hands/internal/grip/release.go", gripTests, []mutant{
		{"hands: a release waits for the console", "if !g.attached {", "if true {"},
		{"hands: an unanswered release is unconfirmed", "g.status.Release = wire.ReleaseUnconfirmed", ""},
	}},
	{"handlers/door/guard.go", doorTests, []mutant{
		{"door: a loopback peer", "err != nil || !peer.Addr().IsLoopback()", "err != nil && !peer.IsValid()"},
		{"door: a loopback Host", "!address.IsLoopback() &&", "address.IsMulticast() &&"},
		{"door: no browser", `"Origin", `, ""},
		{"door: no proxy", `strings.HasPrefix(header, "X-Forwarded")`, "false"},
	}},
	{"handlers/door/door.go", doorTests, []mutant{
		{"door: a word counts only when published", "if q.Publish && action", "if action"},
		{"door: a stop needs no actor", "if refused == nil && action.Effect != Stop {", "if refused == nil {"},
		{"door: input dies with its presence", `q.named && !d.present.has(q.by)`, "false"},
	}},
	{"app/mcp/order.go", "-run MCPRuns ./app/e2e", []mutant{
		{"mcp: a stop drops the calls that wait", "o.drop(droppedByStop, ends)", ""},
	}},
	{"handlers/door/presence.go", doorTests, []mutant{
		{"door: a closed presence lets go", "d.present.add(by, -1)\n\td.engine.Leave(by)", "d.present.add(by, -1)"},
	}},
	{"engine/internal/access/identity.go", doorTests, []mutant{
		{"door: no actor passes for Dad", "text.PassesFor(name, OwnerName)", "name == OwnerName"},
	}},
	{"relay/run.go", "./relay", []mutant{
		{"relay: only the two verbs", "verb != verbSession && verb != verbDiscover", `verb == ""`},
	}},
}
