package remoteplay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/wire"
)

const (
	codeAsleep      = "console_asleep"
	codeUnreachable = "console_unreachable"
	codeBusy        = "console_busy"
	codeNotPaired   = "not_paired"
	codeWrongCode   = "passcode_wrong"
	codeNoCode      = "passcode_unanswered"
	codeCrashed     = "console_crashed"
	codeUnsupported = "console_unsupported"
	codeRefused     = "console_refused"
	codeClosed      = "console_closed"
	codeLinkLost    = "link_lost"
	codeTerminated  = "terminated"
	codeBadArgs     = "bad_args"
	codePairing     = "pairing_refused"
)

var (
	errStopped   = fail(codeTerminated, "Stopped before the console had answered.")
	errAsleep    = fail(codeAsleep, "The console is in rest mode, and Oriel never wakes it. Turn it on, then try again.")
	errTooOld    = fail(codeUnsupported, "This PS4's system software is older than 8.00. Update it, then try again.")
	errNotPaired = fail(codeNotPaired, "The saved pairing is incomplete. Pair the console again.")
	errStranger  = fail(codeRefused, "The console could not prove that it is the one that was paired. Pair it again.")
	errLinkLost  = fail(codeLinkLost, "The console stopped answering. Check the network between it and this computer.")
	errClosed    = fail(codeClosed, "The console ended Remote Play.")
)

// maxReason is how much of a console's own words is shown, in characters.
const maxReason = 200

// dismissal explains a console's DISCONNECT.
func dismissal(reason string) *wire.Failure {
	if reason == message.ShuttingDown {
		return fail(codeClosed, "The console ended Remote Play: it is turning off or going to rest, or someone picked up its own controller.")
	}
	if strings.TrimSpace(reason) == "" {
		return errClosed
	}
	return fail(codeClosed, "The console ended Remote Play, saying %.*q.", maxReason, reason)
}

func fail(code, format string, args ...any) *wire.Failure {
	return &wire.Failure{Code: code, Reason: fmt.Sprintf(format, args...)}
}

// unreachable explains an error of the network while asking a console for something.
func unreachable(ctx context.Context, asked string, err error) *wire.Failure {
	if errors.Is(ctx.Err(), context.Canceled) {
		return errStopped
	}
	slog.Warn("remote play: no answer", "asked", asked, "error", cause(err))
	return explain(runtime.GOOS, asked, err)
}

// cause strips an error of any bytes from the console, so that it can be logged.
func cause(err error) error {
	if errors.Is(err, head.ErrMalformed) {
		return head.ErrMalformed
	}
	return err
}

// explain never quotes err, which can hold a console's bytes.
func explain(system, asked string, err error) *wire.Failure {
	switch {
	case errors.Is(err, syscall.EHOSTUNREACH) && system == "darwin":
		return fail(codeUnreachable, "No route to host. If the console is on, macOS is keeping Oriel off the local network: "+
			"run `oriel relay install`.")
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return fail(codeUnreachable, "There is no route to the console. Check that it is on, and on the same network as this computer.")
	case errors.Is(err, syscall.ECONNREFUSED):
		return fail(codeUnreachable, "The console refused %s. Check that Remote Play is enabled in its settings.", asked)
	case errors.Is(err, head.ErrMalformed):
		return fail(codeUnsupported, "The console answered %s in a way that Oriel does not know. Look for a newer Oriel.", asked)
	}
	return fail(codeUnreachable, "The console did not answer %s. Check that it is on, and the network between it and this computer.", asked)
}

// refusal turns a console's reason code into a sentence with its remedy.
func refusal(answer head.Head, pairing bool) *wire.Failure {
	reason, _ := strconv.ParseUint(answer.Get("RP-Application-Reason"), 16, 32)
	slog.Warn("remote play: the console refused", "status", answer.Status(), "reason", fmt.Sprintf("%08x", reason), "pairing", pairing)
	switch {
	case reason == model.ReasonInUse:
		return fail(codeBusy, "Remote Play is in use on the console. Close the other Remote Play app, or wait a minute if one just lost its connection.")
	case reason == model.ReasonVersion:
		return fail(codeUnsupported, "The console speaks another version of Remote Play. Update its system software, and look for a newer Oriel.")
	case reason == model.ReasonCrashed:
		return fail(codeCrashed, "Remote Play has crashed on the console. Restart the console, then try again.")
	case reason == model.ReasonPIN && pairing:
		return fail(codePairing, "The console refused the PIN. A PIN lasts a few minutes: get a fresh one from the console and try again.")
	case reason == model.ReasonAccount && pairing:
		return fail(codePairing, "The console refused the account id. It must belong to the user who is signed in on the console: check it and try again.")
	case reason == model.ReasonPIN, reason == model.ReasonAccount:
		return fail(codeNotPaired, "The console no longer knows this pairing (reason %08x). Pair it again.", reason)
	case pairing:
		return fail(codePairing, "The console refused to pair (status %d, reason %08x). Get a fresh PIN from the console and try again.", answer.Status(), reason)
	}
	return fail(codeRefused, "The console refused the connection (status %d, reason %08x). Check that Remote Play is enabled, or pair it again.", answer.Status(), reason)
}
