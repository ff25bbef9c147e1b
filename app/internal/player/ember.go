package player

import (
	"context"
	"fmt"
	"strings"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

const (
	maxFalls      = 3
	maxEmberTurns = 40 // a run with no mistake takes 5 turns
)

// FinishEmber plays from whichever screen it finds, and returns nil only once it
// sees the ending. Without cues it has only timed presses, and never pauses.
func FinishEmber(ctx context.Context, c Console, cues bool, say func(string)) error {
	p := emberPlayer{cues: cues}
	picture, err := c.Look(ctx)
	for falls, turns := 0, 0; err == nil; turns++ {
		seen := seeEmber(picture)
		if seen.fallen && !seen.paused {
			falls++
		}
		switch {
		case seen.ending:
			say("The beacon is lit. That is the end of Ember.")
			return nil
		case falls == maxFalls:
			return fmt.Errorf("lost: the fox fell %d times", falls)
		case turns == maxEmberTurns:
			return fmt.Errorf("no ending after %d turns", turns)
		case seen.fallen:
			say("The fox fell. Trying again.")
		}
		says, sequence := p.choose(seen)
		say(says)
		picture, err = c.Play(ctx, sequence)
		if err == nil && sequence.Collect != nil {
			p.signs = readSigns(picture)
			if p.signs != nil {
				say("The owl's signs are " + strings.Join(p.signs, ", ") + ".")
			}
			picture, err = c.Look(ctx)
		}
	}
	return err
}

type emberPlayer struct {
	cues  bool
	signs []string // in the order that the owl gave them
}

func (p *emberPlayer) choose(s emberScene) (says string, sequence pad.Sequence) {
	var start []pad.Step
	if s.card {
		start = []pad.Step{{Tap: "triangle"}}
	}
	switch {
	case s.paused:
		return "Leaving the pause menu.", p.thenPause(pad.Sequence{Steps: []pad.Step{{Tap: "options"}}})
	case s.title:
		return "Pressing Cross, and collecting all that the owl says.", p.listen(pad.Step{Tap: "cross"})
	case s.chapter == owl || s.chapter == door && s.card:
		return "Collecting all that the owl says.", p.listen(start...)
	case s.chapter == door:
		return "Giving the door its signs.", p.giveSigns()
	case s.chapter == nowhere: // A pause that was in doubt comes as tiles, so the game may well be running.
		return "Waiting for a picture of Ember.", p.thenPause(pad.Sequence{Steps: []pad.Step{rest(time.Second / 2)}})
	case !p.cues:
		return "With no cues, I can only guess when to move.", pad.Sequence{Steps: append(start, guesses...)}
	case s.chapter == road:
		sequence = p.thenPause(pad.Sequence{Steps: endure(start, pad.Step{}, reefs), Reflexes: []pad.Reflex{
			{When: beetleAhead, Do: pad.Steps{{Tap: "cross"}}, CooldownMS: ms(700 * time.Millisecond)},
			{When: waspsAhead, Do: pad.Steps{{Tap: "circle"}}, CooldownMS: ms(700 * time.Millisecond)},
		}})
		return "Two reflexes: jump at violet, slide at yellow. I will pause when the road ends.", sequence
	}
	steer := pad.Step{Steer: &pad.Steer{Toward: arch, Axes: "x", Gain: 3.5}}
	return "Steering toward the green, until the reefs end.", pad.Sequence{Steps: endure(start, steer, door)}
}

// guesses are the best that can be planned from a picture that is seconds old.
var guesses = []pad.Step{
	{Tap: "cross", GapMS: ms(time.Second), LeftStick: []float64{0.3, 0}}, {Tap: "circle", GapMS: ms(time.Second)},
	{Tap: "cross", GapMS: ms(time.Second), LeftStick: []float64{-0.3, 0}},
}

func (p *emberPlayer) thenPause(s pad.Sequence) pad.Sequence {
	if p.cues {
		s.End = "pause"
	}
	return s
}

// endure keeps up a step until the next chapter begins or the fox falls.
func endure(start []pad.Step, step pad.Step, next chapter) []pad.Step {
	if start != nil { // after a fall, the bar is still empty for a moment
		start = append(start, pad.Step{MS: ms(3 * time.Second), Until: &cue.Cue{Ask: cue.Not{Cue: noHealth}}})
	}
	step.MS, step.Until = ms(24*time.Second), &cue.Cue{Ask: cue.Any{Cues: []cue.Cue{*reached(next), *noHealth}}}
	return append(start, step)
}

func (p *emberPlayer) listen(start ...pad.Step) pad.Sequence {
	talk := pad.Step{Repeat: pad.Steps{rest(1200 * time.Millisecond), {Tap: "cross"}}, Times: 4}
	if p.cues {
		read := pad.Step{MS: ms(3 * time.Second), Until: &cue.Cue{Box: &speech, Ask: cue.Still{MS: 700}}, OrGoOn: true}
		talk = pad.Step{Repeat: pad.Steps{read, {Tap: "cross"}}, Times: 6, Until: reached(road), OrGoOn: true}
		start = append(start, pad.Step{MS: ms(3 * time.Second), Until: &cue.Cue{Ask: cue.Not{Cue: reached(road)}}})
	}
	return pad.Sequence{Steps: append(start, talk), Collect: &speech}
}

func (p *emberPlayer) giveSigns() (s pad.Sequence) {
	signs := p.signs
	if signs == nil {
		signs = []string{"cross", "cross", "cross"} // wrong, which leads back to the owl
	}
	for _, sign := range signs {
		s.Steps = append(s.Steps, pad.Step{Tap: sign, GapMS: ms(400 * time.Millisecond)})
	}
	return s
}
