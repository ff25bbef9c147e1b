package wording

import (
	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// A Request is what a card asks for.
type Request struct {
	Console, Title, Eye     string
	Record, WholeController bool
	InSession               bool // it asks only for the whole controller, in the session that is open
}

// What completes "asks to …".
func (r Request) What() string {
	switch {
	case r.Record:
		return "record " + r.Eye
	case r.Eye != "":
		return "look through " + r.Eye
	case r.InSession:
		return "use " + wholeController + ", PS and Create included, in “" + r.Title + "” on " + r.Console
	}
	return "play “" + r.Title + "” on " + r.Console + when(r.WholeController, " with "+wholeController+" (PS and Create included)")
}

func (r Request) span(minutes int) string {
	return when(!r.InSession, " for "+count(minutes, "minute"))
}

func (r Request) Asked(minutes int, why string) string {
	return "Asked to " + r.What() + r.span(minutes) + "." + when(why != "", " “"+why+"”")
}

func (r Request) Declined(askedBy string) string {
	return "Declined the request of " + askedBy + " to " + r.What() + "."
}

// Unanswered is for a request that still waits. With playing, a session is in its way.
func (r Request) Unanswered(playing bool) Text {
	asked := say("Asked "+owner+" to %s.", r.What())
	if playing && r.Title != "" && !r.InSession {
		return asked.toAgent("A session is open already, and this can be approved only once it has ended. To play that one, call play.")
	}
	return asked.toAgent("There is no answer yet; await_dad waits for it.")
}

func (r Request) Approved(minutes int) Text {
	return say(owner+" approved: you may %s%s. It is open now.", r.What(), r.span(minutes))
}

func ApprovalFailed(why Explanation) Text {
	return say(owner+" pressed Approve, but it did not open (%s): %s", why.Code, text.Clip(why.Reason, 160)).
		toAgent("The request stays; await_dad waits for another try.")
}

func ApprovedButEnded() Text {
	return say(owner + " approved, but that session has since ended.").toAgent("Call status to see why; playing again takes a new ask_dad.")
}

func ApprovedButClosed() Text {
	return say(owner + " approved, but that has since ended.").toAgent("Opening it again takes a new ask_dad.")
}

func RequestDeclined() Text {
	return say(owner + " declined.").toAgent("Do not ask again unless invited to.")
}
func RequestExpired() Text { return say("The request expired unanswered.") }
func RequestVoid() Text {
	return say("A stop, the end of the session or a change to its camera voided the request.")
}

func TitleOrEye() *Refusal {
	return say("Ask for a title or for an eye, not both.").refusal(code.BadArgs)
}

func NoSuchRequest() *Refusal {
	return say("There is no such request; a restart voids them all.").toAgent("Check status, or call ask_dad.").refusal(code.NotFound)
}

func RequestNotOpen() *Refusal {
	return say("That request is no longer open: it was answered, it expired, or a stop or a change to its camera voided it.").refusal(code.NotFound)
}

func TooManyRequests(most int) *Refusal {
	return say("%d requests are already waiting for "+owner+".", most).toAgent("Wait for an answer.").refusal(code.TooMany)
}
