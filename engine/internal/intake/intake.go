// Package intake checks what the owner says and what anyone asks to open, as it was typed, and puts it in the form that
// the gate and the store take. It changes nothing.
package intake

import (
	"cmp"
	"strings"
	"time"

	"oriel/engine/internal/access"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
)

// UsualEyeMinutes is how long an eye stays open when nobody says.
const UsualEyeMinutes = 60

// A Checker has no state of its own.
type Checker struct {
	Gate     *gate.Gate
	Store    store.Reader
	Play     *session.Slot
	Eyes     *eyes.Set
	Consoles consoles.Directory
}

// Minutes refuses too few, and is 0 for none. Too many are for the gate to refuse, as too_long.
func Minutes(given *int) (int, error) {
	switch {
	case given == nil:
		return 0, nil
	case *given < 1:
		return 0, wording.Between("minutes", given, 1, settings.MaxMinutes)
	}
	return *given, nil
}

// LastSaid finds the newest stored message that an instruction quotes, or nil.
func (k *Checker) LastSaid(instruction string) (*store.Word, error) {
	const longest = 16 << 10 // bytes; no message comes near, and an instruction is compared under the gate's lock
	if len(instruction) > longest {
		return nil, wording.WordNotFound()
	} else if text.Fold(instruction) == "" {
		return nil, wording.NeedsWord()
	}
	last, found, err := k.Store.LastSaid(text.Fold(instruction))
	switch {
	case err != nil:
		return nil, wording.StoreFault(err)
	case !found:
		return nil, nil
	}
	return &last, nil
}

// Eye finds an eye, and the ffmpeg that opens it.
func (k *Checker) Eye(typed string) (eye eyes.Found, ffmpeg string, err error) {
	eye, err = k.Eyes.FindCamera(typed)
	ffmpeg = checkup.FFmpegPath()
	if err == nil && ffmpeg == "" {
		err = wording.EyesNeedFFmpeg()
	}
	return eye, ffmpeg, err
}

// Looking asks the gate to look through a camera.
func Looking(camera *consent.Camera) gate.Opening {
	return gate.Opening{Ask: consent.Ask{Allows: consent.Eyes, Camera: camera}, Usual: UsualEyeMinutes}
}

// Recording asks the gate to record a camera.
func Recording(camera *consent.Camera) gate.Opening {
	return gate.Opening{Ask: consent.Ask{Allows: consent.Eyes, Camera: camera, Record: true}, Usual: settings.MaxMinutes}
}

// Publishing asks the gate to publish a clip of a camera, or with nil one of play.
func Publishing(camera *consent.Camera) gate.Opening {
	if camera == nil {
		return gate.Opening{Ask: consent.Ask{Allows: consent.Clip}}
	}
	return Recording(camera)
}

// EyeHold is a grant as the eyes keep it. now is a reading of the engine's clock.
func EyeHold(who access.Identity, grant gate.Grant, now time.Duration) eyes.Hold {
	at := store.Now()
	return eyes.Hold{
		OpenedBy: who.Label, Grounds: grant.Grounds.Kind, Words: grant.Grounds.Words(),
		OpenedAt: at, ExpiresAt: store.At(at.Add(grant.Span())), Expires: now + grant.Span(),
	}
}

const (
	maxWordLength     = 500
	maxCoachingLength = 1000
)

// Saying is a message from the owner, and what it allows.
type Saying struct {
	Text    string
	Allows  string // "play", "eyes", "clip", or empty for coaching
	Minutes int    // 0 is play_default_minutes

	// For play. Left out, the console and the title are those that the text names.
	Console, Title  string
	WholeController bool

	// For eyes. Left out, the cameras are those that the text names, or the only one.
	Eye    string
	Record bool // it allows a watch too
}

// A Word is a message as it is stored, and the cameras that it allows.
type Word struct {
	store.Word
	Cameras consent.Binding
}

