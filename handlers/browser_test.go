package handlers

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"oriel/engine"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
)

// TestInChromium starts the browser once, and gives each case a house and cookies of its own.
func TestInChromium(t *testing.T) {
	t.Parallel()
	chromium := newChromium(t)
	room := make(chan struct{}, 3) // more at once would starve a small machine
	for name, run := range map[string]func(*testing.T, context.Context){
		"first run and sign-in":         firstRunAndSignIn,
		"approve, watch and coach":      approveWatchAndCoach,
		"wiring and the phone":          wiringInABrowser,
		"solo by keyboard":              soloByKeyboard,
		"live lists and undo":           liveListsAndUndo,
		"nothing is replaced unseen":    nothingIsReplacedUnseen,
		"drafts keep their version":     draftsKeepTheirVersion,
		"drafts outlive a sign-out":     draftsOutliveASignOut,
		"a stale setting is not saved":  aStaleSettingIsNotSaved,
		"an input method's keys":        anInputMethodPressesNothing,
		"reconnect":                     reconnect,
		"pairing and a passcode":        pairingAndPasscode,
		"eyes and clips":                eyesAndClips,
		"several cameras":               severalCameras,
		"stop with eight tabs":          stopWithEightTabs,
		"stop with no connection":       stopWithNoConnectionFree,
		"stop with a dead stream":       stopWithADeadStream,
		"stop with a locked database":   stopWithALockedDatabase,
		"stop without script":           stopWithoutScript,
		"stop signed out":               stopSignedOut,
		"every button is pressed once":  everyButtonIsPressedOnce,
		"double Approve, Undo and Pair": doubleApproveUndoAndPair,
		"double presses":                doublePresses,
		"what slides is not pressed":    whatSlidesUnderThePointerIsNotPressed,
		"a reload sends nothing":        aReloadSendsNothingAgain,
		"old warnings leave":            oldWarningsLeave,
		"words stay in view":            wordsStayInView,
		"a failed approve":              aFailedApproveIsTold,
		"cues and the playbook":         cuesAndThePlaybook,
		"the pause":                     thePauseReadsAlikeEverywhere,
		"the overlay":                   theOverlay,
		"the overlay recovers":          theOverlayRecovers,
		"on a phone":                    onAPhone,
		"take over by keyboard":         takeOverByKeyboardAndShow,
		"take over by gamepad":          takeOverByGamepad,
		"take over by touch":            takeOverByTouch,
		"take over with no socket":      takeOverWithNoSocket,
		"every screen meets AA":         everyScreenMeetsAA,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			room <- struct{}{}
			t.Cleanup(func() { <-room })
			run(t, chromium)
		})
	}
}

func firstRunAndSignIn(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).visit(h.page.SetupPath())
	b.fill("[name=pin]", pin)
	b.fill("[name=again]", pin+kb.Enter)
	b.live().see("#first-steps", "oriel demo")

	other := b.beside().visit("/sessions").live()
	other.allow("401") // its list may be on its way at the sign-out
	b.click(`.menu a[href="/access"]`)
	b.click("#signout")
	b.see("h1", "Sign in")
	other.see("h1", "Sign in")

	b.allow("401")
	b.visit("/access").fill("[name=pin]", "wrong one"+kb.Enter)
	b.see(".alert", "That is not the PIN")
	b.fill("[name=pin]", pin+kb.Enter)
	b.live().fill("[name=current]", pin)
	b.fill("[name=pin]", "another one")
	b.fill("[name=again]", "another one"+kb.Enter)
	b.see("#notice", "Changed the PIN") // the end of its own stream must not cut the answer off
	b.live().see("h1", "Access")
}

func approveWatchAndCoach(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn()
	b.dress(390, "light")
	b.visit("/").live()
	h.pippa("ask_dad", `{"console":"practice","title":"Doom"}`)
	b.click(".decline")
	b.gone(".request")
	h.pippa("ask_dad", `{"console":"practice","title":"Lantern","minutes":20,"why":`+quoted(markup)+`}`)
	b.see(".request", markup)
	b.click(".approve")
	b.see("#playing", "Dad approved the request")
	b.gone(".solo")

	picture := element("canvas") + ".toDataURL()"
	b.see(".picture[data-painted]", "")
	b.until("window.title = " + picture)
	b.fill("#words", "half a thought")
	h.pippa("play", `{"session":"1","steps":[{"ms":50,"buttons":["cross"]}],"end":"hold"}`)
	b.see("#pad-cross.held", "")
	b.until("window.title !== " + picture)
	need.Eventually(t, "a latency is measured", func() bool {
		h.pippa("play", `{"session":"1","steps":[{"tap":"down"},{"ms":300}]}`)
		return h.State().Play.Latency.MedianMS > 0
	})
	b.see("#median", "ms")
	b.until(`document.querySelectorAll("#last-inputs li").length > 1 && /\d ms/.test(` + element("#last-inputs") + `.textContent)`)
	b.until("window.left = " + element("#left") + ".textContent")
	b.until("window.left !== " + element("#left") + ".textContent")

	b.click("#say")
	b.see(".messages .unheard", "half a thought")
	b.until(element("#words") + `.value === ""`)
	h.Hear(h.agent(), []int64{h.State().Unheard[0].ID})
	b.see(".messages .heard", "half a thought")
	b.fill("#words", "Lantern again later")
	b.click("#allow-play")
	b.see(".messages .usable", "allows play")

	b.click(".extend button")
	b.until("parseInt(" + element("#left") + ".textContent) > 20")
	b.click(".manual button")
	b.see("#playing", "On hold in Manual")
	b.see(".messages .lapsed", "Lantern again later")
	b.click("#in-manual button")
	b.gone(".flag")
}

