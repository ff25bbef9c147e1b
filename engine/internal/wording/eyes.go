package wording

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"oriel/engine/code"
	"oriel/hands/wire"
)

func UnknownEye(name string, known []string) *Refusal {
	if len(known) == 0 {
		return say("There are no eyes.").toAgent("Only " + owner + " can add one.").toOwner("Add one under Settings, Wiring.").refusal(code.UnknownEye)
	}
	return say("There is no eye %s. There are: %s.", quote(name), list(known)).refusal(code.UnknownEye)
}

func EyesNeedFFmpeg() *Refusal {
	return say("Eyes need ffmpeg. %s", wire.InstallFFmpeg).refusal(code.FFmpegMissing)
}

func OpeningEye(name string) Attempt     { return Attempt("opening the eye " + quote(name)) }
func RecordingEye(name string) Attempt   { return Attempt("recording " + quote(name)) }
func LookingThrough(name string) Attempt { return Attempt("a look through " + quote(name)) }

const SavingReplay Attempt = "saving a replay"

func EyeAlreadyOpen(name string) *Refusal {
	return say("%s is already open.", name).toAgent("Look through it.").refusal(code.AlreadyOpen)
}

func EyeClosed(name string) *Refusal {
	return say("%s is closed.", name).toAgent("It opens on " + owner + "'s word: call ask_dad with eye, or open_eyes.").refusal(code.EyesClosed)
}

func OpenedEye(name string, minutes int, g Grounds) string {
	return fmt.Sprintf("Opened the eye %s for %s%s.", name, count(minutes, "minute"), g.because())
}

func EyeIsOpen(name string, until time.Time) Text {
	return say("%s is open until %s.", name, clockTime(until)).toAgent("Look through it with look and its name as eye.")
}

func PlayInTheWay(title string) *Refusal {
	return say("%s is being played, and a watch cannot start during play.", quote(title)).refusal(code.AlreadyOpen)
}

func AlreadyRecording(eye string) *Refusal {
	return say("A watch is already recording %s. One runs at a time.", eye).refusal(code.AlreadyOpen)
}

func StartingWatch(eye string, g Grounds) string {
	return fmt.Sprintf("Began opening %s to record it%s.", eye, g.because())
}

func StartedWatch(eye string, minutes int, g Grounds) string {
	return fmt.Sprintf("Began recording %s for up to %s%s.", eye, count(minutes, "minute"), g.because())
}

func IsRecording(eye string, until time.Time) string {
	return fmt.Sprintf("Recording %s until %s at the latest.", eye, clockTime(until))
}

func NoWatch() *Refusal {
	return say("Nothing is recording, so there is nothing to cut.").toAgent("A watch starts on " + owner + "'s word, with start_watch.").refusal(code.NoWatch)
}

func AlreadyCutting() *Refusal {
	return say("Another replay is being cut. Try again in a moment.").refusal(code.SlowDown)
}

func SavedDraft(seconds float64, eye string) string {
	return fmt.Sprintf("Saved the last %.0f seconds of %s as a draft.", seconds, eye)
}

func PublishedReplay(seconds float64, eye string, g Grounds) string {
	return fmt.Sprintf("Published the last %.0f seconds of %s as a clip%s.", seconds, eye, g.because())
}

const NoSuchAlert = "That warning was already gone."

func DismissedAlert(eye string, notParked bool) string {
	if notParked {
		return "Dismissed the warning that " + eye + " did not park."
	}
	return "Dismissed the warning that the recording of " + eye + " stopped."
}

const AcceptingCertificate Attempt = "accepting a camera's certificate"

func PinnedCertificate(address, fingerprint string) string {
	return "Pinned the first certificate of the camera at " + address + ", with the SHA-256 fingerprint " + fingerprint + "."
}

func AcceptedCertificate(address, fingerprint string) string {
	return "Accepted a new certificate for the camera at " + address + ", with the SHA-256 fingerprint " + fingerprint + "."
}

func NoSuchCertificate() *Refusal {
	return say("That is not the certificate which the camera showed last, so it was not accepted.").toOwner("Test the eye, and look at Eyes again.").refusal(code.NotFound)
}

func recording(kind, eye string, started time.Time) string {
	if kind == "play" {
		kind = "recording"
	}
	return fmt.Sprintf("the %s of %s from %s", kind, eye, started.Local().Format(time.DateTime))
}

func PublishedDraft(eye string, started time.Time) string {
	return "Published " + recording("draft", eye, started) + " as a clip."
}

func DeletedRecording(kind, eye string, started time.Time) string {
	return "Deleted " + recording(kind, eye, started) + "."
}

func NoSuchRecording() *Refusal { return say("There is no such recording.").refusal(code.NotFound) }

func DraftFileGone() *Refusal {
	return say("That draft's file is no longer in Oriel's folder.").refusal(code.NotFound)
}

func RecordingFileGone() *Refusal {
	return say("That recording's file is no longer in Oriel's folder.").refusal(code.NotFound)
}

func NotADraft(kind string) *Refusal {
	return say("Only a draft can be published, and that is a %s.", kind).refusal(code.BadArgs)
}

func StillRecording() *Refusal {
	return say("That is still recording. Stop it first.").refusal(code.WatchRecording)
}

func (t Text) makeRoom() Text {
	return t.toAgent("Only " + owner + " can delete recordings.").toOwner("Delete some recordings on the Eyes page.")
}

func TooManyRecordings(most int, folder string) *Refusal {
	return say("There are %d %s already.", most, folder).makeRoom().refusal(code.TooMany)
}

// FolderTrouble words a failure to write among the recordings.
func FolderTrouble(err error) *Refusal {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return say("The disk is full.").makeRoom().refusal(code.NoSpace)
	case errors.Is(err, fs.ErrExist): // MkdirAll's word for a link that leads nowhere
		return say("A folder for recordings is a file, or a link to a disk that is not there (%s).", err).refusal(code.FolderUnusable)
	case errors.Is(err, syscall.EXDEV):
		return say("The drafts and clips folders are on different disks, and must be on one.").refusal(code.FolderUnusable)
	}
	return say("Oriel cannot write in its folder: %s.", err).refusal(code.FolderUnusable)
}
