package pad

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unique"

	"oriel/hands/cue"
)

// usualCooldown lets the screen show what a reflex did before it can fire again.
const usualCooldown = 200 * time.Millisecond

const (
	exampleSteps  = `"steps": [{"tap": "cross"}]`
	exampleSnap   = `{"ms": 500, "snap": true}`
	exampleMacro  = `{"macro": "pause"}`
	exampleRepeat = `{"repeat": [{"tap": "cross"}, {"ms": 300}], "times": 20}`
	exampleReflex = `"reflexes": [{"when": {"rumble": true}, "do": [{"tap": "circle"}]}]`
)

// A compiler resolves the parts of one program, and counts them against its limits.
type compiler struct {
	*shelf
	cues    []cue.Cue
	places  []string
	numbers map[cueKey]CueNumber
	moves   int
	named   Controls // The steps so far name these.

	// A macro may be used a thousand times, so what is written in it is read only once.
	opened   map[string][]Step
	written  int // The opened macros have so many steps.
	readings map[*Step]reading
	texts    map[*cue.Cue]cueText

	extent // This is what the steps so far need of their place.
}

// Equal cues share a number unless they could be asked at the same time.
type cueKey struct {
	part, field string
	text        cueText
	depth       int
}

// A cueText is the JSON of a written cue. Two are compared in one step, however long they are.
type cueText = unique.Handle[string]

// A reading is what was parsed from a step's text, which may be long.
type reading struct {
	state      State
	named      Controls
	steer      Steering
	tap, macro string // These are in their usual spellings, if they have any.
}

// A place is where in a sequence some steps stand, and what they inherit there.
type place struct {
	part   string   // An example is "reflex 2". It is empty in the sequence's own steps.
	path   string   // This is "2.1" for the first step inside step 2.
	macros []string // These were called on the way here.
	depth  int
	held   State
	steer  Steering
}

func (at place) step(i int) place {
	if at.path != "" {
		at.path += "."
	}
	at.path += strconv.Itoa(i + 1)
	return at
}

func (at place) String() string {
	if at.path == "" {
		return at.part
	}
	words := "step " + at.path
	if at.part != "" {
		words = at.part + ", " + words
	}
	if at.depth > 0 && len(at.macros) > 0 {
		words += " (in macro " + cue.Quote(at.macros[len(at.macros)-1]) + ")"
	}
	return words
}

func (at place) blame(err error) error { return fmt.Errorf("%s, %w", at, err) }

func newCompiler(s *shelf) *compiler {
	return &compiler{
		shelf: s, numbers: map[cueKey]CueNumber{},
		opened: map[string][]Step{}, readings: map[*Step]reading{}, texts: map[*cue.Cue]cueText{},
	}
}

var errExpanded = mistake("steps", exampleRepeat,
	"with macros written out there are over %d; use repeat, or send the rest as another", MaxExpanded)

func (c *compiler) program(s Sequence) (Program, error) {
	program, err := s.ending()
	switch {
	case err != nil:
	case len(s.Steps) == 0:
		err = mistake("steps", exampleSteps, "there must be at least one")
	case len(s.Steps) > MaxSteps:
		err = mistake("steps", exampleSteps, "%d are too many; send at most %d at a time", len(s.Steps), MaxSteps)
	case len(s.Reflexes) > MaxReflexes:
		err = mistake("reflexes", exampleReflex, "%d are too many; a sequence takes %d", len(s.Reflexes), MaxReflexes)
	default:
		program.Moves, err = c.list(s.Steps, place{}, program.Hold || program.Keep > 0)
	}
	if err != nil {
		return Program{}, err
	}
	if snaps := program.Snaps(); snaps > MaxSnaps {
		return Program{}, mistake("snap", exampleSnap, "the steps can take %d pictures, and %d fit beside the last one", snaps, MaxSnaps)
	}
	for i, reflex := range s.Reflexes {
		response, err := c.reflex(reflex, "reflex "+strconv.Itoa(i+1))
		if err != nil {
			return Program{}, err
		}
		program.Reflexes = append(program.Reflexes, response)
	}
	program.AbortIf, err = c.cue(s.AbortIf, cueKey{field: "abort_if"}, "abort_if")
	if err := cmp.Or(err, checkCollect(s.Collect, program.Snaps())); err != nil {
		return Program{}, err
	}
	program.Collect, program.Cues, program.Places = s.Collect, c.cues, c.places
	return program, nil
}

func checkCollect(box *cue.Box, snaps int) error {
	const example = `"collect": [0.1, 0.7, 0.8, 0.25]`
	switch {
	case box == nil:
	case snaps > 0:
		return mistake("collect", example, "the answer has one picture, so it does not go with snap")
	case box.Check("collect") != nil:
		return mistake("collect", example, "a box is [x, y, width, height] in fractions, and lies inside the frame")
	}
	return nil
}

