package door

import (
	"fmt"
	"net/http"
	"slices"

	"oriel/engine/code"
)

// The codes of the door's own refusals.
const (
	codeNotLocal       = "not_local"
	codeUnknownAction  = "unknown_action"
	codeWrongMethod    = "wrong_method"
	CodeTooLarge       = "too_large"
	codeNeedsRequestID = "needs_request_id"
)

// A Code is one cause of a refusal or a failure.
type Code struct {
	Code    string `json:"code"`
	Status  int    `json:"status"` // of HTTP
	Meaning string `json:"meaning"`
}

// The hands keep their constants to themselves, so theirs are spelled out.
var codes = []Code{
	{code.BadArgs, 400, "An argument, or the body, is wrong. The summary names the field."},
	{code.NeedsActor, 400, "The call names no actor."},
	{codeNeedsRequestID, 400, "A create or a send has no request_id."},
	{code.BadKey, 401, "A face's key is unknown or revoked."},
	{code.WrongPIN, 401, "An upkeep command gave the wrong PIN."},

	{codeNotLocal, 403, "The call came from another machine, a proxy or a browser."},
	{code.BadActor, 403, "The actor could pass for dad or oriel."},
	{code.DadOnly, 403, "Only the owner may do that, such as loosening a guard."},
	{code.ButtonBlocked, 403, "The sequence has a button in blocked_buttons, so none of it ran."},
	{code.EyesClosed, 403, "That eye is closed."},
	{code.NeedsWord, 403, "The action needs publish and an instruction."},
	{code.WordNotFound, 403, "The instruction is not one whole message of the owner's."},
	{code.WordNotForThis, 403, "That message is not marked as allowing this."},
	{code.WordSpent, 403, "That message has opened something already."},
	{code.WordStale, 403, "That message is too old, or a stop or a restart came after it."},
	{code.TitleNotInWord, 403, "The message does not name the title."},
	{code.ConsoleNotInWord, 403, "The message is for another console."},
	{code.EyeNotInWord, 403, "The message is not for that camera."},
	{code.TooLong, 403, "The span is longer than the message or the settings allow."},

	{codeUnknownAction, 404, "There is no such action."},
	{code.NotFound, 404, "There is no such request or record."},
	{code.UnknownSetting, 404, "There is no such setting."},
	{code.UnknownEye, 404, "There is no such eye."},
	{codeWrongMethod, 405, "Actions are called with POST."},

	{code.RequestIDReused, 409, "That request_id was used with other arguments."},
	{code.AlreadyOpen, 409, "A session or a watch is open already."},
	{code.WatchRecording, 409, "A watch is recording, so play cannot open."},
	{code.StopSwitchOn, 409, "The stop switch is on."},
	{code.StopSwitchUnread, 409, "The stop switch cannot be read."},
	{code.ManualMode, 409, "Oriel is in Manual, and only the owner switches back."},
	{code.Deploying, 409, "Oriel is about to be restarted."},
	{code.Stopped, 409, "A stop came while the call was under way."},
	{code.NoSession, 409, "No session has been opened, or it is still connecting."},
	{code.SessionEnded, 409, "The session is over. data.last_end says why."},
	{code.WrongSession, 409, "The input was for another session than the open one."},
	{code.LinkDown, 409, "The link to the console dropped, or took too long to come up."},
	{code.InputDropped, 409, "The hands had just let go, so the input never reached the console."},
	{code.NoFrame, 409, "There is no picture yet."},
	{code.EyeUnavailable, 409, "The eye gives no picture, or cannot be recorded."},
	{code.NoWatch, 409, "Nothing is recording."},
	{code.NoSpace, 409, "The disk is at its free-space floor."},
	{code.FolderUnusable, 409, "The folder for recordings or clips cannot be written."},
	{code.FFmpegMissing, 409, "A real console or an eye needs ffmpeg."},
	{code.NotSafe, 409, "The deploy guard found play or a watch under way."},
	{code.RelayFailed, 409, "The relay could not be installed, checked or removed."},
	{code.NotPaired, 409, "No console is paired under that name, or it has forgotten the pairing."},
	{"console_asleep", 409, "The console is in rest mode, and Oriel never wakes it."},
	{"console_unreachable", 409, "The console does not answer."},
	{code.ConsoleBusy, 409, "Someone else is using Remote Play."},
	{"console_crashed", 409, "Remote Play has crashed on the console."},
	{"console_unsupported", 409, "The console's system software is too old or too new."},
	{"console_refused", 409, "The console refused the session, or could not prove that it is the paired one."},
	{"console_closed", 409, "The console ended Remote Play."},
	{"link_lost", 409, "The console stopped answering."},
	{code.PasscodeWrong, 409, "The console refused the owner's login passcode."},
	{code.PasscodeNeeded, 409, "The console asked for a login passcode, and the owner gave none."},

	{CodeTooLarge, 413, "The body is over 1 MiB."},
	{code.SlowDown, 429, "Too many calls, looks or inputs are under way."},
	{code.PlaybookChanged, 409, "`set_playbook` would replace the owner's writing or removal of an entry, which this conversation has not seen with `get_playbook`, or Undo on the page a later change."},
	{code.NotesChanged, 409, "`set_notes` would replace text that this conversation has not seen. `data.text` has it."},
	{code.SettingChanged, 409, "A save or Undo on the page would replace a later change of the setting."},
	{code.TooMany, 429, "A cap is reached, such as five open requests."},

	{code.Internal, 500, "Oriel failed, and its log says why."},
	{code.HandsFailed, 502, "The hands could not start, or died."},
	{code.StoreFailed, 503, "The record cannot be written, so only stops work."},
}

// Status is the HTTP status for a code. Most refusals say that the moment is wrong, which is a 409.
func Status(code string) int {
	if i := slices.IndexFunc(codes, func(c Code) bool { return c.Code == code }); i >= 0 {
		return codes[i].Status
	}
	return http.StatusConflict
}

func refusal(why, format string, args ...any) error {
	return &code.Refusal{Code: why, Reason: fmt.Sprintf(format, args...)}
}
