package door

import (
	"cmp"
	"time"

	"oriel/engine"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
)

type askArgs struct {
	Console         string `json:"console,omitempty" jsonschema:"From list_consoles."`
	Title           string `json:"title,omitempty" jsonschema:"The game."`
	WholeController bool   `json:"whole_controller,omitempty" jsonschema:"Ask for PS and Create too; alone, for the open session."`
	Eye             string `json:"eye,omitempty" jsonschema:"In place of console and title: the eye that you ask to look through."`
	Record          bool   `json:"record,omitempty" jsonschema:"Record the eye too."`
	Minutes         *int   `json:"minutes,omitempty" jsonschema:"1 to 480 (60)."`
	Why             string `json:"why,omitempty" jsonschema:"Up to 300 characters."`
	Wait            wait   `json:"wait,omitempty" jsonschema:"Seconds, up to 25 (0)."`
}

func askDad(c call, a *askArgs) (engine.Result, error) {
	request := engine.Request{Console: a.Console, Title: a.Title, WholeController: a.WholeController, Eye: a.Eye, Record: a.Record, Minutes: a.Minutes, Why: a.Why}
	return c.AskDad(c.ctx, c.by, request, a.Wait.duration())
}

type awaitArgs struct {
	Card ID    `json:"card,omitempty" jsonschema:"From ask_dad (the latest)."`
	Wait *wait `json:"wait,omitempty" jsonschema:"Seconds, up to 25 (25)."`
}

func awaitDad(c call, a *awaitArgs) (engine.Result, error) {
	limit := engine.MaxWait
	if a.Wait != nil {
		limit = a.Wait.duration()
	}
	return c.AwaitDad(c.ctx, c.by, int64(a.Card), limit)
}

type game struct {
	Console string `json:"console" jsonschema:"From list_consoles."`
	Title   string `json:"title" jsonschema:"The game, as the owner wrote it."`
}

type span struct {
	Minutes *int `json:"minutes,omitempty" jsonschema:"Within the word's."`
}

type openArgs struct {
	game
	span
}

func openPlay(c call, a *openArgs) (engine.Result, error) {
	return c.OpenPlay(c.by, engine.Open{Console: a.Console, Title: a.Title, Minutes: a.Minutes, Instruction: c.word})
}

type pressArgs struct {
	game
	Button string `json:"button" jsonschema:"Such as cross."`
}

func pressOnce(c call, a *pressArgs) (engine.Result, error) {
	return c.PressOnce(c.ctx, c.by, engine.Open{Console: a.Console, Title: a.Title, Instruction: c.word}, a.Button)
}

type view struct {
	Width   int         `json:"width,omitempty" jsonschema:"Pixels, 16 to 2000 (640, or a crop's own)."`
	Quality int         `json:"quality,omitempty" jsonschema:"JPEG, 1 to 100."`
	Crop    *[4]float64 `json:"crop,omitempty" jsonschema:"[x, y, width, height] in fractions, from the top left."`
}

type playArgs struct {
	Session string `json:"session" jsonschema:"The id of the open session, so that a late call cannot drive the next one."`
	pad.Sequence
	Wait      *bool    `json:"wait,omitempty" jsonschema:"False answers at once. Else it waits for the steps, up to 25 s."`
	Look      bool     `json:"look,omitempty" jsonschema:"Return a picture taken after the steps."`
	Until     *cue.Cue `json:"until,omitempty" jsonschema:"changed, settled or a cue: hold the picture back until then. Implies look."`
	TimeoutMS int      `json:"timeout_ms,omitempty" jsonschema:"With until, up to 25000 (3000)."`
	Moments   int      `json:"moments,omitempty" jsonschema:"Tile 2 to 6 moments of the steps, to see motion. Implies look."`
	Resume    *bool    `json:"resume,omitempty" jsonschema:"False stays in the pause menu, and presses no resume first."`
	GameIs    string   `json:"game_is,omitempty" jsonschema:"paused or running, only if the last answer had that wrong."`
	Follows   bool     `json:"follows,omitempty" jsonschema:"For a client's queue: wait up to 5 s for the steps before, and be refused if anything has let go since they were sent."`
	Say       string   `json:"say,omitempty" jsonschema:"A line for the audience, up to 200 characters."`
	Goal      string   `json:"goal,omitempty" jsonschema:"What you are trying to do; it stands until changed."`
	view
}

func play(c call, a *playArgs) (engine.Result, error) {
	return c.Play(c.ctx, c.by, engine.PlayRequest{
		Session: a.Session, Sequence: a.Sequence, Wait: *cmp.Or(a.Wait, new(true)), Look: a.Look, View: video.View(a.view),
		Until: a.Until, Timeout: time.Duration(a.TimeoutMS) * time.Millisecond, Moments: a.Moments,
		StayPaused: a.Resume != nil && !*a.Resume, GameIs: a.GameIs, Say: a.Say, Goal: a.Goal, Follows: a.Follows,
	})
}

type waitArgs struct {
	Seconds *wait    `json:"seconds,omitempty" zero:"alone" jsonschema:"At most, up to 25 (25)."`
	Until   *cue.Cue `json:"until,omitempty" jsonschema:"A cue to wake for."`
	Look    bool     `json:"look,omitempty" jsonschema:"Return a picture."`
}

func waitFor(c call, a *waitArgs) (engine.Result, error) {
	return c.Wait(c.ctx, c.by, engine.Wait{For: cmp.Or(a.Seconds, new(wait(engine.MaxWait.Seconds()))).duration(), Until: a.Until, Look: a.Look})
}
