package recordings

import (
	"errors"
	"os"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/text"
)

// An agent needs no word to make a draft, so what she can put on the disk is bounded.
const (
	maxAgentDrafts     = 100
	maxAgentDraftBytes = 2 << 30
	// Her draft must leave room for the running recording to reach its end, looking at most
	// spareAhead ahead, and spareBytes beyond that.
	spareAhead = time.Hour
	spareBytes = 256 << 20
)

// AdmitDraft refuses an agent's draft of that size if hers would then be too many or too large.
func (f *Files) AdmitDraft(size int64) error {
	drafts, err := f.Store.RecordingsOfKind(Draft)
	if err != nil {
		return code.StoreFault(err)
	}
	hers := 0
	for _, draft := range drafts {
		if access.IsOwners(draft.MadeBy) {
			continue
		}
		hers++
		if file, err := os.Stat(f.Path(draft)); err == nil {
			size += file.Size()
		}
	}
	if hers >= maxAgentDrafts || size > maxAgentDraftBytes {
		return code.Refusef(code.TooMany, "An agent may have %d drafts waiting, of %d GB together, and this one would pass that.",
			maxAgentDrafts, maxAgentDraftBytes>>30).
			ToAgent("There is room again once " + text.Owner + " has published or deleted some.")
	}
	return nil
}

// SpareRecording refuses an agent's file if it would take room that the running recording needs.
func (f *Files) SpareRecording(path string, size, bytesPerSecond int64, left time.Duration) error {
	space := f.Space()
	space.Floor += spareBytes + uint64(bytesPerSecond)*uint64(min(max(left, 0), spareAhead)/time.Second)
	err := space.Check(path, uint64(size))
	if errors.Is(err, movie.ErrNoSpace) {
		return withWayToMakeRoom(code.Refusef(code.NoSpace,
			"The disk has no room for a replay: the last %d MB are kept for the recording.", space.Floor>>20))
	}
	return Trouble(err)
}

// withWayToMakeRoom adds to a refusal who can free space, and how.
func withWayToMakeRoom(r *code.Refusal) *code.Refusal {
	return r.ToAgent("Only " + text.Owner + " can delete recordings.").ToOwner("Delete some recordings on the Eyes page.")
}
