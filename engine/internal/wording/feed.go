package wording

import (
	"oriel/engine/code"
	"oriel/hands/wire"
)

func FeedNeedsFFmpeg() *Refusal {
	return say("The feed needs ffmpeg, which is not installed. %s", wire.InstallFFmpeg).refusal(code.FFmpegMissing)
}

func FeedNotCoded(complaint string) *Refusal {
	return say("The feed needs an ffmpeg with libx264, and this one could not code it: %s", complaint).refusal(code.FFmpegMissing)
}

func FeedHasNoKeyFrame() *Refusal {
	return say("The feed cannot start: the console sends no key frame, and Oriel's decoder has no picture either. A new session brings one.").refusal(code.NoFrame)
}
