package handlers

import (
	"context"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
)

func thePauseReadsAlikeEverywhere(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	must(h.OpenPlay(engine.Dad(), engine.Open{Console: "practice", Title: "Ember"}))
	b := newTab(t, chromium, h).signedIn().visit("/").live()
	overlay := b.beside().visit("/overlay" + h.overlayKey())
	play := func(args string) { h.pippa("play", `{"session":"1",`+args+`}`) }
	// A starved machine rightly leaves the hands unsure, so the page is held to whatever they say.
	seeEverywhere := func(name string) {
		t.Helper()
		var pause *info.Pause
		need.Eventually(t, "the pause has been judged", func() bool {
			pause = h.State().Play.Pause
			return pause != nil && !pause.Pending
		})
		b.see("#strip-pause", pause.Words())
		b.see("#pause", pause.Words()+" "+pause.Evidence)
		overlay.see("#pause", pause.Words())
		if *screenshots != "" {
			b.inspect("pause-" + name)
			overlay.inspect("overlay-" + name)
		}
	}
	play(`"steps":[{"ms":500}],"end":"pause"`) // the title is still anyway, and has no menu
	seeEverywhere("in-doubt")

	play(`"steps":[{"tap":"triangle"}],"until":"settled","game_is":"running"`)
	play(`"steps":[{"ms":60000,"buttons":["l1"]}],"wait":false,"goal":"Reach the end of the road"`)
	h.Leave(h.agent())
	b.see("#let-go", "The game was left running.")

	play(`"steps":[{"ms":60000,"buttons":["l1"]}],"end":"pause","wait":false`)
	b.gone("#let-go")
	h.Leave(h.agent())
	seeEverywhere("late")
	b.see("#let-go", info.GameLeft(h.State().Play.Pause.State))

	play(`"steps":[{"ms":100}]`)
	b.click(".manual button")
	b.see("#in-manual", "left running.")
	seeEverywhere("manual")
	b.click("#stop-now")
	b.see("#notice", "left running.")
	b.see("#left-running", "left running.")
	b.inspect("pause-stopped")
}
