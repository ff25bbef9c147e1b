package pause_test

import (
	"fmt"
	"image"
	"testing"
	"time"

	"oriel/hands/internal/pause"
	"oriel/hands/pad"
	"oriel/hands/practice"
)

type ember struct {
	*practice.Timeline
}

func (e *ember) tap(at time.Duration, button pad.Buttons) {
	e.Send(epoch.Add(at), pad.State{Buttons: button})
	e.Send(epoch.Add(at+20*ms), pad.State{})
}

func (e *ember) draw(at time.Duration) *image.YCbCr {
	img := image.NewYCbCr(image.Rect(0, 0, 640, 360), image.YCbCrSubsampleRatio420)
	e.Advance(epoch.Add(at)).Draw(img)
	return img
}

func (e *ember) paused() bool { return e.Truth().Paused }

// menuCue sees the dark corner of Ember's menu, unless a flash tints it.
func menuCue(img *image.YCbCr) bool {
	c := img.YCbCrAt(514, 52)
	return c.Y < 45 && c.Cr < 130 && c.Cb > 135
}

func alwaysTrue(*image.YCbCr) bool { return true }

// onEmber starts a scene from the title, lets it run unseen, and then watches it for a moment.
func onEmber(t *testing.T, keys []pad.Buttons, unseen time.Duration, test func(*rig)) {
	for _, c := range []struct {
		link
		cue func(*image.YCbCr) bool
	}{{links[0], nil}, {links[1], menuCue}, {links[2], nil}, {links[2], menuCue}} {
		t.Run(fmt.Sprintf("%s, cue %t", c.name, c.cue != nil), func(t *testing.T) {
			r := newRig(t, c.link, &ember{practice.NewTimeline(practice.Ember, epoch)}, c.cue)
			for _, key := range keys {
				r.now += 100 * ms
				r.game.tap(r.now, key)
			}
			r.now += unseen
			r.run(500 * ms)
			test(r)
		})
	}
}

var (
	card     = []pad.Buttons{pad.Triangle}
	road     = []pad.Buttons{pad.Triangle, pad.Triangle}
	reefs    = []pad.Buttons{pad.Circle, pad.Triangle}
	cutscene = []pad.Buttons{pad.Square}
)

func TestAnOrdinaryPauseNamesTheLastAndTheFirstLiveFrame(t *testing.T) {
	onEmber(t, road, 0, func(r *rig) {
		r.turn(0, 250*ms)
		r.run(50 * ms)
		r.turn(0, 250*ms)
	})
}

func TestASceneThatIsStillAnywayIsPaused(t *testing.T) {
	onEmber(t, card, time.Second, func(r *rig) { r.turn(0, 250*ms) })
}

func TestAMenuWithAnAnimatedBackgroundIsAPause(t *testing.T) {
	onEmber(t, reefs, 0, func(r *rig) { r.turn(0, 450*ms) })
}

func TestAFlashOverTheMenuBringsNoSecondPress(t *testing.T) {
	for name, keys := range map[string][]pad.Buttons{"frozen": road, "fading": reefs} {
		t.Run(name, func(t *testing.T) {
			onEmber(t, keys, 1900*ms, func(r *rig) {
				r.run(270*ms - r.lag)
				r.turn(0, 750*ms)
			})
		})
	}
}

func TestAResumeIsPressedOnceThoughThePauseFollowedACut(t *testing.T) {
	for _, gap := range []time.Duration{70 * ms, 200 * ms, 270 * ms} {
		r := newRig(t, links[1], &ember{practice.NewTimeline(practice.Ember, epoch)}, menuCue)
		r.run(500 * ms)
		r.game.tap(r.now+r.lag+r.lag, pad.Triangle) // The card comes first, and is taken for the menu.
		r.run(r.lag)
		r.late = gap
		r.pause()
		r.run(time.Second)
		r.late = 0
		r.want(r.resume(), pause.Running, 1)
	}
}

func TestACutsceneIsNoPause(t *testing.T) {
	onEmber(t, cutscene, 2*time.Second, func(r *rig) {
		out := r.pause()
		r.want(out, pause.Running, pause.MaxPresses)
		if out.Unseen < 2*time.Second {
			r.Errorf("%v unseen since the picture", out.Unseen)
		}
		r.want(r.resume(), pause.Running, 0)
	})
}

func TestAPressThatADeathIgnoresIsNoPause(t *testing.T) {
	onEmber(t, road, 5*time.Second, func(r *rig) {
		for len(r.game.(*ember).Truth().Record) == 0 {
			r.step()
		}
		r.run(100 * ms)
		if r.cue != nil {
			out := r.pause()
			r.want(out, pause.Paused, max(out.Presses, 2))
			return
		}
		r.want(r.pause(), pause.Unsure, 1)
		r.run(time.Second)
		out := r.resume() // a press now pauses the game, and has to be taken back
		r.want(out, pause.Running, out.Presses)
	})
}

func TestACueThatIsTrueByMistakeChangesNothing(t *testing.T) {
	onEmber(t, road, 0, func(r *rig) {
		r.cue = alwaysTrue
		r.tap(pad.Cross)
		r.run(700 * ms)
		r.want(r.resume(), pause.Running, 0)
		r.turn(0, 250*ms)
	})
	onEmber(t, cutscene, time.Second, func(r *rig) {
		r.cue = alwaysTrue
		r.run(time.Second)
		r.want(r.pause(), pause.Running, pause.MaxPresses)
	})
}

