package pad

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"oriel/hands/cue"
)

// A Playbook is what a sequence can refer to by name.
type Playbook struct {
	Cues   map[string]cue.Cue `json:"cues"`
	Macros map[string]Macro   `json:"macros"`
}

// A Macro is a list of steps, kept as JSON. Decoded, a full playbook would take 25 times the memory.
type Macro = json.RawMessage

// A shelf is a playbook with what has been found out about it.
type shelf struct {
	book      Playbook
	resolver  *cue.Resolver
	spellings map[string]string  // These are the macros' names, by their folded forms.
	outlines  map[string]outline // Only a Checker keeps these.
}

func (b Playbook) shelf() *shelf {
	return &shelf{book: b, resolver: cue.NewResolver(b.Cues)}
}

// Compile checks the whole sequence and resolves it. The error names the step and the field,
// and shows a valid example.
func (b Playbook) Compile(s Sequence) (Program, error) { return newCompiler(b.shelf()).program(s) }

// shorthands are the words that a sequence's until takes. They also serve as cues anywhere else,
// unless the playbook has its own of that name.
var shorthands = map[string]cue.Cue{"changed": {Ask: cue.Changed}, "settled": {Ask: cue.Still{MS: 250}}}

// Resolve replaces the names in a cue.
func (b Playbook) Resolve(written cue.Cue) (cue.Cue, error) { return b.shelf().resolve(written) }

func (s *shelf) resolve(written cue.Cue) (cue.Cue, error) {
	whole, err := s.resolver.Resolve(written)
	if _, short := shorthands[fold(written.Name)]; err != nil && short && written.IsName() {
		return written.Resolve(shorthands)
	}
	return whole, err
}

func longestMacro(name string) time.Duration {
	if isPauseOrResume(name) {
		return MaxPause
	}
	return MaxDuration
}

// spelling gives a macro's name as the playbook spells it. An unknown name is returned unchanged.
func (s *shelf) spelling(name string) string {
	if name == "" || s.book.Macros[name] != nil {
		return name
	}
	if s.spellings == nil {
		s.spellings = map[string]string{PauseMacro: PauseMacro, ResumeMacro: ResumeMacro}
		for spelled := range s.book.Macros {
			s.spellings[fold(spelled)] = spelled
		}
	}
	return cmp.Or(s.spellings[fold(name)], name)
}

// steps decodes the macro whose name is spelled exactly so.
func (b Playbook) steps(name string) (steps []Step, err error) {
	if macro, saved := b.Macros[name]; saved {
		err = json.Unmarshal(macro, &steps)
		return steps, err
	}
	if isPauseOrResume(name) {
		return []Step{{Tap: "options"}}, nil
	}
	known := "it has none yet, and set_playbook saves one"
	if names := slices.Sorted(maps.Keys(b.Macros)); len(names) > 0 {
		known = "it has " + clip(strings.Join(names, ", "), 80)
	}
	return nil, mistake("macro", exampleMacro, "the playbook has no macro %s; %s", cue.Quote(name), known)
}

func clip(s string, longest int) string {
	if runes := []rune(s); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return s
}
