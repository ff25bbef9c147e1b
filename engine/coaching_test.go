package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"oriel/engine/info"
	"oriel/engine/kind"
)

func (h *house) wantCoaching(by Actor, want ...string) {
	h.t.Helper()
	var got []string
	for _, message := range h.Unheard(by) {
		got = append(got, message.Text)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		h.t.Fatalf("%s would be told %q, want %q", by, got, want)
	}
}

func TestCoachingEndsWithItsSession(t *testing.T) {
	for _, end := range []func(*house){func(h *house) { h.StopPlay(h.pippa) }, (*house).restart} {
		inHouse(t, func(h *house) {
			h.playing()
			h.say("Yes, delete that save", "", 0)
			h.jump(30 * time.Minute)
			if got := h.Unheard(h.pippa); len(got) != 1 || got[0].AgeSeconds != 1800 {
				t.Errorf("within its session: %+v", got)
			}
			end(h)
			h.playing()
			h.wantCoaching(h.pippa)
			if len(h.rows(kind.NeverHeard)) != 1 || h.count("words WHERE dropped = 'never_heard'") != 1 {
				t.Errorf("the log says %+v", h.rows(kind.NeverHeard))
			}
		})
	}
}

func TestCoachingWaitsWordMinutesForASession(t *testing.T) {
	for wait, want := range map[time.Duration][]string{10 * time.Minute: {"Go left"}, 10*time.Minute + time.Nanosecond: nil} {
		inHouse(t, func(h *house) {
			h.say("Go left", "", 0)
			h.jump(wait)
			h.playing()
			h.jump(20 * time.Minute)
			h.wantCoaching(h.pippa, want...)
		})
	}
}

func TestCoachingIsForTheConversationThatPlays(t *testing.T) {
	inHouse(t, func(h *house) {
		idle := h.another()
		h.want("", h.solo(60))
		h.say("Go left", "", 0)
		h.status(idle)
		h.Hear(idle, []int64{1}) // before anyone has played
		h.wantCoaching(idle)
		h.want("", h.hold())
		h.wantCoaching(h.pippa, "Go left")
		h.say("Now jump", "", 0)
		h.wantCoaching(idle)
		h.Hear(idle, []int64{2})
		h.Hear(h.pippa, []int64{1})
		h.wantCoaching(h.pippa, "Now jump")
		h.Leave(h.pippa)
		h.wantCoaching(idle, "Now jump")
	})
}

func TestWithdraw(t *testing.T) {
	inHouse(t, func(h *house) {
		h.say(goOn, "play", 0)
		h.say("Go left", "", 0)
		h.want("dad_only", answer(h.Withdraw(h.pippa, 1)))
		h.did(h.Withdraw(Dad(), 1))
		h.did(h.Withdraw(Dad(), 2))
		h.want("not_found", answer(h.Withdraw(Dad(), 2)))
		h.want("word_stale", h.open(Open{Instruction: goOn}))
		h.restart()
		h.wantCoaching(h.pippa)

		h.console.set(func(c *consoleState) { c.connectTime = time.Second })
		h.say(goOn, "play", 0)
		opening := meanwhile(func() Answer { return h.open(Open{Instruction: goOn}) })
		h.did(h.Withdraw(Dad(), 3))
		h.want("stopped", opening())
		h.wantEnded("stop_pressed")
	})
}

func TestEachReaderGetsTheirOwnSentence(t *testing.T) {
	inHouse(t, func(h *house) {
		h.did(h.SetSetting(Dad(), "owner_name", "Mum"))
		hers := h.call(func(by Actor) (Result, error) { return h.Manual(by), nil })
		_, refused := h.OpenPlay(Dad(), Open{Console: info.Practice, Title: "Lantern"})
		toHer, toOwner := h.Answer(h.pippa, Result{}, refused), h.Answer(Dad(), Result{}, refused)
		if !strings.Contains(hers.Summary, "Only Mum can") || !strings.Contains(toHer.Summary, "only Mum") || toOwner.Summary != "Oriel is in Manual. Hand the controls back first." {
			t.Errorf("she is told %q and %q, and the owner %q", hers.Summary, toHer.Summary, toOwner.Summary)
		}
		h.open(Open{})
		if rows := h.rows(kind.OpenRefused); strings.Contains(rows[1].Detail, "ask_dad") || !strings.Contains(rows[1].Detail, "Mum's word") {
			t.Errorf("the log says %q", rows[1].Detail)
		}
	})
}

func TestTheOwnerMayShareTheAgentsName(t *testing.T) {
	inHouse(t, func(h *house) {
		h.did(h.SetSetting(Dad(), "owner_name", "Pippa"))
		by, err := h.Agent("pippa", "claude", "")
		if err != nil || by.String() != "pippa (the agent, claude)" {
			t.Fatalf("she calls as %q: %v", by, err)
		}
		h.did(h.AskDad(context.Background(), by, Request{Console: info.Practice, Title: "Lantern"}, 0))
	})
}

func TestWhatWasSentIsNeitherWithdrawnNorNeverHeard(t *testing.T) {
	for name, end := range map[string]func(*house){
		"withdraw": func(h *house) { h.want("not_found", answer(h.Withdraw(Dad(), 2))) },
		"stop":     func(h *house) { h.StopPlay(h.pippa) },
		"restart":  (*house).restart,
	} {
		inHouse(t, func(h *house) {
			h.playing()
			h.say("Delete that save", "", 0)
			h.say("Go left", "", 0)
			listed := h.Unheard(h.pippa)
			h.did(h.Withdraw(Dad(), 3)) // while her answer is being made
			if going := h.SendCoaching(listed); len(going) != 1 || going[0].Text != "Delete that save" {
				t.Errorf("the answer carries %+v", going)
			}
			end(h)
			h.wantCoaching(h.pippa)
			if len(h.rows(kind.NeverHeard)) != 0 || len(h.rows(kind.Withdrawn)) != 1 || h.count("words WHERE dropped = 'sent'") != 1 {
				t.Errorf("after the %s the log says %+v", name, h.rows(""))
			}
		})
	}
}
