package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/alerts"
	"oriel/engine/kind"
)

// withCameras runs a test in a house whose eyes were added on the page.
func withCameras(t *testing.T, test func(*house), names ...string) {
	t.Helper()
	inHouse(t, func(h *house) {
		for _, name := range names {
			h.did(h.WireEye(Dad(), "", &Eye{Name: name, Input: "view of " + name}))
		}
		test(h)
	}, func(h *house) { h.camera = new(fakeCamera) })
}

func (h *house) allowEyes(s Saying) {
	h.t.Helper()
	s.Allows = "eyes"
	h.did(h.Say(Dad(), s))
}

func (h *house) openEyes(eye, word string) Answer {
	return h.call(func(by Actor) (Result, error) { return h.OpenEyes(by, Open{Eye: eye, Instruction: word}) })
}

func (h *house) startWatch(eye, word string) Answer {
	return h.call(func(by Actor) (Result, error) { return h.StartWatch(by, Open{Eye: eye, Instruction: word}) })
}

// admitClip asks the gate whether a word publishes a clip of play.
func (h *house) admitClip(word string) Answer {
	o := askToPublish(nil)
	o.Instruction = word
	var err error
	h.tightenAsOriel(func(t *tightening) { _, err = t.gate.Admit(o) })
	return answer(Result{}, err)
}

func (h *house) askFor(r Request) int64 {
	h.t.Helper()
	h.did(h.AskDad(context.Background(), h.pippa, r, 0))
	cards := h.State().Cards
	return cards[len(cards)-1].ID
}

func (h *house) swapNames(a, b string) {
	for _, step := range [][2]string{{a, "spare"}, {b, a}, {"spare", b}} {
		h.did(h.WireEye(Dad(), step[0], &Eye{Name: step[1]}))
	}
}

const quickLook = "Have a quick look at the desk"

func TestEyeWordBindsItsCameraAndRecording(t *testing.T) {
	pretendFFmpeg(t)
	withCameras(t, func(h *house) {
		h.allowEyes(Saying{Text: quickLook})
		h.want(code.WordNotForThis, h.startWatch("nursery", quickLook))
		h.want(code.WordNotForThis, h.startWatch("desk", quickLook))
		h.want(code.EyeNotInWord, h.openEyes("nursery", quickLook))
		if w := h.State().Words[0]; w.Eye != "desk" || w.Record || h.camera.holders.Load() != 0 {
			t.Fatalf("after the refusals the word is %+v", w)
		}
		wantSaid(h, h.rows(kind.Word)[0].Detail, "to look through desk, and not to record")
		h.want("", h.openEyes(" DESK", quickLook))
		h.CloseEyes(h.pippa)

		h.allowEyes(Saying{Text: "Have a look", Record: true})
		h.want(code.EyeNotInWord, h.openEyes("nursery", "Have a look"))
		h.want(code.UnknownEye, answer(h.Say(Dad(), Saying{Text: quickLook, Allows: "eyes", Eye: "dsek"})))

		const notThat = "Record it, but not the desk"
		h.allowEyes(Saying{Text: notThat, Eye: "Nursery ", Record: true})
		h.want(code.EyeNotInWord, h.startWatch("desk", notThat))
		h.want("", h.startWatch("nursery", notThat))

		publish := func(s Saying) Answer {
			h.did(h.Say(Dad(), s))
			return answer(h.SaveReplay(context.Background(), h.pippa, Replay{Publish: true, Instruction: s.Text}))
		}
		h.want(code.WordNotForThis, publish(Saying{Text: "Look in on the nursery", Allows: "eyes"}))
		h.want(code.EyeNotInWord, publish(Saying{Text: "Clip the desk", Allows: "eyes", Record: true}))
		h.want(code.WordNotForThis, publish(Saying{Text: "Clip that jump", Allows: "clip"}))
		h.want(code.WordNotForThis, h.openEyes("nursery", "Clip that jump"))
	}, "desk", "nursery")
}

func TestEyeWordForACameraPublishesNoPlay(t *testing.T) {
	withCameras(t, func(h *house) {
		for s, want := range map[Saying]string{
			{Text: "Clip that jump", Allows: "clip"}:           "",
			{Text: "Clip that", Allows: "eyes"}:                "",
			{Text: quickLook, Allows: "eyes"}:                  code.WordNotForThis,
			{Text: "Have a look", Allows: "eyes", Eye: "desk"}: code.WordNotForThis,
		} {
			if said := answer(h.Say(Dad(), s)).Summary; strings.Contains(said, "a clip of play") != (want == "") {
				t.Errorf("he is told: %s", said)
			}
			h.want(want, h.admitClip(s.Text))
		}
	}, "desk")
}

