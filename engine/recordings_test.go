package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/alerts"
	"oriel/engine/kind"
)

func wantSaid(h *house, got, want string) {
	h.t.Helper()
	if !strings.Contains(got, want) {
		h.t.Fatalf("it says %q, want %q", got, want)
	}
}

// Without ffmpeg the recording of play waits, as it does for room.
func TestRecordingOfPlayIsDadsToStopAndStaysStopped(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	inHouse(t, func(h *house) {
		h.want(code.DadOnly, answer(h.SetSetting(h.pippa, "record_play", "on")))
		h.playing()
		wantSaid(h, h.StopWatch(Someone("page")).Summary, "Nothing was recording.")
		h.did(h.SetSetting(Dad(), "record_play", "on"))
		h.pass(10 * time.Second)
		h.wantAlerts(alerts.RecordingStopped)

		h.want(code.DadOnly, answer(h.SetSetting(h.pippa, " Record_Play", "OFF")))
		nameless, _ := h.Agent("", "", "")
		for _, her := range []Actor{h.pippa, nameless} {
			wantSaid(h, h.StopWatch(her).Summary, "stays on, and only Dad stops that")
		}
		h.breakTable("INSERT ON activity")
		if a := answer(h.SetSetting(h.pippa, "record_play", "off")); a.OK {
			t.Errorf("with the store down she is told: %s", a.Summary)
		}
		h.mend()
		if st := h.State().Feed; st.NotRecording == "" || st.RecordingStopped || !h.Values().RecordPlay {
			t.Fatalf("after her tries: %+v", st)
		}

		wantSaid(h, h.StopWatch(Someone("page")).Summary, "Stopped recording play")
		for _, value := range []string{"off", "on"} {
			h.did(h.SetSetting(Dad(), "record_play", value))
			h.pass(10 * time.Second)
		}
		wantSaid(h, h.StopWatch(Dad()).Summary, "Nothing was recording.")
		wantSaid(h, answer(h.SaveReplay(context.Background(), h.pippa, Replay{})).Summary, "Stop recording was pressed")
		h.wantAlerts()
		h.wantHeld()
		rows := h.rows(kind.Recording)
		if len(rows) != 2 || rows[1].Code != "stop_pressed" || rows[1].Actor != "someone (page)" || rows[1].Session != h.play.OpenID() {
			t.Fatalf("the log says %+v", rows)
		}

		h.StopPlay(Dad())
		h.want("", h.solo(5))
		h.pass(time.Second)
		if st := h.State().Feed; st.NotRecording == "" || st.RecordingStopped {
			t.Errorf("in the next session: %+v", st)
		}
	})
}

func TestRecordingThatDadBeganDoesNotEndUntold(t *testing.T) {
	pretendFFmpeg(t)
	for name, stop := range map[string]func(*Engine, Actor) Result{"stop_watch": (*Engine).StopWatch, "close_eyes": (*Engine).CloseEyes, "park": (*Engine).Park} {
		inHouse(t, func(h *house) {
			h.did(h.StartWatch(Dad(), Open{}))
			stop(h.Engine, Someone("page"))
			h.wantAlerts()

			h.did(h.AskDad(context.Background(), h.pippa, Request{Eye: "desk", Record: true}, 0))
			h.did(h.Approve(Dad(), h.State().Cards[0].ID, nil))
			stop(h.Engine, h.pippa)
			h.wantAlerts()

			h.did(h.StartWatch(Dad(), Open{}))
			stop(h.Engine, h.pippa)
			h.wantAlerts(alerts.RecordingStopped)
			if eye := h.State().Eyes[0]; eye.Open || !strings.Contains(eye.WatchLost, "agent stopped") {
				t.Errorf("after her %s: %+v", name, eye)
			}
		}, withFakeCamera)
	}
}

func TestRecordingCutByACrashIsToldOfAndCanBeDeletedWithTheStoreDown(t *testing.T) {
	pretendFFmpeg(t)
	inHouse(t, func(h *house) {
		h.did(h.StartWatch(Dad(), Open{}))
		must(h.Close())
		_, err := h.meddler.Exec(`UPDATE recordings SET ended_at = 0, end_reason = ''`) // as a crash leaves it
		must(err)
		h.breakTable("UPDATE ON recordings")
		h.boot()
		h.wantAlerts(alerts.StoreFailed, alerts.RecordingStopped)
		if list, _, err := h.Log().RecordingPage(0, 1); err != nil || list[0].EndedAt.IsZero() || list[0].EndReason != "engine_stopped" {
			t.Errorf("the list has %+v (%v)", list, err)
		}
		h.did(h.DeleteRecording(Dad(), 1))
		h.mend()
		h.restart()
		wantSaid(h, h.State().Eyes[0].WatchLost, "stopped unexpectedly")
		if n := h.count("recordings"); n != 0 {
			t.Errorf("%d recordings are left", n)
		}
	}, withFakeCamera)
}
