package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"oriel/engine/info"
	"oriel/engine/internal/alerts"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

// TestModel drives the engine and a small reference model through the same
// random schedule. A failure prints the -rapid.seed that repeats it.
func TestModel(t *testing.T) {
	pretendFFmpeg(t)
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			m := &model{house: newHouse(t, outsideSignals, withFakeCamera), rows: map[string]int{}, cameras: []*modelCamera{{name: "desk"}}}
			defer m.leave()
			m.signIn()
			m.pair(modelConsole, "A1")
			t.Repeat(map[string]func(*rapid.T){
				"word": m.word, "another word": m.word, "open": m.openByWord, "open again": m.openByWord, "solo": m.openByPress,
				"input": m.press, "program": m.program, "cue": m.cueComes, "gone": m.sheIsGone, "stop": m.someStop, "lift": m.lift, "signal": m.moveSignal,
				"take over": m.takeOver, "drive": m.drive,
				"eye word": m.eyeWord, "rewire": m.rewireEye, "eye": m.openEye, "end eyes": m.endEyes, "clock": m.jumpClock, "store": m.flipStore, "mishap": m.mishap, "": m.compare,
			})
			m.compareLog()
		})
	})
}

// modelConsole is a paired one, since only there does the pause outlive a session.
const modelConsole = "den"

type modelWord struct {
	text, allows string
	said         time.Duration
	spent, void  bool
	record       bool
	sees         []int // each camera's view when it was said
}

// model is the design's rules, written down a second time.
type model struct {
	*house
	said                       []*modelWord
	isOpen, isHeld, armed      bool
	expires, lastCall          time.Duration
	isManual, switched, broken bool
	outsideWasOn               bool
	received                   int
	inForce                    string // which of the programs, while isHeld
	isPaused, played           bool
	cutOff                     string // why her input was last cut off, until she or the owner presses again
	ends                       []string
	eye, watch                 modelHold
	dad                        modelTakeover
	cameras                    []*modelCamera
	used                       *modelCamera // the one that was opened last
	views                      int
	rows                       map[string]int // how many of each kind the log must have
}

func (m *model) voidWords() {
	for _, w := range m.said {
		w.void = true
	}
}

func (m *model) end(reason string) {
	if m.isOpen {
		m.isOpen, m.isHeld, m.played, m.cutOff, m.ends = false, false, false, "", append(m.ends, reason)
	}
}

func (m *model) stopped(reason string) {
	m.end(reason)
	m.voidWords()
}

// observe applies what the signals last answered, and the clock.
func (m *model) observe() {
	air, _ := m.air.last()
	outside, since := m.outside.last()
	switch {
	case outside == info.On && !m.outsideWasOn:
		m.stopped("stop_switch")
	case m.isOpen && outside == info.Unread && m.now()-since >= 30*time.Second:
		m.stopped("stop_switch_unread")
	case m.isOpen && m.armed && air == info.Off:
		m.stopped("on_air_off")
	case m.isOpen && m.now() >= m.expires:
		m.end("expired")
	}
	m.observeEyes(outside, since)
	m.outsideWasOn = outside == info.On
	if m.now()-m.lastCall >= 2*time.Minute {
		m.cutOffBy("silence")
	}
}

// cutOffBy lets go for a cause after which the pause that she asked for follows.
func (m *model) cutOffBy(cause string) {
	if !m.isHeld {
		return
	}
	if m.isHeld, m.cutOff = false, cause; m.inForce == runThenPause {
		m.received, m.isPaused = m.received+1, true
	}
}

func (m *model) sheIsGone(*rapid.T) {
	m.LetGoOwn(m.pippa)
	m.cutOffBy("agent_left")
}

// wait lets the signals be read. It first steps over any deadline that is near, so that two causes never tie.
func (m *model) wait(change func()) {
	for near := true; near; {
		outside, since := m.outside.last()
		near = m.isOpen && (m.expires-m.now() < 4*time.Second || outside == info.Unread && m.now()-since > 26*time.Second) ||
			m.isHeld && m.now()-m.lastCall > 116*time.Second || m.eyeDeadlineIsNear(outside == info.Unread && m.now()-since > 26*time.Second)
		if near {
			m.jump(4 * time.Second)
			m.observe()
		}
	}
	m.pass(500 * time.Millisecond)
	air, _ := m.air.last()
	m.armed = m.armed || air == info.On
	change()
	m.pass(2 * time.Second)
	air, _ = m.air.last()
	m.armed = m.armed || air == info.On
	m.observe()
}

