package obstest

import "fmt"

// AddMediaSource puts a network stream at the top left of the scene, at its own size, set up as the
// manual says.
func (o *OBS) AddMediaSource(address string) {
	o.t.Helper()
	o.must("CreateInput", fmt.Sprintf(`{"sceneName": "Scene", "inputName": "Oriel", "inputKind": "ffmpeg_source",
		"inputSettings": {"is_local_file": false, "input": %q, "reconnect_delay_sec": 1, "buffering_mb": 0}}`, address))
}

// ShowMedia switches to the scene with the Media Source, or to an empty one.
func (o *OBS) ShowMedia(show bool) {
	o.t.Helper()
	o.must("SetCurrentProgramScene", fmt.Sprintf(`{"sceneName": %q}`, map[bool]string{true: "Scene", false: "Empty"}[show]))
}

// AwaitMedia returns once the Media Source has played this many ms of one stream.
func (o *OBS) AwaitMedia(ms float64) {
	o.t.Helper()
	o.await("the Media Source to play", o.obs, func() bool { return o.MediaAt() >= ms })
}

// MediaAt is the time in the stream, in ms, of what the Media Source plays. It is -1 while that does
// not play.
func (o *OBS) MediaAt() float64 {
	s, err := o.request("GetMediaInputStatus", `{"inputName": "Oriel"}`)
	if err != nil || s.MediaState != "OBS_MEDIA_STATE_PLAYING" {
		return -1
	}
	return s.MediaCursor
}

// Record records the scene for this many ms at 60 frames a second, and returns the file.
func (o *OBS) Record(ms float64) string {
	o.t.Helper()
	recording := func(wanted func(status) bool) func() bool {
		return func() bool {
			s, err := o.request("GetRecordStatus", "{}")
			return err == nil && wanted(s)
		}
	}
	o.must("StartRecord", "{}")
	o.await("the recording to grow", o.obs, recording(func(s status) bool { return s.Active && s.Duration >= ms }))
	stopped, err := o.request("StopRecord", "{}")
	o.check(err)
	o.await("the recording to end", o.obs, recording(func(s status) bool { return !s.Active }))
	return stopped.Path
}
