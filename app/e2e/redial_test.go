package e2e

import (
	"slices"
	"syscall"
	"testing"

	"oriel/app/internal/rig"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

func TestADecoderWithNoKeyFrameGetsANewConnection(t *testing.T) {
	t.Parallel()
	o, console := withDen(t, standin.Config{})
	session := o.Solo("den", 5)
	o.awaitSight("still")
	o.want("", holdStep(session, `{"buttons":["cross"]}`))
	console.IgnoreKeyFrameRequests(true)
	for _, decoder := range o.ffmpegs() {
		_ = syscall.Kill(decoder, syscall.SIGKILL) // if it fails, no look says so
	}
	o.awaitSight("decoder_down")
	take(t, rig.OpenFeed(t, o.FeedAddress()), 0) // a viewer who came meanwhile

	o.awaitRow("link", "", "is back")
	o.awaitSight("live", "still")
	o.want("", holdStep(session, `{"buttons":["square"]}`))
	need.Eventually(t, "input arrives again", func() bool { return console.Pad().Buttons == pad.Square })
	var story []string
	for _, event := range console.Events() {
		story = append(story, event.Kind+" "+event.Pad.String())
	}
	want := []string{"connect nothing", "pad cross", "pad nothing", "disconnect nothing", "connect nothing", "pad square"}
	if !slices.Equal(story, want) {
		t.Errorf("the console saw %q, want %q", story, want)
	}
}
