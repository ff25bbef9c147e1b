package eyes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"oriel/engine/internal/movie"
	"oriel/hands/video"
)

const shownMoments = 6

// Last is the end of the recording, or all of a shorter one. It works during the recording and after it.
func (r *Recording) Last(length time.Duration) (movie.Clip, error) { return r.file.Last(length) }

// Moments tiles frames spread from a saved clip's first to its last, and says when each is shown.
func Moments(ctx context.Context, ffmpeg, path string, frames []time.Duration) (video.Picture, []time.Duration, error) {
	count := min(shownMoments, len(frames))
	times, tiles := make([]time.Duration, count), make([]video.Tile, count)
	for i := range count {
		times[i] = frames[i*(len(frames)-1)/max(1, count-1)]
		// Each has an ffmpeg of its own, since they may differ in size. It seeks, so that a long clip is not decoded whole.
		out, err := output(ctx, ffmpeg, append([]string{
			"-threads", "1", "-ss", fmt.Sprintf("%dms", max(0, times[i].Milliseconds()-1)), "-f", "mp4", "-i", "file:" + path,
			"-an", "-frames:v", "1", "-vf", scaleFilter(640),
		}, plainOutput...))
		frame, unread := readFirstFrame(bytes.NewReader(out))
		if unread != nil {
			return video.Picture{}, nil, errors.Join(err, fmt.Errorf("there is no frame at %v", times[i]))
		}
		tiles[i] = video.Tile{Image: frame, Label: fmt.Sprintf("%.1f s", times[i].Seconds())}
	}
	picture, err := video.Tiles(tiles, video.View{})
	return picture, times, err
}

// AAC codes a saved clip's sound for movie.Clip.WithAAC.
func AAC(ctx context.Context, ffmpeg, path string) ([]byte, error) {
	return output(ctx, ffmpeg, append([]string{"-f", "mp4", "-i", "file:" + path},
		strings.Fields("-vn -af aresample=async=1:first_pts=0 -ar 48000 -ac 2 -c:a aac -b:a 160k -f adts pipe:1")...))
}

// output runs ffmpeg to its end. Its error quotes ffmpeg, and so is for the log alone.
func output(ctx context.Context, ffmpeg string, args []string) ([]byte, error) {
	p, err := startFFmpeg(ffmpeg, nil, nil, args...)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.interrupt)()
	out, err := io.ReadAll(p.out)
	if err == nil {
		<-p.exited
		err = p.status
	}
	if complaint := p.end(); err != nil {
		return nil, because(errors.Join(ctx.Err(), err).Error(), complaint)
	}
	return out, nil
}
