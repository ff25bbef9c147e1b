package main

const (
	parts        = "engine/internal/"
	consentTests = "./engine/internal/consent ./engine"
)

var engineGroups = []group{
	{"engine/overlay.go", engineTests, []mutant{
		{"captions: hidden ones stay off the overlay", "\tif g.Stands(gate.CaptionsHidden) {", "\tif false {"},
	}},
	{parts + "signals/obslink.go", "./engine/internal/signals", []mutant{
		{"On Air: an OBS that announces its quit is off", `Event == "ExitStarted"`, `Event == ""`},
	}},
	{parts + "signals/obs.go", "./engine/internal/signals", []mutant{
		{"On Air: an OBS that is gone unannounced is unread", "o.quitAt.Load() != nil && absent(err)", "absent(err)"},
	}},
	{parts + "consent/consent.go", consentTests, []mutant{
		{"word: it is marked for what is being opened", "case w.Allows != ask.Allows && ", "case false && "},
		{"word: it is at most word_minutes old", "w.Age > life", "w.Age > life+time.Second"},
		{"word: the span is within its minutes", "ask.Minutes > w.Minutes", "ask.Minutes > w.Minutes+1"},
		{"word: the title is in it", `if title == "" {`, `if false {`},
		{"word: the title names something", ` && namesSomething(ask.Title, ask.Consoles)`, ``},
		{"word: a given title is the one opened", `case text.Fold(w.Title) == text.Fold(ask.Title):`, `case true:`},
		{"word: it binds the consoles that it names", "allowed != nil && !slices", "false && !slices"},
		{"word: it binds a given console", `if w.Console != "" {`, "if false {"},
	}},
	{parts + "consent/words.go", consentTests, []mutant{
		{"word: the title is not a piece of another word", "(!spaced(before) || !spaced(r))", "(!spaced(before) || true)"},
		{"word: nor of a Korean one", "if !inHangul || isKoreanEnding(message[i:]) {", "if true {"},
	}},
	{parts + "access/faces.go", "./handlers", []mutant{
		{"feed: its key has no other scope", "&& len(scopes) > 1 {", "&& false {"},
		{"feed: no other key watches", "scope == ScopeFeed && face.Feed:", "scope == ScopeFeed:"},
	}},
	{parts + "access/viewers.go", "./handlers", []mutant{
		{"feed: revoking a key cuts its viewers off", "if one.face == name {", "if false {"},
	}},
	{"engine/admit.go", engineTests, []mutant{
		{"word: only the owner's press needs none", "by.who.May(access.Press)", "by.who.May(access.Press) || true"},
		{"open: the stop switch is read afresh", "\te.readSwitch()\n", ""},
	}},
	{parts + "gate/admit.go", engineTests, []mutant{
		{"word: it is one whole message", "if w.Folded != folded {", "if len(w.Folded) < len(folded) || w.Folded[:len(folded)] != folded {"},
		{"word: it opens once", "return w == grant.word })", "return false })"},
		{"word: it opens one thing at a time", "case w.reserved:", "case false:"},
		{"word: its minutes bound the default span", ", cmp.Or(inWord, limit))", ")"},
		{"word: only it can free the whole controller", "grant.Title = title", "grant.Title, grant.WholeController = title, grant.WholeController || o.WholeController"},
		{"open: within play_max_minutes", "if o.Minutes > limit {", "if o.Minutes > limit+1 {"},
		{"open: a stop overtakes a slow press", "case g.StoppedSince(o.Mark), o.Card", "case o.Card"},
	}},
	{parts + "gate/gate.go", engineTests, []mutant{
		{"open: not with the stop switch on", "case g.switchOn():", "case outside.reading == On:"},
		{"open: not with the stop switch unread", "case outside.reading != Off:", "case false:"},
		{"open: not in Manual", "case g.standing[Manual]:", "case false:"},
		{"open: not while deploying", "case g.deploys > 0:", "case false:"},
		{"open: not while shutting down", "case g.closing:", "case false:"},
		{"captions: hiding outlives a restart", "{Manual, PageSwitch, CaptionsHidden}", "{Manual, PageSwitch}"},
		{"word: a stop voids it", "\tg.words = nil\n", ""},
		{"word: a stop voids cards", "c.State = CardVoid", "_ = c"},
	}},
	{parts + "gate/words.go", engineTests, []mutant{
		{"word: it can be withdrawn", "g.words = slices.Delete(g.words, i, i+1)", ""},
	}},
	{parts + "gate/cards.go", engineTests, []mutant{
		{"word: a card expires", "if g.tooOld(c.raised) {", "if false {"},
		{"card: it is answered once", "c.ID == id && c.State == state", "c.ID == id"},
	}},
	{parts + "gate/rewire.go", engineTests, []mutant{
		{"wiring: a source that guards what is open is kept", "(s.guards() || !harmless(", "(false || !harmless("},
		{"wiring: so is the page's On Air while it is on", "return s.reading == On", "return false"},
		{"wiring: a new stop switch ends nothing", "return reading == Off", "return true"},
		{"wiring: nor does a new On Air", "reading == Off && !armed", "reading == Off"},
		{"wiring: a replaced source arms nothing", "return g.signals[r.which].source == r.Source", "return true"},
	}},
	{parts + "gate/signals.go", engineTests, []mutant{
		{"stop: not On Air unread", "g.signals[OnAir].reading == Off", "g.signals[OnAir].reading != On"},
		{"stop: the page's switch counts beside the outside one", "return g.standing[PageSwitch] || g", "return g.standing[PageSwitch] && g.signals[OutsideSwitch].source == nil || g"},
	}},
	{"engine/transactions.go", engineTests, []mutant{
		{"manual: an agent's writes are refused", "if e.gate.Stands(gate.Manual) &&", "if false &&"},
	}},
	{"engine/saying.go", engineTests, []mutant{
		{"word: only the owner can add one", "case !by.who.May(access.Say):", "case false:"},
		{"word: without minutes it allows the default", "cmp.Or(s.Minutes, values.PlayDefaultMinutes)", "cmp.Or(s.Minutes, settings.MaxMinutes)"},
	}},
	{"engine/words.go", engineTests, []mutant{
		{"word: withdrawing it stops its opening", "if opening {", "if opening && false {"},
		{"stop: spoken words end nothing", "said, mark, room :=", "if w.Text == \"그만\" {\ne.StopPlay(by)\n}\nsaid, mark, room :="},
	}},
	{parts + "coaching/coaching.go", engineTests, []mutant{
		{"coaching: it ends with its session", "bool { return e.inSession })", "bool { return false })"},
		{"coaching: it waits only word_minutes for one", "q.clock()-e.said > life", "q.clock()-e.said > life+time.Second"},
		{"coaching: it is for the conversation that plays", "return reader == player && e", "return e"},
	}},
	{"engine/cards.go", engineTests, []mutant{
		{"card: only the owner answers it", "err := by.mustBeDad(); err != nil", "err := by.mustBeDad(); false"},
		{"card: the owner's tick decides the whole controller", "*cmp.Or(wholeController, &c.WholeController)", "c.WholeController"},
	}},
	{"engine/open.go", engineTests, []mutant{
		{"open: one session at a time", "case playing != nil:\n", "case playing != nil:\nplaying.Fail(session.NoSession())\ncase false:\n"},
		{"open: it spends the word", "e.spend(tx, grant, record.ID(id))", ""},
		{"open: what cannot be logged does not open", "s.Fail(err)\n\t\t<-s.Gone()", ""},
		{"extend: only the owner", "by.mustBeDad(), ", ""},
		{"extend: within play_max_minutes", "e.gate.Settings().PlayMaxMinutes", "480"},
	}},
	{parts + "session/extend.go", engineTests, []mutant{
		{"extend: to the minute", "minutes > room:", "minutes > room+1:"},
		{"extend: once the hands acknowledge it", "case link.status.Expires != x.expires:", "case false:"},
	}},
	{parts + "stoprules/stoprules.go", engineTests, []mutant{
		{"stop: the switch unread for 30 s", "s.SwitchUnread >= UnreadLimit", "s.SwitchUnread >= UnreadLimit+time.Second"},
		{"stop: not the switch unread for 29 s", "s.SwitchUnread >= UnreadLimit", "s.SwitchUnread >= UnreadLimit-time.Second"},
		{"stop: On Air goes off", "case s.WasOnAir && s.OffAir:", "case false:"},
		{"stop: not On Air that was never on", "case s.WasOnAir && s.OffAir:", "case s.OffAir:"},
		{"stop: the expiry", "s.Left <= 0", "s.Left <= -time.Second"},
	}},
	{"engine/signals.go", engineTests, []mutant{
		{"stop: On Air is read every 500 ms", "500 * time.Millisecond", "time.Second"},
		{"stop: the switch is read every 2 s", "= 2 * time.Second", "= 4 * time.Second"},
		{"stop: the outside switch counts", "read.now == gate.On && read.was != gate.On", "false"},
		{"stop: not On Air that was on before the session", " && read.Began >= s.Began", ""},
	}},
	{"engine/listener.go", engineTests, []mutant{
		{"stop: the hands' end voids words", "\t\t\tt.void()\n", ""},
	}},
	{"engine/enforce.go", engineTests, []mutant{
		{"stop: a signal's stop voids words", "if stopped {", "if stopped && false {"},
		{"let go: at silence_seconds", ">= t.gate.Settings().Silence()", ">= t.gate.Settings().Silence()+time.Second"},
		{"let go: only her own calls are speech", "t.agents.Silent(view.Player)", `t.agents.Silent("")`},
		{"let go: when her client leaves", "e.letGoOf(e.play.Current(), stoprules.ByLeaving, conversation, nil)", ""},
		{"let go: not when another's leaves", "stoprules.ByLeaving, conversation, nil)", `stoprules.ByLeaving, "", nil)`},
	}},
	{parts + "presence/presence.go", engineTests, []mutant{
		{"let go: not while a call waits", "if c.waiting > 0 {", "if false {"},
	}},
	{"engine/actor.go", engineTests, []mutant{
		{"let go: when input is refused for the store", "if call.Presses && ", "if false && "},
	}},
	{"engine/stops.go", engineTests, []mutant{
		{"word: the agent's own stop voids nothing", " && !by.who.IsAgent() {", " {"},
		{"stop: Stop now ends play", "s.everything(stoprules.Because(stoprules.StopPressed))", ""},
		{"stop: a shutdown ends play", "s.everything(stoprules.Because(stoprules.EngineStopped))", "s.everything(stoprules.Because(stoprules.Closed))"},
		{"stop: it voids an opening under way", "\t\t\ts.cancelOpenings()\n", ""},
		{"stop: let_go lets go", "open.Release(stoprules.ByLetGo)", ""},
		{"release: a stop waits for the console", "s.did.Unconfirmed = !s.released.Link.AwaitRelease()", ""},
		{"release: a second stop is no more hopeful", "s.did.Unconfirmed = e.play.LastReleaseUnconfirmed(e.life)", ""},
	}},
	{"engine/settings.go", engineTests, []mutant{
		{"guard: only a tightening passes a store that is down", " || !c.Tightens()", ""},
		{"guard: it outlives a restart with the store down", "t.Keep(c.Key, c.Short())", ""},
	}},
	{"engine/faces.go", engineTests, []mutant{
		{"key: a revocation outlives a restart with the store down", "t.Keep(access.RevokedFact, t.proofs.ListRevoked(faces))", ""},
	}},
	{parts + "record/batch.go", engineTests, []mutant{
		{"stop: Manual and the switch outlive a restart with the store down", "r.QueueFacts(b.facts, ", "r.QueueFacts(nil, "},
	}},
	{parts + "store/pending.go", "./engine/internal/store", []mutant{
		{"stop: a fact that the database cannot take is saved beside it", "factsOf(db.queued()), false", "factsOf(nil), false"},
	}},
	{"engine/standing.go", engineTests, []mutant{
		{"stop: the page's switch ends play", "s.everything(stoprules.Because(stoprules.StopSwitch))", "_ = stoprules.StopSwitch"},
		{"stop: it stands when it comes as it is lifted", "overtaken = t.gate.StoppedSince(mark) || t.gate.Presses(which) != presses", "_ = presses"},
		{"manual: an agent's too", "t.gate.Presses(which) != presses", "presses < 0"},
		{"manual: it lets go", "attached.Release(stoprules.ByManual)", ""},
		{"manual: only the owner lifts it, or the switch, or shows the captions", "e.manage(by, ", "e.commit(by, "},
		{"captions: lines said while they were hidden stay hidden", "case which == gate.CaptionsHidden:", "case false:"},
	}},
	{parts + "session/hands.go", engineTests, []mutant{
		{"release: an attempt that never connected confirms no earlier one", "!lastEnded.lastEnd().MayStillHold()", "true"},
		{"release: an unconfirmed end is told", "release := store.Unconfirmed", "release := store.Confirmed"},
	}},
	{parts + "session/link.go", engineTests, []mutant{
		{"stop: it closes the hands' input", "st.hands.Close()\n\t}\n\tif st.closed,", "}\nif st.closed,"},
		{"release: a newer input confirms nothing", "st.status.Confirmed >= epoch", "st.status.Epoch.Engine >= epoch"},
		{"release: it starts an epoch", "\tst.releases++\n", ""},
		{"release: hands that do not answer confirm nothing", "now-st.releasedAt >= ConfirmLimit:", "false:"},
		{"input: no blocked button", "if blocked == 0 {", "if true {"},
		{"guard: it binds at once", "st.mustSend(wire.Request{Guards: &now})", ""},
	}},
	{"engine/input.go", engineTests, []mutant{
		{"input: only for its own session", "case id != record.ID(open) || s.Purpose", "case id != record.ID(open) && false || s.Purpose"},
		{"input: not in Manual", "case t.gate.Stands(gate.Manual):", "case false:"},
		{"input: let go when its receipt is not written", "stalled := time.AfterFunc(logLimit, r.letGoUnlogged)", "stalled := time.AfterFunc(2*logLimit, r.letGoUnlogged)"},
		{"let go: when the caller hangs up", `e.letGoOf(r.session, stoprules.ByHangUp, "", r.sent)`, ""},
	}},
	{parts + "session/turns.go", engineTests, []mutant{
		{"input: not while redialling", "case link.status.Redialing:", "case false:"},
		{"programs: one that waited in the engine passes no release", "case order.releases != link.releases:", "case false:"},
		{"programs: a pause that is yet to come is in force", " || t.owesPause() || t.lingers())", " || t.lingers())"},
		{"pause: none after let_go or Manual", "ts.link.beginEpoch(gone)", "ts.link.beginEpoch(cmp.Or(gone, cause))"},
		{"pause: it follows when she is gone", "gone = cause", ""},
		{"pause: a store failure cancels a late one", "held = ts.last //", "//"},
	}},
	{parts + "session/turn.go", engineTests, []mutant{
		{"programs: reflexes are in force with nothing held", "p.Hold || (p.Keep > 0 || p.Awaits) && len(p.Cues) > 0", "p.Hold"},
	}},
	{parts + "session/turns_events.go", engineTests, []mutant{
		{"programs: a refused turn leaves the last in force", "t == ts.last && t.before != nil", "false"},
	}},
	{parts + "session/order.go", engineTests, []mutant{
		{"programs: a queued input passes no letting go", "if r.Follows {", "if false {"},
		{"programs: a blocked pause refuses the sequence", "t.Pause != nil && t.Pause.Held()&guards.Blocked != 0", "false"},
		{"programs: so does a blocked resume", "t.Resume != nil && game != wire.GameRunning &&", "false &&"},
	}},
	{parts + "settings/change.go", engineTests, []mutant{
		{"guard: only the owner loosens one", "spec.Loosens(was, now) && !r.ByOwner", "false"},
		{"guard: only the owner sets the names", "case spec.DadOnly && !r.ByOwner:", "case false:"},
	}},
	{parts + "settings/settings.go", engineTests, []mutant{
		{"guard: no limit is the loosest", "(now == 0 || now > was)", "now > was"},
		{"guard: PS and Create are blocked by default", `Default: "ps, create"`, `Default: "none"`},
	}},
	{"engine/deploy.go", engineTests, []mutant{
		{"deploy: an override takes the owner", "cmp.Or(by.mustBeDad(), err)", "cmp.Or(nil, err)"},
		{"deploy: not during play", "if unsafe != nil && override == \"\" {", "if false {"},
	}},
}
