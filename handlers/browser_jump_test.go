package handlers

import (
	"testing"

	"oriel/engine"
	"oriel/hands/need"
)

func TestAReportJumpsToAnInputInChromium(t *testing.T) {
	// Not parallel: beside the other browser tests, its encoder is starved.
	need.Program(t, "ffmpeg")
	h := newHouse(t)
	b := newTab(t, newChromium(t), h).signedIn()
	must(h.SetSetting(engine.Dad(), "record_play", "on"))
	session := h.solo()
	need.Eventually(t, "play is recorded", func() bool { return h.State().Feed.Recording })
	b.visit("/sessions/" + session).live()
	for _, ms := range []string{"2000", "1500"} { // both come after the player has loaded what there was
		h.pippa("play", `{"session": "`+session+`", "steps": [{"ms": `+ms+`, "buttons": ["cross"]}]}`)
	}
	b.click(".eye-strip .stop-recording button")
	b.see("#notice", "Stopped recording play")
	b.gone("#play-recording")
	b.until(`document.querySelectorAll("[data-jump]").length === 2 && !document.body.textContent.includes("so far")`)
	b.until(`(window.link = [...document.querySelectorAll("[data-jump]")].find((a) => a.dataset.seconds > 1.4))` + " && true")
	b.until(`(v => (v.muted = true, v.addEventListener("seeked", () => (window.sought ??= v.currentTime)), link.click(), true))(` + element("video") + ")")
	b.until("Math.abs(window.sought - link.dataset.seconds) < 0.3 && " + element("video") + ".videoWidth === 1280")
}
