package handlers

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"os"
	"strconv"
	"time"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/handlers/internal/view"
	"oriel/hands/video"
)

// pictureBeat is the least time between two pictures of the console, or of one eye.
const pictureBeat = 100 * time.Millisecond

// look lets viewers who ask within one beat share a look, so twenty cost the hands no more than one.
func (p *Page) look(eye string, width int) (engine.Result, error) {
	result, err, _ := p.looks.Do(strconv.Itoa(width)+" "+eye, func() (any, error) {
		// It waits for the beat and then looks, since a cached picture could outlast a stop.
		time.Sleep(time.Until(time.Now().Truncate(pictureBeat).Add(pictureBeat)))
		ctx, cancel := context.WithTimeout(p.alive, 3*time.Second)
		defer cancel()
		return p.engine.Preview(ctx, eye, video.View{Width: width})
	})
	return result.(engine.Result), err
}

// picture is the console's picture, or an open eye's.
func (p *Page) picture(w http.ResponseWriter, r *http.Request) error {
	width, err := queryID(r, "width")
	if err != nil {
		return err
	}
	result, err := p.look(asked(r, "eye"), int(width))
	if code.IsRefusal(err) && r.URL.Query().Has("quiet") {
		w.WriteHeader(http.StatusNoContent) // the script keeps asking, so a missing picture is no error
		return nil
	} else if err != nil {
		return err
	}
	if looked, ok := result.Data.(info.Looked); ok {
		w.Header().Set("Oriel-Caption", view.Caption(looked.Sight))
	}
	writeJPEG(w, result.Image.Bytes)
	return nil
}

func (p *Page) thumbnail(w http.ResponseWriter, r *http.Request) error {
	jpeg, found, err := p.records.Thumbnail(pathID(r))
	if !found {
		return cmp.Or(err, notFound("picture"))
	}
	writeJPEG(w, jpeg)
	return nil
}

func writeJPEG(w http.ResponseWriter, jpeg []byte) {
	w.Header().Set("Content-Type", "image/jpeg")
	w.Header().Set("Content-Length", strconv.Itoa(len(jpeg)))
	_, _ = w.Write(jpeg) // a browser that has left needs no picture
}

// A playable is a recording with its file's size as of now, since a player needs a file that does not
// grow under it.
type playable struct {
	info.Recording
	Size int64
}

func loadRecording(p *Page, r *http.Request) (any, error) {
	recording, err := p.engine.Recording(pathID(r))
	return p.playable(recording), err
}

// video is a recording's file, whole or by Range.
func (p *Page) video(w http.ResponseWriter, r *http.Request) error {
	recording, err := p.engine.Recording(pathID(r))
	if err != nil {
		return err
	}
	size, err := queryID(r, "size")
	if err != nil {
		return err
	}
	file, err := p.engine.OpenRecording(recording, size)
	if err != nil {
		return err
	}
	defer file.Close()
	if r.URL.Query().Has("download") {
		offerDownload(w, recording.Kind+"-"+recording.File)
	}
	w.Header().Set("Content-Type", "video/mp4")
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}

// playable reads a recording's present size.
func (p *Page) playable(recording info.Recording) playable {
	shown := playable{Recording: recording}
	if file, err := os.Stat(p.engine.RecordingPath(recording)); err == nil {
		shown.Size = file.Size()
	}
	return shown
}

func offerDownload(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
