package player

import (
	"context"
	"fmt"
	"time"

	"oriel/hands/pad"
)

const (
	maxTurns = 150 // a run with no mistake takes under 20 turns
	maxTries = 12  // how often one move is tried

	// A sequence ends with a pause, so that the look after it shows its result.
	firstPause   = 350 * time.Millisecond
	longestPause = 2 * time.Second
)

// FinishLantern plays from whichever screen it finds, and returns nil only once it
// sees the ending. It narrates through say, in short sentences.
func FinishLantern(ctx context.Context, c Console, say func(string)) error {
	picture, err := c.Look(ctx)
	if err != nil {
		return fmt.Errorf("first look: %w", err)
	}
	p := lanternPlayer{console: c, pause: firstPause, seen: see(picture)}
	var last move
	tries := 0
	for range maxTurns {
		next := choose(p.seen)
		if next.repeats(last) {
			if err := p.catchUp(ctx); err != nil {
				return err
			}
			next = choose(p.seen)
		}
		if p.seen.screen == ending {
			say("The lamp is lit. That is the end of Lantern.")
			return nil
		}
		if !next.repeats(last) {
			tries = 0
			say(next.says)
		}
		tries++
		if tries > maxTries {
			return fmt.Errorf("gave up after %d tries at: %s", maxTries, next.says)
		}
		if err := p.play(ctx, next.steps...); err != nil {
			return err
		}
		last = next
	}
	return fmt.Errorf("no ending after %d turns", maxTurns)
}

type lanternPlayer struct {
	console Console
	pause   time.Duration
	seen    scene
}

func (p *lanternPlayer) play(ctx context.Context, steps ...pad.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	sequence := pad.Sequence{Steps: append(steps, rest(p.pause))}
	picture, err := p.console.Play(ctx, sequence)
	if err != nil {
		return fmt.Errorf("playing %d steps: %w", len(steps), err)
	}
	p.seen = see(picture)
	return nil
}

// catchUp looks again after a move that seems to have failed. If the picture
// goes on changing by itself it was only late, so later moves wait longer.
func (p *lanternPlayer) catchUp(ctx context.Context) error {
	before := p.seen
	if err := p.play(ctx); err != nil {
		return err
	}
	if p.seen.screen != before.screen || p.seen.cursor != before.cursor || p.seen.hero.distance(before.hero) > sameSpot {
		p.pause = min(p.pause*3/2, longestPause)
	}
	return nil
}