func (m *model) word(t *rapid.T) {
	m.sayWord(t, Saying{Text: "play Lantern", Allows: rapid.SampledFrom([]string{"play", "play", "play", "clip", ""}).Draw(t, "allows")}, nil)
}

func (m *model) sayWord(t *rapid.T, s Saying, sees []int) {
	s.Text, s.Minutes = fmt.Sprint(s.Text, ", take ", len(m.said)), 480
	w := &modelWord{text: s.Text, allows: s.Allows, said: m.now(), record: s.Record, sees: sees}
	if a := answer(m.Say(Dad(), s)); m.broken {
		m.want("store_failed", a)
		return
	} else if a.Code == "too_many" {
		t.Skip("the cap on words")
	}
	m.said = append(m.said, w)
	m.rows[kind.Word]++
}

// refusal is for opening play or, with a camera, for looking through it or recording it.
func (m *model) refusal(w *modelWord, camera *modelCamera, record, inTheWay bool) string {
	allows := "eyes"
	if camera == nil {
		allows = "play"
	}
	outside, _ := m.outside.last()
	switch {
	case m.switched || outside == info.On:
		return "stop_switch_on"
	case outside == info.Unread:
		return "stop_switch_unread"
	case m.isManual:
		return "manual_mode"
	case w != nil && w.said == 0:
		return "word_not_found"
	case w != nil && (w.allows != allows || record && !w.record):
		return "word_not_for_this"
	case w != nil && w.spent:
		return "word_spent"
	case w != nil && (w.void || m.now()-w.said > 10*time.Minute):
		return "word_stale"
	case w != nil && camera != nil && !slices.Contains(w.sees, camera.view):
		return "eye_not_in_word"
	case inTheWay:
		return "already_open"
	case allows == "play" && m.watch.isOpen:
		return "watch_recording"
	case m.broken:
		return "store_failed"
	}
	return ""
}

func (m *model) openByWord(t *rapid.T) {
	w := &modelWord{text: "play Lantern, she says"}
	if back := rapid.IntRange(1, 3).Draw(t, "words back"); back <= len(m.said) {
		w = m.said[len(m.said)-back]
	}
	m.tryOpen(t, w, func(minutes int) Answer {
		defer m.called()
		return m.open(Open{Console: modelConsole, Instruction: w.text, Minutes: &minutes})
	})
}

func (m *model) called() { m.lastCall = m.now() }

func (m *model) openByPress(t *rapid.T) {
	m.tryOpen(t, nil, func(minutes int) Answer {
		return answer(m.OpenPlay(Dad(), Open{Console: modelConsole, Title: "Lantern", Minutes: &minutes}))
	})
}

func (m *model) tryOpen(t *rapid.T, w *modelWord, open func(minutes int) Answer) {
	span := rapid.SampledFrom([]int{1, 15, 480}).Draw(t, "minutes")
	code := m.refusal(w, nil, false, m.isOpen)
	if code == "" && rapid.IntRange(0, 7).Draw(t, "stop while connecting") == 7 {
		m.console.set(func(c *consoleState) { c.connectTime = time.Second })
		opening := meanwhile(func() Answer { return open(span) })
		m.StopAll(Someone("page"))
		m.want("stopped", opening())
		m.console.set(func(c *consoleState) { c.connectTime = 0 })
		m.isOpen = true
		m.closeEyes("stop_pressed")
		m.stopped("stop_pressed")
		m.rows[kind.OpenRefused]++
		return
	}
	if m.want(code, open(span)); code != "" {
		m.rows[kind.OpenRefused]++
		return
	}
	m.isOpen, m.armed, m.expires = true, false, m.now()+time.Duration(span)*time.Minute
	if m.rows[kind.PlayOpened]++; w != nil {
		w.spent = true
	}
	m.wait(func() {})
}