func soloByKeyboard(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn().visit("/").live()
	b.allow("400")
	tabTo := func(selector string) {
		t.Helper()
		for range 60 {
			if b.do(chromedp.KeyEvent(kb.Tab)); must(evaluate[bool](b, "document.activeElement.matches("+quoted(selector)+")")) {
				b.until(`getComputedStyle(document.activeElement).outlineStyle === "solid"`)
				return
			}
		}
		t.Fatalf("Tab never reaches %s", selector)
	}
	tabTo(".skip")
	b.do(chromedp.KeyEvent(kb.Enter))
	tabTo(".solo [name=minutes]")
	b.do(chromedp.KeyEvent("5x" + kb.Enter))
	b.see(".notice.refused", "whole number")
	b.do(chromedp.KeyEvent(kb.Escape))
	b.gone(".notice")
	b.do(chromedp.KeyEvent(kb.Backspace + kb.Enter))
	b.see("#playing", "Dad pressed Solo")
	if left := h.State().Play.SecondsLeft; left > 300 {
		t.Errorf("%d s are left of 5 minutes", left)
	}
	b.visit("/").live()
	tabTo("#stop-now")
	b.until("window.left = " + element("#left") + ".textContent")
	b.until("window.left !== " + element("#left") + ".textContent") // a redraw must not take the focus
	b.do(chromedp.KeyEvent(kb.Enter))
	b.see("#ended", "Stop was pressed")
}

func liveListsAndUndo(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn().visit("/activity?actor=pippa").live()
	h.hold()
	const input = `{"session":"1","steps":[{"ms":10}]}`
	h.pippa("play", input)
	b.click(".fold summary")
	h.pippa("play", input)
	b.see(".fold [open] summary", "3 inputs")
	h.StopAll(engine.Dad())

	h.pippa("set_setting", `{"key":"word_minutes","value":"3"}`)
	b.click(".undo")
	b.see("#notice", "10")
	if row := h.rows(kind.Setting)[0]; h.Values().WordMinutes != 10 || row.Actor != engine.DadName || row.Old != "3" {
		t.Errorf("after Undo it is %d, and the row is %+v", h.Values().WordMinutes, row)
	}
	b.until(`!` + element("#list") + `.textContent.includes("Stop was pressed")`) // a list that fetches itself keeps its filter

	b.visit("/settings").live().fill("#value-blocked_buttons", "PS,share,L3")
	h.pippa("set_setting", `{"key":"play_max_minutes","value":"90"}`)
	b.until(element("#value-play_max_minutes") + `.value === "90"`)
	b.click("#setting-blocked_buttons button")
	b.until(element("#value-blocked_buttons") + `.value === "l3, create, ps"`)

	h.pippa("set_notes", `{"title":"Lantern","text":"Ring,\nthen run."}`)
	b.visit("/notes").live().click("#list a")
	b.see("main h2", "Notes on Lantern")
	b.live().fill("textarea", "Walk.")
	b.click("main .primary")
	b.see(".excerpt", "Walk.")
	b.visit("/activity").live().click(".undo")
	need.Eventually(t, "her notes are back", func() bool { return must(h.Notes("lantern")).Text == "Ring,\nthen run." })
}

// A gate stands before the event stream, and does to it what networks do.
type gate struct {
	refusing atomic.Bool
	deaths   atomic.Int32 // each leaves the streams of that moment open, and silent for good
}

func (g *gate) wrap(page http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/events":
			page.ServeHTTP(w, r)
		case g.refusing.Load():
			http.Error(w, "the proxy's own error page", http.StatusServiceUnavailable)
		default:
			page.ServeHTTP(muffled{w, g, g.deaths.Load()}, r)
		}
	})
}

type muffled struct {
	http.ResponseWriter
	*gate
	born int32
}

