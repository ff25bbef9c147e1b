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

// What a player can say of the game, where Oriel's belief is wrong.
const (
	gamePaused  = "paused"
	gameRunning = "running"
)

// A Request is a sequence and all that goes with it, as a player writes it.
type Request struct {
	Session  string
	Purpose  string // of the one-off session that it is for
	Sequence pad.Sequence
	Wait     bool
	Look     bool // whatever else shapes the picture implies it
	View     video.View
	Until    *cue.Cue      // holds the picture back; the names "changed" and "settled" are not the playbook's
	Timeout  time.Duration // of Until; 0 is the default
	Moments  int

	Follows    bool // it was planned together with the last input, so it waits for that one's steps, and is dropped if that was let go
	StayPaused bool
	GameIs     string // "", "paused" or "running"
	Say, Goal  string
}

// followLimit is how long an input that follows waits for steps that began late.
const followLimit = 5 * time.Second

// An Order is a Request that has been checked whole.
type Order struct {
	Request
	Program   pad.Program  // with its resume, which Send drops unless the game is paused
	pause     *pad.Program // nil unless the sequence ends with one
	pausedCue *cue.Cue     // the playbook's, if it has one
	LookNow   bool         // the answer does not wait, and has the present picture
	picture   *wire.Look   // nil unless one is to be taken after the steps
	steps     string       // in one line
	epoch     uint32       // in which it was asked for
}

// Prepare checks a request against a playbook and the session's pictures, and returns once it can be sent.
func (s *Session) Prepare(ctx context.Context, r Request, book pad.Playbook) (Order, error) {
	r.Say, r.Goal, r.GameIs = text.Line(r.Say), text.Line(r.Goal), text.Fold(r.GameIs)
	if err := cmp.Or(code.CheckLength("say", r.Say, maxLine), code.CheckLength("goal", r.Goal, maxLine)); err != nil {
		return Order{}, err
	}
	o := Order{Request: r}
	var before *Input
	s.with(func(st *state) { o.epoch, before = st.epoch, st.latest })
	if r.Follows {
		if before == nil {
			return Order{}, InputDropped()
		}
		select {
		case <-before.done:
		case <-time.After(followLimit):
		case <-ctx.Done():
			return Order{}, InputDropped()
		}
	}
	if err := o.compile(book); err != nil {
		return Order{}, code.Refuse(code.BadArgs, err)
	}
	if err := s.readyCues(ctx, o.Program.Cues, book); err != nil {
		return Order{}, err
	}
	if o.picture != nil && o.picture.UntilCue != nil {
		if err := s.readyCues(ctx, []cue.Cue{*o.picture.UntilCue}, book); err != nil {
			return Order{}, err
		}
	}
	s.awaitPause()
	if o.GameIs == "" {
		s.CheckPause(ctx, book)
	}
	return o, nil
}

// compiling bounds the memory of requests that are small themselves, and each open a large macro.
var compiling = make(chan struct{}, 3)

func (o *Order) compile(book pad.Playbook) (err error) {
	compiling <- struct{}{}
	defer func() { <-compiling }()
	o.Program, err = book.Compile(o.Sequence, !o.StayPaused)
	if err != nil {
		return err
	}
	if o.Sequence.Pauses() {
		pause, err := book.CompilePause()
		if err != nil {
			return err
		}
		if err := cue.CheckTogether(pause.Cues); err != nil { // an imported one may be past the limits
			return cue.Within(err, `macro "pause"`)
		}
		o.pause = &pause
	}
	o.pausedCue = book.Paused()
	switch {
	case o.Moments < 0 || o.Moments > video.MaxMoments:
		return fmt.Errorf(`moments takes 1 to %d. Example: "moments": 4`, video.MaxMoments)
	case o.Timeout < 0 || o.Timeout > MaxWait:
		return fmt.Errorf(`timeout_ms takes at most %d. Example: "until": "changed", "timeout_ms": 5000`, MaxWait.Milliseconds())
	case o.GameIs != "" && o.GameIs != gamePaused && o.GameIs != gameRunning:
		return errors.New(`game_is takes "paused" or "running". Example: "game_is": "running"`)
	}
	steps := o.Program
	steps.Resume = nil
	o.steps = steps.String()
	if err := o.View.Check(); err != nil {
		return err
	}
	return o.compilePicture(book)
}

// compilePicture also takes one that only a later wait will fetch.
func (o *Order) compilePicture(book pad.Playbook) error {
	shaped := o.Until != nil || o.Moments > 0
	o.LookNow = !o.Wait && (o.Look || shaped)
	o.Look = o.Wait && o.Look || shaped || o.pause != nil || o.Program.Snaps() > 0 || o.Program.Collect != nil
	if !o.Look {
		return nil
	}
	o.picture = &wire.Look{View: o.View, Timeout: afterTimeout}
	if o.Until == nil {
		return nil
	}
	o.picture.Timeout, o.picture.Until = cmp.Or(o.Timeout, untilTimeout), screenWord(*o.Until)
	if o.picture.Until != "" {
		return nil
	}
	whole, err := book.Resolve(*o.Until)
	if err != nil && o.Until.IsName() {
		return fmt.Errorf(`until takes "changed", "settled" or a cue, and %w`, err)
	}
	o.picture.UntilCue = &whole
	return cue.Within(err, "until")
}

// looksAfter reports whether the screen is read after the steps: for a picture, or to answer whether they left the pause menu.
func (o *Order) looksAfter() bool {
	return o.picture != nil || o.Wait && o.StayPaused && o.pausedCue != nil
}

// screenWord is wire.UntilChanged or wire.UntilSettled for a cue that is only that word, and otherwise empty.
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
