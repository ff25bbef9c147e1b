package session

import (
	"context"
	"errors"
	"fmt"

	"oriel/engine/code"
	"oriel/engine/internal/games"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// ResolveCues gives a list of cues as they are written, ready to be read.
func (l *Looks) ResolveCues(ctx context.Context, written []cue.Cue, book pad.Playbook) (cues []cue.Cue, err error) {
	for i, c := range written {
		resolved, err := book.Resolve(c)
		if err != nil {
			return nil, refuseMistake(cue.Within(err, fmt.Sprint("cue ", i+1)))
		}
		cues = append(cues, resolved)
	}
	return cues, l.readyCues(ctx, cues, book)
}

// readyCues gives the patches of resolved cues their pixels, in place, and holds the cues to the limits of one set.
func (l *Looks) readyCues(ctx context.Context, cues []cue.Cue, book pad.Playbook) error {
	if err := games.Recall(book, cues); err != nil {
		return code.Refuse(code.BadArgs, err)
	}
	if err := l.cutPatches(ctx, cues); err != nil {
		return err
	}
	return refuseMistake(cue.CheckSet(cues))
}

// cutPatches gives their pixels, in place, to the patches that name one of the session's pictures.
func (l *Looks) cutPatches(ctx context.Context, cues []cue.Cue) error {
	return refuseMistake(cue.CutPatches(cues, func(wanted []cue.Patch) ([]cue.Patch, error) {
		seen, err := l.Look(ctx, wire.Look{Cut: wanted})
		return seen.Patches, err
	}))
}

func refuseMistake(err error) error {
	if mistake, ok := errors.AsType[*cue.Mistake](err); ok {
		return code.Refuse(code.BadArgs, mistake)
	}
	return err
}

// CutPatches is that of the open session. With none, no patch may name a picture.
func (sl *Slot) CutPatches(ctx context.Context, cues []cue.Cue) error {
	if s, err := sl.Open(); err == nil {
		return s.Looks.cutPatches(ctx, cues)
	}
	if cue.CutPatches(cues, func([]cue.Patch) ([]cue.Patch, error) { return nil, patchNeedsPlay() }) != nil {
		return patchNeedsPlay()
	}
	return nil
}

func patchNeedsPlay() error {
	return code.Refusef(code.BadArgs, "A new patch is cut from a picture of the game that is being played, and none is.")
}