func TestEyeWordsAndCardsFollowTheCameraAndNotItsName(t *testing.T) {
	pretendFFmpeg(t)
	const look = "Have a look"
	for name, c := range map[string]struct {
		change  func(*house)
		allowed string // the camera's name afterwards
		refused string
	}{
		"one is added": {func(h *house) { h.did(h.WireEye(Dad(), "", &Eye{Name: "look", Input: "cot"})) }, "desk", "look"},
		"names are swapped": {func(h *house) {
			h.did(h.WireEye(Dad(), "", &Eye{Name: "nursery", Input: "cot"}))
			h.swapNames("desk", "nursery")
		}, "nursery", "desk"},
		"its size changes": {func(h *house) { h.did(h.WireEye(Dad(), "desk", &Eye{Name: "desk", Size: "720p"})) }, "desk", ""},
		"it is re-pointed": {func(h *house) { h.did(h.WireEye(Dad(), "desk", &Eye{Name: "desk", Input: "cot"})) }, "", "desk"},
		"it gains a sound": {func(h *house) { h.did(h.WireEye(Dad(), "desk", &Eye{Name: "desk", Sound: "hw:1,0"})) }, "", "desk"},
		"it is replaced": {func(h *house) {
			h.did(h.WireEye(Dad(), "desk", nil))
			h.did(h.WireEye(Dad(), "", &Eye{Name: "desk", Input: "cot"}))
		}, "", "desk"},
	} {
		t.Run(name, func(t *testing.T) {
			withCameras(t, func(h *house) {
				h.allowEyes(Saying{Text: look})
				card := h.askFor(Request{Record: true})
				c.change(h)
				if c.refused != "" {
					h.want(code.EyeNotInWord, h.openEyes(c.refused, look))
				}
				st := h.State()
				if stays := c.allowed != ""; (len(st.Words) == 1) != stays || (len(st.Cards) == 1) != stays || stays && st.Words[0].Eye != c.allowed {
					t.Fatalf("the words are %+v, and the cards are %+v", st.Words, st.Cards)
				}
				if c.allowed == "" {
					h.want(code.NotFound, answer(h.Approve(Dad(), card, nil)))
					h.want(code.WordNotForThis, h.admitClip(look))
					if voided := h.StopAll(Dad()).Data.(info.Stopped).Voided; voided.Words != 0 {
						t.Errorf("a stop claims to void %+v", voided)
					}
					return
				}
				h.did(h.Approve(Dad(), card, nil))
				if watch := h.eyes.Watch(); st.Cards[0].Eye != c.allowed || h.eyes.Source(watch.Eye).Input != "view of desk" {
					t.Errorf("the card showed %s, and Approve records %s", st.Cards[0].Eye, watch.Eye)
				}
				h.want("", h.openEyes(c.allowed, look))
				h.StopWatch(Dad())
				wantSaid(h, answer(h.AwaitDad(context.Background(), h.pippa, card, 0)).Summary, "has since ended")
			}, "desk")
		})
	}
}

func TestEyeAndPlayWordsStateTheMinutesThatTheyGive(t *testing.T) {
	pretendFFmpeg(t)
	withCameras(t, func(h *house) {
		h.say("Lantern, said before", "play", 120)
		card := h.askFor(Request{Console: info.Practice, Title: "Lantern", Minutes: new(120)})
		h.did(h.SetSetting(h.pippa, "play_max_minutes", "10"))
		if st := h.State(); st.Words[0].Minutes != 10 || st.Cards[0].Minutes != 10 {
			t.Fatalf("under the lower maximum there are %+v and %+v", st.Words, st.Cards)
		}
		for _, minutes := range []int{120, 0} {
			wantSaid(h, answer(h.Say(Dad(), Saying{Text: goOn, Allows: "play", Minutes: minutes})).Summary, "for up to 10 minutes")
		}
		wantSaid(h, h.rows(kind.Word)[1].Detail, "for up to 10 minutes")
		h.allowEyes(Saying{Text: quickLook, Minutes: 120, Record: true})
		h.did(h.SetSetting(Dad(), "play_max_minutes", "480"))
		h.want(code.TooLong, h.open(Open{Instruction: goOn, Minutes: new(11)}))

		for _, open := range []func() Answer{
			func() Answer { return answer(h.Approve(Dad(), card, nil)) },
			func() Answer { return h.open(Open{Instruction: "Lantern, said before"}) },
		} {
			h.want("", open())
			if p := h.State().Play; p.ExpiresAt.Sub(p.OpenedAt.Time) != 10*time.Minute {
				t.Errorf("it opened until %v", p.ExpiresAt)
			}
			h.StopPlay(h.pippa)
		}
		if h.count("words WHERE spent_at > 0 AND minutes = 10") != 1 {
			t.Error("the used word is listed with more minutes than it gave")
		}
		h.want("", h.startWatch("desk", quickLook))
		wantSaid(h, h.rows(kind.WatchStarted)[0].Detail, "for up to 120 minutes")
	}, "desk")
}