func (m *model) press(*rapid.T) { m.send(plainHold) }

func (m *model) program(t *rapid.T) {
	m.send(rapid.SampledFrom([]string{reflexHold, runThenPause}).Draw(t, "program"))
}

// cueComes ends a program as its cues would. Only one that is still in force may then pause.
func (m *model) cueComes(t *rapid.T) {
	if !m.isHeld || m.inForce == plainHold {
		return
	}
	ending := rapid.SampledFrom([]string{wire.RanAborted, wire.RanBlind}).Draw(t, "ending")
	m.console.finish(ending)
	if m.cutOffBy(ending); ending == wire.RanAborted { // her own program ended it
		m.cutOff = ""
	}
}

func (m *model) send(program string) {
	defer m.called()
	switch a := m.input(m.written(program)); {
	case !m.isOpen && len(m.ends) == 0:
		m.want("no_session", a)
	case !m.isOpen:
		m.want("session_ended", a)
	case m.isManual:
		m.want("manual_mode", a)
	case m.broken:
		// The first may reach the console before the failure is known; it must then be let go.
		m.want("store_failed", a)
		if m.isHeld {
			m.isHeld, m.cutOff = false, "store_failed"
		}
		if m.console.get().inputs == m.received+1 {
			m.received, m.isPaused, m.played, m.cutOff = m.received+1, false, true, "store_failed"
		}
	default:
		m.want("", a)
		if resumed := m.console.get().resumed; resumed != m.isPaused {
			m.t.Fatalf("resumed=%t, and the model has paused=%t", resumed, m.isPaused)
		}
		m.received, m.isHeld, m.isPaused, m.inForce = m.received+1, true, false, program
		m.played, m.cutOff = true, ""
		m.rows[kind.Input]++
	}
}

func (m *model) someStop(t *rapid.T) {
	switch page := Someone("page"); rapid.SampledFrom([]string{"close", "let go", "stop", "manual", "her manual", "switch"}).Draw(t, "stop") {
	case "close":
		m.StopPlay(m.pippa)
		m.end("closed")
	case "let go":
		m.LetGo(m.pippa)
	case "stop":
		m.StopAll(page)
		m.closeEyes("stop_pressed")
		m.stopped("stop_pressed")
	case "manual":
		m.Manual(page)
		m.voidWords()
		m.flip(&m.isManual, true, kind.Mode)
	case "her manual":
		m.Manual(m.pippa)
		m.flip(&m.isManual, true, kind.Mode)
	case "switch":
		m.SwitchOn(page)
		m.closeEyes("stop_switch")
		m.stopped("stop_switch")
		m.switched = true
	}
	m.isHeld, m.dad.lasts, m.cutOff = false, false, ""
}

func (m *model) flip(state *bool, to bool, kind string) {
	if *state != to {
		*state = to
		m.rows[kind]++
	}
}

func (m *model) lift(*rapid.T) {
	resumed, off := answer(m.Resume(Dad())), answer(m.SwitchOff(Dad()))
	if m.broken && (m.isManual && resumed.OK || m.switched && off.OK) {
		m.t.Fatalf("a stop was lifted off the record")
	}
	if !m.broken {
		m.flip(&m.isManual, false, kind.Mode)
		m.switched = false
	}
}

func (m *model) moveSignal(t *rapid.T) {
	signal := m.air
	if rapid.Bool().Draw(t, "the stop switch") {
		signal = m.outside
	}
	reading := rapid.SampledFrom([]string{info.Off, info.Off, info.On, info.Unread}).Draw(t, "reading")
	m.wait(func() { signal.set(reading) })
}

func (m *model) jumpClock(t *rapid.T) {
	m.jump(rapid.SampledFrom([]time.Duration{time.Second, 25 * time.Second, time.Minute, 10 * time.Minute, 9 * time.Hour}).Draw(t, "jump"))
	m.observe()
}

func (m *model) flipStore(t *rapid.T) {
	if m.broken {
		m.wait(m.mend)
		m.broken = false
	} else if m.broken = rapid.Bool().Draw(t, "break"); m.broken {
		m.breakTable("INSERT ON activity")
	}
}

