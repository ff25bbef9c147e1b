package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/text"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// MaxWait is the longest that any call waits, well inside the time that MCP clients allow.
const MaxWait = 25 * time.Second

const (
	afterTimeout = time.Second
	untilTimeout = 3 * time.Second
	maxLine      = 200
)

// A PlayRequest is a sequence and all that goes with it, as a player writes it.
type PlayRequest struct {
	Session  string
	Purpose  string // It names the one-off session that the request is for, if any.
	Sequence pad.Sequence
	Wait     bool
	Look     bool // Until, Moments, a snap and a pause each imply it.
	View     video.View
	Until    *cue.Cue      // The turn goes on until this is true. "changed" and "settled" are built in.
	Timeout  time.Duration // Until may take this long. 0 picks the default.
	Moments  int

	// Follows says that it was planned together with the last turn. It waits for that one's steps,
	// and is dropped if that was let go.
	Follows bool

	StayPaused bool
	GameIs     string // It is empty, "paused" or "running".
	Say, Goal  string
}

// followLimit is how long an input that follows waits for steps that began late.
const followLimit = 5 * time.Second

// An Order is a PlayRequest that has been checked whole, and made into a turn for the hands.
type Order struct {
	PlayRequest
	LookNow bool // The answer does not wait, and has the present picture.

	turn     wire.Turn
	steps    string // It describes the steps in one line.
	releases uint32 // The engine had let go so many times when the order was asked for.
}

// Prepare checks a request against a playbook and the session's pictures, and returns once it can
// be sent.
func (s *Session) Prepare(ctx context.Context, r PlayRequest, book pad.Playbook) (Order, error) {
	r.Say, r.Goal, r.GameIs = text.Line(r.Say), text.Line(r.Goal), text.Fold(r.GameIs)
	if err := cmp.Or(code.CheckLength("say", r.Say, maxLine), code.CheckLength("goal", r.Goal, maxLine)); err != nil {
		return Order{}, err
	}
	o := Order{PlayRequest: r}
	var before *Turn
	s.Turns.locked(func() { o.releases, before = s.Link.read().releases, s.Turns.current() })
	if r.Follows {
		if before == nil {
			return Order{}, inputDropped()
		}
		select {
		case <-before.Done:
		case <-time.After(followLimit):
		case <-ctx.Done():
			return Order{}, inputDropped()
		}
	}
	if err := o.compile(book); err != nil {
		return Order{}, code.Refuse(code.BadArgs, err)
	}
	for _, cues := range o.cueSets() {
		if err := s.Looks.readyCues(ctx, cues, book); err != nil {
			return Order{}, err
		}
	}
	if o.Look {
		o.turn.Picture.Keep = s.Looks.newPictureID()
	}
	if s.Purpose == "" {
		s.Turns.SharePausedCue(book)
	}
	return o, nil
}

// cueSets lists the cues that the hands read together.
func (o *Order) cueSets() (sets [][]cue.Cue) {
	for _, program := range []*pad.Program{&o.turn.Program, o.turn.Resume, o.turn.Pause} {
		if program != nil && program.Cues != nil {
			sets = append(sets, program.Cues)
		}
	}
	if look := o.turn.Picture; look != nil && look.UntilCue != nil {
		sets = append(sets, []cue.Cue{*look.UntilCue})
	}
	return sets
}

// compiling bounds the memory of requests that are small themselves, but each open a large macro.
var compiling = make(chan struct{}, 3)

func (o *Order) compile(book pad.Playbook) (err error) {
	compiling <- struct{}{}
	defer func() { <-compiling }()
	t := &o.turn
	t.GameIs, t.Moments, t.Within = o.GameIs, o.Moments, MaxWait
	t.Program, err = book.Compile(o.Sequence)
	if err == nil && !o.StayPaused && o.Purpose == "" {
		t.Resume, err = book.CompileMacro(pad.ResumeMacro)
	}
	if err == nil && o.Sequence.Pauses() {
		t.Pause, err = book.CompileMacro(pad.PauseMacro)
	}
	switch {
	case err != nil:
		return err
	case o.Moments < 0 || o.Moments > video.MaxMoments:
		return fmt.Errorf(`moments takes 1 to %d. Example: "moments": 4`, video.MaxMoments)
	case o.Timeout < 0 || o.Timeout > MaxWait:
		return fmt.Errorf(`timeout_ms takes at most %d. Example: "until": "changed", "timeout_ms": 5000`, MaxWait.Milliseconds())
	case o.GameIs != "" && o.GameIs != wire.GamePaused && o.GameIs != wire.GameRunning:
		return errors.New(`game_is takes "paused" or "running". Example: "game_is": "running"`)
	}
	o.steps, t.Program.Awaits = t.Program.String(), o.Until != nil
	return cmp.Or(o.View.Check(), o.compilePicture(book))
}

// compilePicture also asks for a picture that only a later wait will fetch.
func (o *Order) compilePicture(book pad.Playbook) error {
	t, shaped := &o.turn, o.Until != nil || o.Moments > 0
	o.LookNow = !o.Wait && (o.Look || shaped)
	o.Look = o.Wait && o.Look || shaped || t.Pause != nil || t.Program.Snaps() > 0 || t.Program.Collect != nil
	// Steps in the menu may leave it, so their answer waits until the screen has shown them.
	if o.Look || o.Wait && o.StayPaused {
		t.Picture = &wire.Look{View: o.View, Timeout: afterTimeout, Blank: !o.Look}
	}
	if o.Until == nil {
		return nil
	}
	t.Picture.Timeout, t.Picture.Until = cmp.Or(o.Timeout, untilTimeout), screenWord(*o.Until)
	if t.Picture.Until != "" {
		return nil
	}
	whole, err := book.Resolve(*o.Until)
	if err != nil && o.Until.IsName() {
		return fmt.Errorf(`until takes "changed", "settled" or a cue, and %w`, err)
	}
	t.Picture.UntilCue = &whole
	return cue.Within(err, "until")
}

// checkGuards also covers the macros pause and resume, which the sender may not know to be there.
func (o *Order) checkGuards(guards pad.Guards, game string) error {
	t := o.turn
	switch {
	case t.Resume != nil && game != wire.GameRunning && t.Resume.Held()&guards.Blocked != 0:
		return macroBlocked(pad.ResumeMacro, t.Resume.Held()&guards.Blocked)
	case t.Pause != nil && t.Pause.Held()&guards.Blocked != 0:
		return macroBlocked(pad.PauseMacro, t.Pause.Held()&guards.Blocked)
	}
	return Blocked(t.Program.Held(), guards, false)
}

// screenWord is wire.UntilChanged or wire.UntilSettled for a cue that is only that word, and
// otherwise empty.
func screenWord(c cue.Cue) string {
	if word := cue.Fold(c.Name); c.IsName() && c.Box == nil && (word == wire.UntilChanged || word == wire.UntilSettled) {
		return word
	}
	return ""
}

func macroBlocked(macro string, blocked pad.Buttons) error {
	instead := map[string]string{pad.PauseMacro: `Leave out "end": "pause"`, pad.ResumeMacro: `Send "resume": false`}[macro]
	return code.Refusef(code.ButtonBlocked, "blocked_buttons forbids %s, which the macro %s presses, so none of the sequence ran.",
		text.List(blocked.Names()), macro).ToAgent("%s, or save another %s with set_playbook.", instead, macro)
}

// Buttons are those that the order's own steps and reflexes can press.
func (o Order) Buttons() pad.Buttons { return o.turn.Program.Held() }
