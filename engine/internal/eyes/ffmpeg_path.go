package eyes

import "os/exec"

// FFmpegPath looks ffmpeg up afresh, so that installing it needs no restart. It is empty when
// there is none.
func FFmpegPath() string {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return ""
	}
	return path
}