func (c *compiler) reflex(r Reflex, part string) (response Response, err error) {
	response = Response{Times: r.Times, Cooldown: usualCooldown}
	if r.CooldownMS != nil {
		response.Cooldown = millis(*r.CooldownMS)
	}
	switch {
	case r.When == nil:
		return response, mistake(part+", when", exampleReflex, "say which cue fires it")
	case len(r.Do) == 0:
		return response, mistake(part+", do", exampleReflex, "there must be at least one step")
	case r.Times < 0 || r.Times > maxTimes:
		return response, mistake(part+", times", exampleReflex, "%d is outside 1 to %d; left out, there is no limit", r.Times, maxTimes)
	case r.CooldownMS != nil && (*r.CooldownMS < 0 || *r.CooldownMS > maxMS):
		return response, mistake(part+", cooldown_ms", exampleReflex, "%d is outside 0 to %d", *r.CooldownMS, maxMS)
	}
	response.When, err = c.cue(r.When, cueKey{part: part, field: "when"}, part)
	if err != nil {
		return response, err
	}
	c.named = 0
	response.Moves, err = c.list(r.Do, place{part: part}, false)
	response.Controls = c.named
	if err == nil && snapsOf(response.Moves) > 0 {
		err = mistake(part+", snap", exampleSnap, "it goes only in the sequence's own steps")
	}
	return response, err
}

func (c *compiler) macroAlone(name string) ([]Move, error) {
	name = c.spelling(name)
	part := "macro " + cue.Quote(name)
	moves, steps, err := c.macro(name, place{part: part}, place{part: part, macros: []string{name}})
	switch {
	case err != nil:
	case steps == 0 || steps > MaxSteps:
		err = mistake(part, exampleTap, "it takes 1 to %d steps, not %d", MaxSteps, steps)
	case lengthOf(moves) > longestMacro(name):
		err = mistake(part, exampleTap, "it can take %s, and may take %s", span(lengthOf(moves)), span(longestMacro(name)))
	case snapsOf(moves) > MaxSnaps || snapsOf(moves) > 0 && isPauseOrResume(name):
		err = mistake(part+", snap", exampleTap, "a macro takes at most %d pictures, and pause and resume take none", MaxSnaps)
	}
	return moves, err
}

// macro resolves a macro that is called at a place, and also says how many steps it has of its own.
func (c *compiler) macro(name string, at, inner place) (moves []Move, steps int, err error) {
	if o, known := c.outlines[name]; known && c.hasRoom(o, inner) {
		return o.moves, o.steps, c.follow(o, inner)
	}
	written, err := c.open(name)
	if err != nil {
		return nil, 0, at.blame(err)
	}
	if c.outlines == nil {
		moves, err = c.list(written, inner, false)
	} else {
		moves, err = c.sketch(name, written, inner)
	}
	return moves, len(written), err
}

func (c *compiler) open(name string) (steps []Step, err error) {
	if steps, known := c.opened[name]; known {
		return steps, nil
	}
	steps, err = c.book.steps(name)
	c.opened[name] = steps
	c.written += countSteps(steps)
	if c.written > MaxExpanded { // This comes before any macro that these steps call is opened.
		return nil, errExpanded
	}
	return steps, err
}

func countSteps(steps []Step) int {
	n := len(steps)
	for i := range steps {
		n += countSteps(steps[i].Repeat)
	}
	return n
}

