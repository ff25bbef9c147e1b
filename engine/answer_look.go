package engine

import (
	"cmp"
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	staleAfter = time.Second
	jpegMIME   = "image/jpeg"

	// MaxLookMoments is how many tiles a look may ask for.
	MaxLookMoments = 9
	// pastTimeout is how long the hands may take to read cues along the past.
	pastTimeout = 20 * time.Second
)

// Looking is one call of Look. All but Eye and View are for the console alone.
type Looking struct {
	Eye                   string
	View                  video.View
	Cues                  []cue.Cue
	Grid, Marks, Brighten bool
	Moments               int

	// These are times in the history, counted as in wire.Past. A ToMS of 0 is the newest frame.
	AtMS, FromMS *int
	ToMS         int
}

// past is the part of the history that the look asks for, or nil for the present.
func (l Looking) past() *wire.Past {
	const day = 24 * 60 * 60 * 1000 // This is beyond any history, and short of an overflow.
	at := func(ms int) time.Duration { return time.Duration(min(max(ms, -day), day)) * time.Millisecond }
	switch {
	case l.AtMS != nil:
		return &wire.Past{From: at(*l.AtMS), To: at(*l.AtMS)}
	case l.FromMS != nil:
		return &wire.Past{From: at(*l.FromMS), To: at(cmp.Or(l.ToMS, -1))}
	case l.ToMS > 0:
		return &wire.Past{To: at(l.ToMS)}
	case l.ToMS < 0:
		return &wire.Past{From: at(-day), To: at(l.ToMS)}
	}
	return nil
}

type seen struct {
	session.Sight
	screen string
	cues   []wire.Tried
	image  *record.Image
}

// sightOf says what a picture is worth. One of a game that has been paused since is as good at any age.
func (e *Engine) sightOf(state string, age time.Duration, paused bool) session.Sight {
	s := session.Sight{State: state, AgeMS: session.Millis(age), Black: state == wire.SightBlack}
	s.Stale = state == wire.SightStalled || state == wire.SightLinkDown || state == wire.SightDecoderDown ||
		age > staleAfter && !paused && state != wire.SightStill && state != wire.SightPast
	if e.gate.Settings().SpoilerGuard {
		s.Reminder = "spoiler guard: speak only of what has been on screen"
	}
	return s
}

// jpegImage is a picture as it goes beside an answer.
func jpegImage(p video.Picture) *record.Image {
	return &record.Image{MIME: jpegMIME, Bytes: p.JPEG, Width: p.Width, Height: p.Height}
}

func (l Looking) check() error {
	switch {
	case l.Moments < 0 || l.Moments > MaxLookMoments:
		return code.Refusef(code.BadArgs, `moments takes 2 to %d. Example: "moments": 4`, MaxLookMoments)
	case l.AtMS != nil && (l.FromMS != nil || l.ToMS != 0 || l.Moments > 1):
		return code.Refusef(code.BadArgs, `at_ms is one frame, so it takes no from_ms, to_ms or moments. For tiles, leave it out. `+
			`Example: "from_ms": -2000, "to_ms": -500, "moments": 4`)
	case text.Line(l.Eye) != "" && (len(l.Cues) > 0 || l.Grid || l.Marks || l.Moments > 0 || l.Brighten || l.past() != nil):
		return code.Refusef(code.BadArgs, "cues, grid, marks, brighten, moments and times are for the console's picture. "+
			"Leave them out to look through an eye.")
	}
	if err := l.View.Check(); err != nil {
		return code.Refuse(code.BadArgs, err)
	}
	return nil
}

// cuesOf readies the cues to try. Marks with no cues are those of the playbook, as many as one look can take.
func (e *Engine) cuesOf(ctx context.Context, s *session.Session, l Looking) ([]cue.Cue, error) {
	if len(l.Cues) == 0 && !l.Marks {
		return nil, nil
	}
	book, err := e.games.Book(s.Title)
	if err != nil {
		return nil, err
	}
	if len(l.Cues) == 0 {
		return cue.Sample(book.Cues), nil
	}
	return s.Looks.ResolveCues(ctx, l.Cues, book)
}

// Look shows the agent the console's picture, or that of an open eye.
func (e *Engine) Look(ctx context.Context, by Actor, l Looking) (Result, error) {
	result, err := e.look(ctx, by, l, true)
	if code.Is(err, code.EyesClosed) {
		err = e.logRefusal(by, kind.GateRefused, "a look through "+text.Quote(l.Eye), err)
	}
	return result, err
}

// Preview is Look for the owner's page. It is not measured and leaves no row.
func (e *Engine) Preview(ctx context.Context, eye string, view video.View) (Result, error) {
	return e.look(ctx, Dad(), Looking{Eye: eye, View: view}, false)
}

