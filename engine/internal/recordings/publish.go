package recordings

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

// codeLimit is the time allowed for encoding sound. The longest clip needs only a fraction of it.
const codeLimit = time.Minute

// IntoClips moves a draft's file to the clips folder. If record fails, the file stays a draft.
func (f *Files) IntoClips(ctx context.Context, draft store.Recording, record func(clip store.Recording) error) error {
	clip := draft
	clip.Kind = Clip
	if err := f.makeRoom(Clip); err != nil {
		return err
	}
	for _, r := range []store.Recording{draft, clip} {
		if err := f.MarkPending(r); err != nil {
			return err
		}
		defer f.Resolve(r)
	}
	// The draft is removed last, so that after a crash the file is wherever the record says.
	var err error
	if opus, is := movie.ReadOpusClip(f.Path(draft)); is {
		opus, err = withAAC(ctx, opus, f.Path(draft))
		if err == nil {
			clip.Seconds, err = opus.Length().Seconds(), opus.Save(ctx, f.Path(clip), f.Space())
		}
	} else {
		err = os.Link(f.Path(draft), f.Path(clip))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return code.Refusef(code.NotFound, "That draft's file is no longer in Oriel's folder.")
	case err != nil && !errors.Is(err, fs.ErrExist):
		return Trouble(err)
	}
	return record(clip)
}

// withAAC re-encodes a clip's sound as AAC, which editors and phones take. The picture is copied.
func withAAC(ctx context.Context, clip movie.Clip, path string) (movie.Clip, error) {
	ffmpeg := eyes.FFmpegPath()
	if ffmpeg == "" {
		return movie.Clip{}, code.Refusef(code.FFmpegMissing, "Publishing a clip of play needs ffmpeg, for its sound. %s",
			wire.InstallFFmpeg)
	}
	ctx, cancel := context.WithTimeout(ctx, codeLimit)
	defer cancel()
	sound, err := eyes.AAC(ctx, ffmpeg, path)
	if err == nil {
		clip, err = clip.WithAAC(sound)
	}
	if err != nil {
		slog.Warn("a clip's sound was not coded", "err", err)
		return movie.Clip{}, code.Refusef(code.FFmpegMissing,
			"The clip was not published, since ffmpeg could not code its sound. Oriel's log says why.")
	}
	return clip, nil
}
