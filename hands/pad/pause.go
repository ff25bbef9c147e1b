package pad

import (
	"time"

	"oriel/hands/cue"
)

// PausedCue names the playbook's cue, if it has one, that is true while the game is paused.
const PausedCue = "paused"

const (
	pauseTries = 3
	pauseWait  = 1500 * time.Millisecond // for the cue, after each try
	menuFade   = 250 * time.Millisecond  // how long a pause menu is given to leave the screen
	goneForMS  = 100                     // the cue turns false early in that fade

	// LongestPause is the most that a pause or a resume takes, with its tries.
	LongestPause = MaxPause + pauseWait
)

// Paused resolves PausedCue. It is nil where the playbook has none.
func (b Playbook) Paused() *cue.Cue { return b.shelf().paused() }

func (s *shelf) paused() *cue.Cue {
	paused, err := s.resolve(cue.Cue{Name: PausedCue})
	if err != nil {
		return nil
	}
	return &paused
}

// CompilePause makes the program that pauses the game.
func (b Playbook) CompilePause() (Program, error) { return newCompiler(b.shelf()).pause() }

func (c *compiler) pause() (Program, error) {
	moves, err := c.confirmed(PauseMacro, cue.Cue{Name: PausedCue})
	return Program{Moves: moves, Cues: c.cues, Places: c.places}, err
}

func (c *compiler) resume() ([]Move, error) {
	return c.confirmed(ResumeMacro, cue.Cue{Ask: cue.Not{Cue: &cue.Cue{Name: PausedCue}}, ForMS: new(goneForMS)})
}

// confirmed runs a macro, whole each time, until the goal follows it, and times out after the last try.
// Without PausedCue it runs once.
func (c *compiler) confirmed(name string, goal cue.Cue) (moves []Move, err error) {
	macro, err := c.macroAlone(name)
	if err != nil || c.paused() == nil {
		return macro, err
	}
	part := "macro " + quote(name)
	until, err := c.cue(&goal, cueKey{part: part, field: PausedCue}, part+", cue "+quote(PausedCue))
	if err != nil {
		return nil, err
	}
	fit := min(int(LongestPause/(lengthOf(macro)+pauseWait)), MaxExpanded/(c.moves+1))
	if fit == 0 {
		return nil, errExpanded
	}
	for left := min(fit, pauseTries); left > 0; left-- {
		moves = append(append(moves, macro...), Move{For: pauseWait, Until: until, Ends: true, GoOn: left > 1})
	}
	return moves, nil
}

// Delayed rests after Resume until lag has passed, so that no cue is asked of the pause menu.
// Where the first step waits for a cue, the menu also gets time to fade. A resume that PausedCue ends skips the rest.
func (p Program) Delayed(lag time.Duration) Program {
	if p.Resume == nil || p.Cues == nil {
		return p
	}
	if beginsWithUntil(p.Moves) {
		lag += menuFade
	}
	if rest := lag - lengthOf(p.Resume); rest > 0 {
		p.Resume = append(p.Resume[:len(p.Resume):len(p.Resume)], Move{For: rest})
	}
	return p
}

func beginsWithUntil(moves []Move) bool {
	return len(moves) > 0 && (moves[0].Until != 0 || beginsWithUntil(moves[0].Repeat))
}