// look gives the console's picture, or that of an open eye. A measured one is the agent's.
func (e *Engine) look(ctx context.Context, by Actor, l Looking, measured bool) (Result, error) {
	if err := l.check(); err != nil {
		return Result{}, err
	}
	if text.Line(l.Eye) != "" {
		return e.lookThrough(ctx, l.Eye, l.View)
	}
	s, err := e.play.Open()
	if err != nil {
		return Result{}, err
	}
	cues, err := e.cuesOf(ctx, s, l)
	if err != nil {
		return Result{}, err
	}
	if book, err := e.games.Book(s.Title); err == nil && measured { // The picture stands without the store.
		s.Turns.SharePausedCue(book)
	}
	look := wire.Look{View: l.View, Cues: cues, Grid: l.Grid, Marks: l.Marks, Brighten: l.Brighten, Moments: l.Moments}
	if look.Past = l.past(); look.Past != nil {
		look.Timeout = pastTimeout
	}
	seen, err := e.see(ctx, s, look, measured)
	if err != nil {
		return Result{}, err
	}
	var tried []info.TriedCue
	for i, read := range seen.cues {
		tried = append(tried, info.TriedCue{Cue: cues[i].String(), Reading: read.Reading, Colors: read.Colors, Parts: read.Marks})
		if look.Past != nil && l.AtMS == nil {
			tried[i].Along = along(read)
		}
	}
	now := s.View()
	line := text.StatusLine(text.Clip(s.Title, 40), seen.Phrase(),
		text.When(len(tried) < len(cues), "no cue was read, since this frame cannot be trusted"),
		text.When(l.Moments > 1 && seen.MomentsMS == nil, "no other moment since your last picture differs"),
		text.When(l.Grid && l.View.Crop != nil, "yellow rulers are of this picture, for like; cyan of the frame, for box"),
		standing(now), text.When(e.gate.Stands(gate.Manual), inManual), text.TimeLeft(now.Left, true), seen.Reminder)
	data := info.Looked{
		Session: record.ID(now.ID), Pad: new(now.Held.Step()), Pause: info.PauseOf(now),
		SecondsLeft: int(now.Left.Seconds()), Cues: tried, Sight: seen.Sight,
	}
	return Result{ID: data.Session, Image: seen.image, Summary: e.summary(by, line), Data: data}, nil
}

func along(read wire.Tried) *info.Along {
	a := &info.Along{Values: read.Values, Lowest: read.Low, Highest: read.High, TimesTrue: read.Times}
	for _, span := range read.Truths {
		a.TrueMS = append(a.TrueMS, [2]int64{span[0].Milliseconds(), span[1].Milliseconds()})
	}
	return a
}

// see asks the hands for a picture. A measured one is the agent's, and counts in the session's report.
func (e *Engine) see(ctx context.Context, s *session.Session, look wire.Look, measured bool) (*seen, error) {
	ask := s.Looks.Preview
	if measured {
		ask = s.Looks.Look
	}
	got, err := ask(ctx, look)
	if err != nil {
		return nil, err
	}
	// Only a true picture of the present is filed with the input before it.
	return e.seenOf(s, got, measured && look.Past == nil && !look.Brighten), nil
}

func (e *Engine) seenOf(s *session.Session, got wire.Seen, measured bool) *seen {
	seen := &seen{Sight: e.sightOf(got.Sight, e.clock()-got.Arrived, got.Paused), screen: got.Screen, cues: got.Cues}
	seen.TimedOut, seen.Tiles = got.TimedOut, got.Places
	seen.Snaps, seen.Views, seen.TilesDropped, seen.MoreTiles = got.Tiles.Snaps, got.Tiles.Views, got.Tiles.Dropped, got.Tiles.More
	seen.TilesAlike, seen.KeptMS = got.Tiles.Alike, got.Kept.Milliseconds()
	for _, held := range got.Pads {
		seen.Pads = append(seen.Pads, held.Step())
	}
	for _, at := range got.Moments {
		seen.MomentsMS = append(seen.MomentsMS, at.Milliseconds())
	}
	if len(got.JPEG) == 0 {
		return seen
	}
	seen.image = &record.Image{ID: got.Picture, MIME: jpegMIME, Bytes: got.JPEG, Width: got.Width, Height: got.Height}
	if measured {
		s.Looks.Shown(got.JPEG, seen.AgeMS)
	}
	return seen
}

func (e *Engine) lookThrough(ctx context.Context, typed string, view video.View) (Result, error) {
	name, err := e.eyes.Find(typed)
	if err != nil {
		return Result{}, err
	}
	device, _ := e.eyes.Device(name, e.clock())
	if device == nil {
		return Result{}, eyeClosed(name)
	}
	shot, err := device.Look(ctx, view)
	still, left := e.eyes.Device(name, e.clock())
	switch {
	case still != device:
		return Result{}, eyeClosed(name)
	case err != nil:
		return Result{}, eyes.Refusal(err)
	}
	state := wire.SightLive
	if shot.Black {
		state = wire.SightBlack
	}
	sight := e.sightOf(state, time.Since(shot.Arrived), false)
	return Result{
		ID: name, Image: jpegImage(shot), Summary: text.StatusLine(name, sight.Phrase(), text.TimeLeft(left, false), sight.Reminder),
		Data: info.Looked{Eye: name, SecondsLeft: int(left.Seconds()), Sight: sight},
	}, nil
}

func eyeClosed(name string) error {
	return code.Refusef(code.EyesClosed, "%s is closed.", name).
		ToAgent("It opens on " + text.Owner + "'s word: call ask_dad with eye, or open_eyes.")
}
