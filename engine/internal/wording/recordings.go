package wording

import (
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/hands/wire"
)

const RecordingPlay = "Began to record the session."

// A PlayRecording is what Stop recording did about the recording of play.
type PlayRecording string

const (
	StoppedRecordingPlay PlayRecording = "Stopped recording play, for the rest of this session. Play goes on."
	LeftRecordingPlay    PlayRecording = "No watch was recording. The recording of play stays on, and only " + owner + " stops that."
)

const TriesAgain = "Recording begins again by itself as soon as it can."

func NotRecordingPlay(why string) string {
	return sentences("Play goes on, but it is not being recorded.", why, TriesAgain)
}

func RecordingPlayAgain(missed time.Duration) string {
	return fmt.Sprintf("Play is being recorded again, after a gap of %.0f s.", missed.Seconds())
}

// PlayNotRecorded says why there is nothing to cut in an open session.
func PlayNotRecorded(on, stopped bool, trouble string) *Refusal {
	switch {
	case !on:
		return say("Play is not being recorded, since the setting record_play is off.").refusal(code.NoWatch)
	case stopped:
		return say("Play is not being recorded, since Stop recording was pressed in this session.").refusal(code.NoWatch)
	case trouble != "":
		return say("Play is not being recorded. %s", trouble).refusal(code.NoWatch)
	}
	return say("The recording has not begun yet. Try again in a moment.").refusal(code.NoWatch)
}

// NoRoom passes on the figures of a disk that is at its floor.
func NoRoom(err error) *Refusal { return say("There is no room: %s.", err).refusal(code.NoSpace) }

func PictureNotCoded() *Refusal {
	return say("ffmpeg could not code the picture. It needs libx264; `oriel doctor` and Oriel's log say more.").refusal(code.FFmpegMissing)
}

// Why a watch is lost, where its camera and its disk are not the cause.
const (
	WatchEndedByAgent = "The agent stopped it. What was recorded until then is kept."
	WatchEndedByCrash = "Oriel stopped unexpectedly while it recorded. What was recorded until then is kept."
)

// ShownMoments and NoMoments follow what was saved.
func ShownMoments(moments int) string {
	return " The picture shows " + count(moments, "moment") + " of it."
}

const NoMoments = " No picture of it could be made; Oriel's log says why."

func TooManyDrafts(most, gigabytes int) *Refusal {
	return say("An agent may have %d drafts waiting, of %d GB together, and this one would pass that.", most, gigabytes).
		toAgent("There is room again once " + owner + " has published or deleted some.").refusal(code.TooMany)
}

func RoomIsForRecording(megabytes uint64) *Refusal {
	return say("The disk has no room for a replay: the last %d MB are kept for the recording.", megabytes).makeRoom().refusal(code.NoSpace)
}

func PublishingNeedsFFmpeg() *Refusal {
	return say("Publishing a clip of play needs ffmpeg, for its sound. %s", wire.InstallFFmpeg).refusal(code.FFmpegMissing)
}

func SoundNotCoded() *Refusal {
	return say("The clip was not published, since ffmpeg could not code its sound. Oriel's log says why.").refusal(code.FFmpegMissing)
}