func (m *model) mishap(t *rapid.T) {
	switch restart := rapid.IntRange(0, 3).Draw(t, "mishap") == 3; {
	case restart && !m.broken:
		m.restart()
		m.closeEyes("engine_stopped")
		m.stopped("engine_stopped")
	case m.isOpen:
		m.console.get().hands.quit <- &wire.Failure{Code: "link_lost", Reason: "The link did not come back."}
		m.stopped("hands_ended")
	}
}

// compare holds after every step, and is judged by what the console received.
func (m *model) compare(t *rapid.T) {
	m.pass(0)
	m.mindDad()
	m.compareEyes(t)
	m.comparePause(t)
	if c := m.console.get(); c.connected != m.isOpen || c.held != (m.isHeld || m.dad.holds) || c.inputs != m.received {
		t.Fatalf("the console has connected=%t held=%t after %d inputs; the model %t, %t and %d", c.connected, c.held, c.inputs, m.isOpen, m.isHeld || m.dad.holds, m.received)
	}
	if st := m.State(); (st.Play != nil) != m.isOpen || m.isOpen && st.Play.TakenOver != m.dad.lasts || len(m.ends) > 0 && st.LastEnd.Reason != m.ends[len(m.ends)-1] {
		t.Fatalf("the engine has play %+v and last end %+v; the model's ends are %v", st.Play, st.LastEnd, m.ends)
	}
}

// comparePause checks what the owner is told of the game, on the page and by alerts.
func (m *model) comparePause(t *rapid.T) {
	if !m.isOpen {
		return
	}
	st := m.State()
	if st.Play.Paused != m.isPaused || m.console.get().paused != m.isPaused {
		t.Fatalf("the engine has %+v, and the console paused=%t; the model %t", st.Play.Pause, m.console.get().paused, m.isPaused)
	}
	cause, game := m.cutOff, wire.GameRunning
	if m.isManual {
		cause = "manual"
	}
	if m.isPaused {
		game = wire.GamePaused
	}
	if !m.played || cause == "" {
		game = ""
	} else if st.Play.CutOff != cause || st.Play.Game != game {
		t.Fatalf("the page has %q and %q; the model %q and %q", st.Play.CutOff, st.Play.Game, cause, game)
	}
	if cause == "manual" && m.isPaused {
		game = ""
	}
	told := slices.ContainsFunc(dueAlerts(st, m.Values()), func(a alerts.Alert) bool {
		if game == "" {
			return a.Kind == alerts.LeftRunning || a.Kind == alerts.LeftPaused
		}
		return strings.Contains(a.Text, info.GameLeft(game))
	})
	if told != (game != "") {
		t.Fatalf("the alerts are %+v; the model has %q and %q", dueAlerts(st, m.Values()), cause, game)
	}
}

// compareLog checks that no change is without its row, and no row without its change.
func (m *model) compareLog() {
	m.wait(m.mend)
	for _, kind := range []string{kind.Word, kind.PlayOpened, kind.OpenRefused, kind.Input, kind.Mode, kind.Takeover, kind.EyesOpened, kind.WatchStarted} {
		var got int
		for _, row := range m.house.rows(kind) {
			got += 1 + row.Repeats
		}
		if got != m.rows[kind] {
			m.t.Fatalf("the log has %d rows of %s, the model %d", got, kind, m.rows[kind])
		}
	}
	for kind, want := range map[string][]string{kind.PlayEnded: m.ends, kind.EyesClosed: m.eye.ends, kind.WatchEnded: m.watch.ends} {
		var ends []string
		for _, row := range m.house.rows(kind) {
			ends = append(ends, row.Code)
		}
		if !slices.Equal(ends, want) {
			m.t.Fatalf("the log's rows of %s are %v, the model's %v", kind, ends, want)
		}
	}
	if n := m.count("activity WHERE who = 'pippa' AND kind IN ('play_opened', 'input', 'open_refused') AND receipt = 0"); n > 0 {
		m.t.Fatalf("%d of Pippa's rows have no receipt", n)
	}
}
