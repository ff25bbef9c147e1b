package wording

import (
	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// Why nothing at all may open.

func ShuttingDown(code string) *Refusal {
	return say("Oriel is shutting down.").toAgent("Ask " + owner + " again once it is back.").refusal(code)
}

func StopSwitchOn() *Refusal {
	return say("The stop switch is on.").toAgent("Nothing opens until " + owner + " turns it off.").
		toOwner("Nothing opens until you turn it off.").refusal(code.StopSwitchOn)
}

func StopSwitchUnread(trouble string) *Refusal {
	return say("The stop switch cannot be read, so nothing opens: %s", trouble).refusal(code.StopSwitchUnread)
}

func InManual() *Refusal {
	return say("Oriel is in Manual.").toAgent(owner + " has the controls, and only " + owner + " can hand them back, on the page.").
		toOwner("Hand the controls back first.").refusal(code.ManualMode)
}

func Deploying() *Refusal {
	return say("Oriel is being updated. Try again when that is done.").refusal(code.Deploying)
}

func Overtaken() *Refusal {
	return say("A stop came while this was under way, so it was not done.").refusal(code.Stopped)
}

// The ways in which a word falls short.

func NeedsWord() *Refusal {
	return say("This needs " + owner + "'s word.").
		toAgent("Send publish true, with one whole message as the instruction (status lists them), or call ask_dad.").refusal(code.NeedsWord)
}

func WordNotFound() *Refusal {
	return say("No such message came from " + owner + ".").toAgent("Quote one whole message from the words in status, or call ask_dad.").refusal(code.WordNotFound)
}

func WordNotForThis(allows string) *Refusal {
	return say("That message is not marked as allowing %s.", when(allows == "clip", "a ")+allows).toAgent("Ask " + owner + " with ask_dad.").refusal(code.WordNotForThis)
}

func WordOnlyForLooking() *Refusal {
	return say("That message allows looking, and not recording or publishing.").
		toAgent("Quote a word that has record, or call ask_dad with eye and record.").refusal(code.WordNotForThis)
}

// EyeNotInWord names the cameras that the word still allows, of the number that it bound.
func EyeNotInWord(asked string, allowed []string, bound int) *Refusal {
	why := say("That word is for %s, not for %s.", list(allowed), quote(asked))
	if bound == 0 {
		why = say("That word named no camera, so it does not allow %s.", quote(asked))
	} else if allowed == nil {
		why = say("The camera of that word has since been removed or pointed elsewhere, so it does not allow %s.", quote(asked))
	}
	return why.toAgent("Call ask_dad with eye.").refusal(code.EyeNotInWord)
}

const askAgain = "Ask " + owner + " again with ask_dad."

func WordSpent() *Refusal {
	return say("That word has already opened something.").toAgent(askAgain).refusal(code.WordSpent)
}

func WordStale(minutes int) *Refusal {
	return say("That word is over %s old, was withdrawn, or a stop or a restart came after it.", count(minutes, "minute")).toAgent(askAgain).refusal(code.WordStale)
}

func WordTooShort(minutes int) *Refusal {
	return say("That word allows at most %s.", count(minutes, "minute")).toAgent("Ask for that or less.").refusal(code.TooLong)
}

// TitleNotInWord names the title that the word is for, where it gives one.
func TitleNotInWord(asked, given string) *Refusal {
	if given != "" {
		return say("That word is for %s, not %s.", quote(given), quote(asked)).toAgent("Open that title, or call ask_dad.").refusal(code.TitleNotInWord)
	}
	return say("%s is not a title in that message.", quote(asked)).toAgent("Give the game's whole name as it stands there, or call ask_dad.").refusal(code.TitleNotInWord)
}

func ConsoleNotInWord(asked string, allowed []string) *Refusal {
	return say("That word is for %s, not for %s.", list(allowed), quote(asked)).toAgent("Open it there, or call ask_dad.").refusal(code.ConsoleNotInWord)
}

func WordInUse() *Refusal {
	return say("That word is already opening something.").toAgent("Check status.").refusal(code.AlreadyOpen)
}

func TooLong(minutes int) *Refusal {
	return say("The most that can be opened is %s.", count(minutes, "minute")).refusal(code.TooLong)
}

// On what something was opened.
const (
	OnWord     = "word"
	OnSolo     = "solo"
	OnApproval = "approval"
	OnPress    = "press"
)

// Grounds are the consent behind an opening.
type Grounds struct {
	Kind    string // OnWord, OnSolo, OnApproval or OnPress
	Word    string
	AskedBy string // of the approved request
}

// Words is the word, or else the name of the press.
func (g Grounds) Words() string {
	return map[string]string{OnWord: g.Word, OnSolo: "Pressed Solo", OnApproval: "Approved the request", OnPress: "Pressed the button"}[g.Kind]
}

// because ends a row's sentence.
func (g Grounds) because() string {
	switch g.Kind {
	case OnWord:
		return ", on the word “" + g.Word + "”"
	case OnApproval:
		return ", approving the request of " + g.AskedBy
	}
	return ", by a press"
}

// OnWords adds the words that a refused attempt quoted.
func (a Attempt) OnWords(instruction string) Attempt {
	instruction = text.Clean(instruction)
	return a + Attempt(when(instruction != "", " on the words “"+text.Clip(instruction, 500)+"”"))
}

// Allowance is what a word or a request covers.
type Allowance struct {
	Allows          string // empty for coaching
	Console, Title  string
	Minutes         int
	WholeController bool
	Eye             string // the cameras' names
	Record          bool
	OrClip          bool // a word for eyes may publish a clip of play instead
}

const wholeController = "the whole controller"

func (a Allowance) phrase() string {
	orClip := when(a.OrClip, "; it may instead publish a clip of play")
	switch {
	case a.Allows == "":
		return ""
	case a.Allows == "clip":
		return ", allowing a clip of play to be published"
	case a.Allows == "eyes" && a.Eye == "":
		return ", allowing eyes but no camera, since it names none" + orClip
	case a.Allows == "eyes":
		return ", allowing eyes for up to " + count(a.Minutes, "minute") + ": to look through " + when(a.Record, "and record ") + a.Eye +
			when(!a.Record, ", and not to record") + orClip
	}
	return ", allowing " + a.Allows + when(a.Title != "", " of "+quote(a.Title)) + when(a.Console != "", " on "+a.Console) +
		" for up to " + count(a.Minutes, "minute") + when(a.WholeController, ", with "+wholeController)
}

func SaidRow(message string, a Allowance) string {
	return "Said “" + message + "”" + a.phrase() + "."
}
func Said(message string, a Allowance) string { return "Said " + quote(message) + a.phrase() + "." }
func Heard(message string) string             { return "Heard " + quote(message) + "." }
func Withdrew(message string) string          { return "Withdrew " + quote(message) + "." }

func NeverHeard(message string) string {
	return "The agent never heard " + quote(message) + ", and now will not."
}

func MessageMissing() *Refusal {
	return say("text is missing: write the message.").refusal(code.BadArgs)
}

func UnknownAllows(typed string) *Refusal {
	return say("allows takes play, eyes, clip or nothing, not %s.", quote(typed)).refusal(code.BadArgs)
}

func TooMuchCoaching(most int) *Refusal {
	return say("%d messages are still unheard. Withdraw some, or send more once the agent has called in.", most).refusal(code.TooMany)
}

func TooManyWords(most int) *Refusal {
	return say("%d words are still unused. Withdraw some; Stop now voids them all.", most).refusal(code.TooMany)
}

func NothingToWithdraw() *Refusal {
	return say("That message can no longer be withdrawn: it was heard or used, or it has lapsed.").refusal(code.NotFound)
}