// list resolves steps, of which the last may linger.
func (c *compiler) list(steps []Step, within place, lingers bool) ([]Move, error) {
	moves := make([]Move, 0, min(len(steps), MaxExpanded))
	var total time.Duration
	c.deepest = max(c.deepest, within.depth)
	for i := range steps {
		at := within.step(i)
		c.moves++
		if c.moves > MaxExpanded {
			return nil, at.blame(errExpanded)
		}
		move, err := c.step(&steps[i], at, lingers && i == len(steps)-1)
		if err != nil {
			return nil, err
		}
		total += move.length()
		if total > MaxDuration {
			return nil, at.blame(mistake("ms", exampleMS,
				"the steps so far take %s, and a sequence may take 120 s; send the rest as another", span(total)))
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func (c *compiler) step(written *Step, at place, lingers bool) (move Move, err error) {
	r, err := c.read(written, at)
	if err != nil {
		return Move{}, at.blame(err)
	}
	s, taps := *written, c.taps
	s.Tap, s.Macro, c.taps = r.tap, r.macro, 0
	at, err = c.controls(s, r, at)
	if err != nil {
		return Move{}, err
	}
	if s.Repeat != nil || s.Macro != "" {
		move, err = c.group(s, at)
	} else if move, err = s.move(at.held, lingers); err != nil {
		err = at.blame(err)
	}
	if err != nil {
		return Move{}, err
	}
	c.named |= Controls(move.Tap)
	c.taps = taps | (c.taps|move.Tap)&^Buttons(r.named)
	move.Steer, move.GoOn, move.Snap = at.steer, s.OrGoOn, s.Snap
	if s.Until != nil {
		move.Until, err = c.cue(s.Until, cueKey{part: at.part, field: "until", depth: at.depth}, at.String()+", until")
	}
	return move, err
}

func (c *compiler) read(s *Step, at place) (r reading, err error) {
	if r, known := c.readings[s]; known {
		return r, nil
	}
	r.state, err = s.Controls()
	if err == nil && s.Steer != nil {
		r.steer, err = s.Steer.steering()
	}
	r.named, r.tap, r.macro = s.names(r.state), s.Tap, c.spelling(s.Macro)
	if s.Tap != "" {
		if button, err := ParseButton(s.Tap); err == nil {
			r.tap = button.Names()[0]
		}
	}
	if at.macros != nil {
		c.readings[s] = r
	}
	return r, err
}

// controls lays what a step holds and steers over what it inherits.
func (c *compiler) controls(s Step, r reading, at place) (_ place, err error) {
	at.held = at.held.under(r.state, r.named)
	if s.Steer != nil {
		at.steer = r.steer
		at.steer.Toward, err = c.cue(s.Steer.Toward, cueKey{part: at.part, field: "steer"}, at.String()+", steer")
		if err != nil {
			return at, err
		}
		if !c.cues[at.steer.Toward-1].Locates() {
			return at, at.blame(mistake("steer", exampleSteer, "toward needs a cue that has a place: color, like or changed"))
		}
	}
	c.named |= r.named | at.steer.stick()
	return at, nil
}

// group resolves a repeat or a macro.
func (c *compiler) group(s Step, at place) (move Move, err error) {
	if err := s.checkGroup(); err != nil {
		return Move{}, at.blame(err)
	}
	inner := at
	inner.depth++
	move.State, move.Times, move.Macro = at.held, max(s.Times, 1), s.Macro
	switch {
	case slices.Contains(at.macros, s.Macro):
		return Move{}, at.blame(mistake("macro", exampleRepeat, "%s calls itself; use repeat to run steps again", cue.Quote(s.Macro)))
	case inner.depth > MaxNesting:
		return Move{}, at.blame(mistake("repeat", exampleRepeat, "repeats and macros go at most %d deep", MaxNesting))
	case s.Macro != "":
		inner.macros = append(slices.Clip(at.macros), s.Macro)
		move.Repeat, _, err = c.macro(s.Macro, at, inner)
	default:
		move.Repeat, err = c.list(s.Repeat, inner, false)
	}
	if err == nil && len(move.Repeat) == 0 {
		err = at.blame(mistake("repeat", exampleRepeat, "there must be at least one step"))
	}
	return move, err
}

func (s Step) checkGroup() error {
	switch {
	case s.Repeat != nil && s.Macro != "":
		return mistake("macro", `{"macro": "pause", "times": 2}`, "a step takes repeat or macro, not both")
	case s.MS != nil || s.Tap != "" || s.GapMS != nil || s.RampMS != 0:
		return mistake("repeat", exampleRepeat, "ms, tap, gap_ms and ramp_ms belong to the steps inside a repeat or macro")
	case s.Times == 0 && s.Repeat != nil:
		return mistake("times", exampleRepeat, "say how often to repeat; with until, how often at most")
	}
	return s.checkTimes(exampleRepeat)
}

// cue gives a written cue its number, which is 0 for nil.
func (c *compiler) cue(written *cue.Cue, key cueKey, place string) (CueNumber, error) {
	if written == nil {
		return 0, nil
	}
	if _, known := c.texts[written]; !known {
		text, _ := json.Marshal(written) // Resolve refuses whatever JSON cannot hold.
		c.texts[written] = unique.Make(string(text))
	}
	key.text = c.texts[written]
	return c.number(ask{key, written}, place)
}

func (c *compiler) number(a ask, place string) (CueNumber, error) {
	key := a.key
	if c.outlines != nil {
		c.asks = append(c.asks, a)
	}
	if number, known := c.numbers[key]; known {
		return number, nil
	}
	if len(c.cues) == cue.MaxCues {
		return 0, mistake(place, exampleUntil, "a sequence takes %d different cues; send the rest as another", cue.MaxCues)
	}
	whole, err := c.resolve(*a.written)
	if err != nil {
		return 0, cue.Within(err, place)
	}
	c.cues, c.places = append(c.cues, whole), append(c.places, place)
	c.numbers[key] = CueNumber(len(c.cues))
	return c.numbers[key], nil
}