func (m muffled) Unwrap() http.ResponseWriter { return m.ResponseWriter }

func (m muffled) Write(b []byte) (int, error) {
	if m.deaths.Load() > m.born {
		return len(b), nil
	}
	return m.ResponseWriter.Write(b)
}

func reconnect(t *testing.T, chromium context.Context) {
	var g gate
	g.refusing.Store(true)
	h := newHouse(t, plan{wrap: g.wrap})
	b := newTab(t, chromium, h).signedIn()
	b.allow("503", "net::ERR_")
	b.visit("/").see("#not-live", "Not live")
	g.refusing.Store(false)
	b.live().gone("#not-live")

	g.refusing.Store(true)
	h.server.CloseClientConnections()
	b.see("#not-live", "Not live")
	h.hold()
	must(h.Say(engine.Dad(), engine.Saying{Text: "said while away"}))
	g.refusing.Store(false)
	b.live().see("#playing", "Lantern")
	b.see("#pad-cross.held", "")
	b.see(".messages", "said while away")
	b.see(".picture[data-painted]", "")
	b.until(`!document.body.textContent.includes("error page")`)

	setHidden := func(hidden string) {
		b.until(`Object.defineProperty(document, "hidden", {value: ` + hidden + `, configurable: true}).dispatchEvent(new Event("visibilitychange"))`)
	}
	setHidden("true")
	need.Eventually(t, "the hidden tab has hung up", func() bool { return len(h.page.hub.Audience()) == 0 })
	h.StopAll(engine.Dad())
	setHidden("false")
	b.see("#idle", "Nobody")
}

func pairingAndPasscode(t *testing.T, chromium context.Context) {
	need.Program(t, "ffmpeg")
	console := standin.ForTest(t, standin.Config{Passcode: "7391"})
	h := newHouse(t, plan{Config: engine.Config{Discovery: []string{console.Address()}}})
	b := newTab(t, chromium, h).signedIn().visit("/consoles").live()
	b.click("#search")
	b.fill("[name=account]", standin.Account)
	b.click(`#found a`)
	b.until(element("#host") + ".value === " + quoted(console.Address()))
	b.fill("[name=name]", "den")
	b.fill("[name=pin]", standin.PIN+kb.Enter)
	b.see("#list li:has(.danger) .tag", "On")
	console.SetStandby(true)
	b.see("#list li:has(.danger)", "Turn it on")
	console.SetStandby(false)

	console.SetBusy(patience)
	b.visit("/").live().until(element(".solo select") + `.value = "den"`)
	b.click("#solo")
	b.see("#dialling", "in use")
	b.inspect("busy")
	console.SetBusy(0)
	b.see("#passcode-form", "den wants its login passcode")
	b.until(`document.activeElement.id === "passcode"`)
	b.inspect("passcode")
	b.allow("409")
	b.do(chromedp.KeyEvent("1111" + kb.Enter))
	b.see(".notice.refused", "wrong")
	b.see("#passcode-form", "was wrong")
	b.fill("#passcode", "7391")
	b.click("#passcode-form button")
	b.see("#playing", "on den")
	h.dad.get("/activity.jsonl").hides("7391")

	b.fill("#words", "Lantern, on the Practice console only")
	b.click("#allow-play")
	b.see(".messages .usable", "on practice")
	b.visit("/consoles").live().see("#list li:has(.danger)", "Playing")
	b.click("#stop-now")
	b.until(`!` + element("#list") + `.textContent.includes("Playing")`)
	b.fill(".rename [name=name]", "attic"+kb.Enter)
	b.see("#list li:has(.danger) h2", "attic")
	b.inspect("consoles")
}

func eyesAndClips(t *testing.T, chromium context.Context) {
	need.Program(t, "ffmpeg")
	h := newHouse(t, plan{Config: engine.Config{Eyes: []engine.Eye{desk}}})
	b := newTab(t, chromium, h).signedIn().visit("/eyes").live()
	b.click("form[action='/watch/start'] button")
	b.see(".eye-strip", "Recording desk")
	b.see(".picture[data-painted]", "")
	need.Eventually(t, "a draft is cut", func() bool { return h.call("save_replay", `{"seconds":5}`, "").OK })
	b.click(`#recording-2 a.button`)
	b.until(element("video") + ".videoWidth === 320")
	b.live().click("main .primary")
	b.see("h1", "Clip of desk")
	b.live().click(".stop-recording button")
	b.gone(".eye-strip")

	b.until(`window.confirm = (question) => !(window.asked = question)`)
	b.click("main .danger")
	b.until(`window.asked.includes("for good") && (window.confirm = () => true)`)
	must(h.Recording(2))
	b.allow("404") // the clip's page may ask for itself once more before it is left
	b.click("main .danger")
	b.see("#notice", "Deleted")
}