// warned lists the eyes that may still face the room, each with its input.
func (h *house) warned() string {
	var list []string
	for _, eye := range h.State().Eyes {
		if eye.NotParked != "" {
			list = append(list, eye.Name+"="+eye.Input)
		}
	}
	return strings.Join(list, ", ")
}

func (h *house) wantWarned(want string) {
	h.t.Helper()
	for _, when := range []string{"at once", "after a restart"} {
		if got := h.warned(); got != want {
			h.t.Fatalf("%s the warnings are for %q, want %q", when, got, want)
		}
		h.restart()
	}
}

func TestEyeThatCannotBeParkedIsCountedAndItsWarningStaysWithIt(t *testing.T) {
	pretendFFmpeg(t)
	withCameras(t, func(h *house) {
		h.did(h.OpenEyes(Dad(), Open{Eye: "b"}))
		said := h.Park(Dad()).Summary
		wantSaid(h, said, "Cameras parked: 0 of 2.")
		wantSaid(h, said, "b has no park address, and may still face the room.")
		if said := h.Park(Someone("page")).Summary; strings.Contains(said, "b has") || len(h.rows(kind.NotParked)) != 1 {
			t.Errorf("a stranger is told %q, and the log has %+v", said, h.rows(kind.NotParked))
		}
		h.wantWarned("b=view of b")
		h.swapNames("a", "b")
		h.wantWarned("a=view of b")
		h.did(h.WireEye(Dad(), "a", &Eye{Name: "c", Input: "its new address"}))
		h.wantWarned("c=its new address")
		h.did(h.WireEye(Dad(), "c", nil))
		h.did(h.WireEye(Dad(), "", &Eye{Name: "c", Input: "another"}))
		h.wantWarned("")
	}, "a", "b")
}

func TestEyeThatLostItsWatchCallsTheOwnerOnceWhateverItIsNamed(t *testing.T) {
	pretendFFmpeg(t)
	withCameras(t, func(h *house) {
		lose := func(eye string) []alerts.Alert {
			h.did(h.StartWatch(Dad(), Open{Eye: eye}))
			h.StopWatch(h.pippa)
			h.pass(time.Second)
			return dueAlerts(h.State(), h.Values())
		}
		told := lose("desk")
		h.swapNames("desk", "nursery")
		if due := lose("desk"); len(due) != 2 || due[0].ID != told[0].ID || due[1].ID == told[0].ID {
			t.Errorf("he was told %+v, and now %+v are due", told, due)
		}
	}, "desk", "nursery")
}

func TestEyeWarningsOutliveAnEditOfTheFile(t *testing.T) {
	withCameras(t, func(h *house) {
		_, err := h.meddler.Exec(`INSERT INTO facts VALUES ('not_parked:b', 'As an earlier release stored it.')`)
		must(err)
		for _, step := range []struct{ file, warned string }{
			{"a=x b=y", "b=y"}, {"b=x a=y", "a=y"}, {"a=z c=y", "c=y"}, {"d=y c=y", "c=y"}, {"c=w", "c=w"}, {"e=x", ""}, {"c=v", ""},
		} {
			h.inFile = nil
			for eye := range strings.FieldsSeq(step.file) {
				name, input, _ := strings.Cut(eye, "=")
				h.inFile = append(h.inFile, Eye{Name: name, Input: input})
			}
			h.restart()
			if got := h.warned(); got != step.warned {
				t.Fatalf("with %s the warnings are for %q, want %q", step.file, got, step.warned)
			}
		}
	})
}