// Word checks a message. Only the owner has any.
func (k *Checker) Word(who access.Identity, s Saying) (w Word, err error) {
	w.Word = store.Word{At: store.Now(), Actor: who.Label, Text: text.Clean(s.Text), Folded: text.Fold(s.Text)}
	allows := text.Fold(s.Allows)
	switch {
	case !who.May(access.Say):
		return w, wording.OwnerOnly()
	case w.Text == "":
		return w, wording.MessageMissing()
	case s.Minutes < 0 || s.Minutes > settings.MaxMinutes:
		return w, wording.Between("minutes", &s.Minutes, 1, settings.MaxMinutes)
	case allows == "" || allows == "none":
		return w, wording.Within("The message", w.Text, maxCoachingLength)
	}
	if err := wording.Within("A message that allows something", w.Text, maxWordLength); err != nil {
		return w, err
	}
	values := k.Gate.Settings()
	w.Allows, w.Minutes = allows, min(cmp.Or(s.Minutes, values.PlayDefaultMinutes), gate.Limit(values, allows))
	switch allows {
	case consent.Play:
		err = k.bindPlay(&w, s)
	case consent.Eyes:
		err = k.bindEyes(&w, s)
	case consent.Clip:
		w.Minutes = 0
	default:
		err = wording.UnknownAllows(s.Allows)
	}
	return w, err
}

func (k *Checker) bindPlay(w *Word, s Saying) error {
	w.Title, w.WholeController = text.Line(s.Title), s.WholeController
	if text.Line(s.Console) != "" {
		console, err := k.Consoles.Find(s.Console)
		if err != nil {
			return err
		}
		w.Console = console.Name
	}
	return wording.Within("title", w.Title, wording.MaxTitle)
}

func (k *Checker) bindEyes(w *Word, s Saying) error {
	if text.Line(s.Eye) == "" {
		w.Cameras = consent.Bind(w.Text, k.Eyes.Cameras())
	} else if eye, err := k.Eyes.FindCamera(s.Eye); err != nil {
		return err
	} else {
		w.Cameras = consent.Binding{Cameras: []*consent.Camera{eye.Camera}, Chosen: true}
	}
	w.Eye, w.Record = strings.Join(w.Cameras.Names(), ", "), s.Record
	return nil
}

const maxWhy = 300

// A Request is what the agent asks for: a title on a console, an eye, or the whole controller in the open session.
type Request struct {
	Console, Title  string
	WholeController bool
	Eye             string
	Record          bool // with Eye: a watch
	Minutes         *int
	Why             string
}

// Card is the request as it goes on the owner's page.
func (k *Checker) Card(who access.Identity, r Request) (c gate.Card, err error) {
	values := k.Gate.Settings()
	c = gate.Card{State: gate.CardOpen, By: who.Label, Conversation: who.Conversation, Why: text.Clean(r.Why), Record: r.Record}
	c.At = time.Now()
	c.ExpiresAt = store.At(c.At.Add(time.Duration(values.WordMinutes) * time.Minute))
	minutes, tooFew := Minutes(r.Minutes)
	o := gate.Opening{Ask: consent.Ask{Allows: consent.Play, Minutes: minutes}}
	switch {
	case r.Eye == "" && !r.Record:
		err = k.aimAtPlay(&c, r)
	case r.Title != "":
		err = wording.TitleOrEye()
	default:
		var eye eyes.Found
		eye, err = k.Eyes.FindCamera(r.Eye)
		c.Eye, c.Camera = eye.Name, eye.Camera
		o.Allows, o.Usual = consent.Eyes, UsualEyeMinutes
	}
	if err := cmp.Or(tooFew, err, wording.Within("why", c.Why, maxWhy)); err != nil {
		return c, err
	}
	c.Minutes, err = gate.Span(values, o, 0)
	return c, err
}

// aimAtPlay fills in what a card asks to play. The whole controller, for no other game, is for the session that is open.
func (k *Checker) aimAtPlay(c *gate.Card, r Request) error {
	c.WholeController = r.WholeController
	unnamedOr := func(typed, name string) bool { return text.Line(typed) == "" || text.Fold(typed) == text.Fold(name) }
	if s, err := k.Play.Open(); err == nil && r.WholeController && unnamedOr(r.Title, s.Title) && unnamedOr(r.Console, s.Console) {
		c.Console, c.Title, c.InSession = s.Console, s.Title, s.View().ID
		return nil
	}
	title, badTitle := wording.Title(r.Title)
	console, unpaired := k.Consoles.Find(r.Console)
	c.Console, c.Title = console.Name, title
	return cmp.Or(badTitle, unpaired)
}
