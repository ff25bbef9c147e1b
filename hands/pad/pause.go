package pad

import "oriel/hands/cue"

// These are the playbook's names for pausing. Each macro is a tap of options unless the playbook
// has its own, and the cue is true while the game is paused.
const (
	PauseMacro  = "pause"
	ResumeMacro = "resume"
	PausedCue   = "paused"
)

// Paused resolves PausedCue. It is nil where the playbook has none.
func (b Playbook) Paused() *cue.Cue {
	paused, err := b.Resolve(cue.Cue{Name: PausedCue})
	if err != nil {
		return nil
	}
	return &paused
}

// CompileMacro makes a program of one macro, such as PauseMacro.
func (b Playbook) CompileMacro(name string) (*Program, error) {
	c := newCompiler(b.shelf())
	moves, err := c.macroAlone(name)
	return &Program{Moves: moves, Cues: c.cues, Places: c.places}, err
}

func isPauseOrResume(name string) bool {
	return fold(name) == PauseMacro || fold(name) == ResumeMacro
}