func TestThePauseButtonInTheStepsIsWaitedFor(t *testing.T) {
	for _, scene := range [][]pad.Buttons{road, reefs} {
		onEmber(t, scene, 0, func(r *rig) {
			r.tap(pad.Options)
			if r.judge.AtOnce() {
				r.Error("it would press before the screen has answered")
			}
			r.want(r.pause(), pause.Paused, 0)
			r.tap(pad.Options)
			r.want(r.pause(), pause.Paused, 1)
		})
	}
}

func TestPlayInsideTheMenuIsFollowed(t *testing.T) {
	for _, scene := range [][]pad.Buttons{road, reefs} {
		onEmber(t, scene, 0, func(r *rig) {
			r.want(r.pause(), pause.Paused, 1)
			r.tap(pad.Down)
			r.want(r.pause(), pause.Paused, 0)
			r.tap(pad.Up)
			r.run(100 * ms)
			r.tap(pad.Cross)
			r.want(r.pause(), pause.Paused, 1)
		})
	}
}

func TestTheNextSessionChecksWhatItRemembers(t *testing.T) {
	for _, scene := range [][]pad.Buttons{road, reefs} {
		onEmber(t, scene, 0, func(r *rig) {
			r.want(r.pause(), pause.Paused, 1)
			memory := r.judge.Memory()
			if len(memory) > 4096 {
				r.Errorf("%d bytes", len(memory))
			}
			r.session(memory)
			r.want(r.pause(), pause.Paused, 0)
			r.want(r.resume(), pause.Running, 1)
			r.session(memory)
			r.want(r.resume(), pause.Running, 0)
		})
	}
}

func TestAMenuThatWasSeenBeforeIsKnownWhoeverOpensIt(t *testing.T) {
	for _, scene := range [][]pad.Buttons{road, reefs} {
		onEmber(t, scene, 0, func(r *rig) {
			r.turn(0, 450*ms)
			r.run(300 * ms)
			r.game.tap(r.now, pad.Options)
			r.run(500 * ms)
			r.believes(pause.Paused)
			r.game.tap(r.now, pad.Options)
			r.run(400 * ms)
			r.believes(pause.Running)
		})
	}
}

func TestAPressOnAWrongBeliefIsTakenBack(t *testing.T) {
	for _, scene := range [][]pad.Buttons{road, card} {
		onEmber(t, scene, 300*ms, func(r *rig) {
			r.judge.Told(pause.Paused)
			r.want(r.resume(), pause.Running, 2)
		})
	}
	onEmber(t, road, 0, func(r *rig) {
		r.game.tap(r.now, pad.Options)
		r.now += time.Second
		r.session(nil)
		r.run(400 * ms)
		r.judge.Told(pause.Running)
		r.want(r.pause(), pause.Paused, 2)
	})
}

func TestALagThatWasMeasuredTooLongBringsNoSecondPress(t *testing.T) {
	onEmber(t, reefs, 0, func(r *rig) {
		r.judge.SetLag(400*ms, 520*ms)
		out := r.pause()
		if out.State == pause.Running || out.Presses != 1 {
			r.Fatalf("%+v after %d presses", out.Belief, out.Presses)
		}
		r.want(r.resume(), pause.Running, 1)
	})
}

func TestACueThatComesTrueAsAFlashFadesDoesNotUndoAResume(t *testing.T) {
	onEmber(t, reefs, 2*time.Second, func(r *rig) {
		r.cue = nil
		r.want(r.pause(), pause.Paused, 1)
		asked := r.now
		r.cue = func(*image.YCbCr) bool { return r.now > asked+40*ms && r.game.paused() }
		r.step()
		r.want(r.resume(), pause.Running, 1)
	})
}

func TestACutThatHerOwnButtonMadeIsNoPause(t *testing.T) {
	r := newRig(t, links[1], &ember{practice.NewTimeline(practice.Ember, epoch)}, nil)
	r.run(time.Second)
	r.tap(pad.Square)
	r.run(r.lag - 30*ms)
	if out := r.pause(); out.State == pause.Paused {
		t.Error(out.Evidence)
	}
}

func TestAStillPictureThatBeginsToMoveIsRunningWhateverTheCueSays(t *testing.T) {
	onEmber(t, card, time.Second, func(r *rig) {
		r.cue = alwaysTrue
		r.session(nil)
		r.run(time.Second)
		r.believes(pause.Paused)
		r.game.tap(r.now, pad.Triangle)
		r.run(time.Second)
		r.believes(pause.Running)
		r.turn(0, 250*ms)
	})
}

func TestLostFramesBringNoWrongPressInShortTurns(t *testing.T) {
	onEmber(t, road, 0, func(r *rig) {
		r.damaged = func(at time.Duration) bool { return at%(410*ms) < 170*ms }
		for range 4 {
			r.want(r.pause(), pause.Paused, 1)
			r.want(r.resume(), pause.Running, 1)
			r.run(40 * ms)
		}
	})
}

func TestACueThatWasWrongOnAStillScreenDoesNotWithholdTheNextPause(t *testing.T) {
	r := newRig(t, links[1], &ember{practice.NewTimeline(practice.Ember, epoch)}, alwaysTrue)
	r.run(time.Second)
	r.resume() // The title ignores it, and looks like a menu that stays.
	r.tap(pad.Triangle)
	r.run(time.Second)
	r.want(r.pause(), pause.Paused, 1)
}

// The cut falls where the pause would show, so most of what came is scenery, and outlasts the menu.
func TestAResumeAfterACutJustBeforeThePauseIsPressedOnce(t *testing.T) {
	r := newRig(t, links[2], &ember{practice.NewTimeline(practice.Ember, epoch)}, menuCue)
	r.run(time.Second)
	r.tap(pad.Triangle)
	r.run(30 * ms)
	r.want(r.pause(), pause.Paused, 1)
	r.run(400 * ms)
	r.want(r.resume(), pause.Running, 1)
}
