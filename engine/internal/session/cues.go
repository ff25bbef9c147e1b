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
	wanted, places := cue.Uncut(cues)
	if len(wanted) > cue.MaxPatches {
		return code.Refusef(code.BadArgs, "like: %d new patches are too many; use at most %d at a time.", len(wanted), cue.MaxPatches)
	}
	for i, written := range wanted {
		patch, err := l.cut(ctx, written)
		if err != nil {
			return err
		}
		for _, place := range places[i] {
			*place = patch
		}
	}
	return refuseMistake(cue.CheckSet(cues))
}

// maxCuts is how many patches a session remembers having cut. It then starts again.
const maxCuts = 256

// cut gives its pixels to a patch that names one of the session's pictures. The hands are asked
// only once, since an agent sends the same patch with turn after turn.
func (l *Looks) cut(ctx context.Context, written cue.Patch) (patch cue.Patch, err error) {
	key := fmt.Sprint(written.Crop, written.Picture)
	if l.locked(func() { patch = l.cuts[key] }); patch.Cut() {
		return patch, nil
	}
	seen, err := l.Look(ctx, wire.Look{Cut: []cue.Patch{written}})
	if err != nil || len(seen.Patches) == 0 {
		return written, err
	}
	l.locked(func() {
		if len(l.cuts)%maxCuts == 0 {
			l.cuts = map[string]cue.Patch{}
		}
		l.cuts[key] = seen.Patches[0]
	})
	return seen.Patches[0], nil
}

func refuseMistake(err error) error {
	if mistake, ok := errors.AsType[*cue.Mistake](err); ok {
		return code.Refuse(code.BadArgs, mistake)
	}
	return err
}

// CutPatch cuts a patch from a picture of the open session.
func (sl *Slot) CutPatch(ctx context.Context, written cue.Patch) (cue.Patch, error) {
	s, err := sl.Open()
	if err != nil {
		return written, code.Refusef(code.BadArgs, "A new patch is cut from a picture of the game that is being played, and none is.")
	}
	return s.Looks.cut(ctx, written)
}
