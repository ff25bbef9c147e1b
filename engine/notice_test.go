package engine

import (
	"strings"
	"testing"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/alerts"
	"oriel/hands/wire"
)

func TestTheOwnerIsToldWhatBecameOfTheGame(t *testing.T) {
	const running, paused, unsure = wire.GameRunning, wire.GamePaused, wire.GameUnsure
	fighting := func(h *house) { h.want("", h.input(h.written(runThenPause))) }
	holding := func(h *house) { h.want("", h.hold()) }
	thinking := func(h *house) { h.want("", h.playAndWait(tapAndPause)()) }
	pausing := func(h *house) {
		h.want("", h.savePlaybook(slowPause))
		h.want("", h.input(h.written(tapAndPause)))
	}
	leave := func(h *house) { h.Leave(h.pippa) }
	silence := func(h *house) { h.jump(2 * time.Minute) }
	stop := func(h *house) { h.StopAll(Someone("page")) }
	manual := func(h *house) { h.Manual(Someone("page")) }
	for name, c := range map[string]struct {
		play, cut func(*house)
		game      string
		alert     alerts.Kind
	}{
		"she leaves a fight":         {fighting, leave, paused, alerts.LeftPaused},
		"she leaves a hold":          {holding, leave, running, alerts.LeftRunning},
		"she leaves in mid-pause":    {pausing, leave, "", ""},
		"silence in a fight":         {fighting, silence, paused, alerts.Silent},
		"silence in a hold":          {holding, silence, running, alerts.Silent},
		"blind in a fight":           {fighting, func(h *house) { h.console.finish(wire.RanBlind) }, paused, alerts.LeftPaused},
		"the hands die in a fight":   {fighting, func(h *house) { h.console.get().hands.kill() }, running, alerts.Ended},
		"Stop in a fight":            {fighting, stop, running, alerts.LeftRunning},
		"Stop in mid-pause":          {pausing, stop, unsure, alerts.LeftRunning},
		"Stop while she thinks":      {thinking, stop, paused, ""},
		"Manual in a fight":          {fighting, manual, running, alerts.LeftRunning},
		"Manual in mid-pause":        {pausing, manual, unsure, alerts.LeftRunning},
		"Manual while she thinks":    {thinking, manual, paused, ""},
		"her own let_go":             {fighting, func(h *house) { h.LetGo(h.pippa) }, running, ""},
		"her own close_play":         {fighting, func(h *house) { h.StopPlay(h.pippa) }, running, ""},
		"a takeover after she left":  {holding, func(h *house) { leave(h); h.tryTakeOver() }, "", ""},
		"Manual is over":             {holding, func(h *house) { leave(h); manual(h); h.did(h.Resume(Dad())) }, running, ""},
		"a session follows the stop": {holding, func(h *house) { stop(h); h.want("", h.solo(30)) }, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.want("", h.solo(30))
				c.play(h)
				c.cut(h)
				h.pass(200 * time.Millisecond)
				st := h.State()
				var game string
				if st.Play == nil {
					game = st.LastEnd.Game
				} else if game = st.Play.Game; st.Play.Paused != (game == paused) {
					t.Errorf("paused is %t, and the game %q", st.Play.Paused, game)
				}
				said := info.GameLeft(game)
				if st.Play == nil {
					said = "The practice game ended with the session, where a real one would have been left running."
				}
				var told alerts.Alert
				for _, a := range dueAlerts(st, h.Values()) {
					if a.Kind != alerts.Unconfirmed {
						told.Kind, told.Text = told.Kind+a.Kind, a.Text
					}
				}
				if game != c.game || told.Kind != c.alert || c.alert != "" && !strings.HasSuffix(told.Text, said) {
					t.Errorf("the game is %q, and the alert %+v; want %q and %q", game, told, c.game, c.alert)
				}
			})
		})
	}
}
