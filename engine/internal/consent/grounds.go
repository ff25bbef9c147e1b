package consent

import "oriel/engine/internal/text"

// These say on what grounds something was opened.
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
	AskedBy string // who raised the request that was approved
}

// Words gives the owner's word, or says what he pressed.
func (g Grounds) Words() string {
	return map[string]string{OnWord: g.Word, OnSolo: "Pressed Solo", OnApproval: "Approved the request",
		OnPress: "Pressed the button"}[g.Kind]
}

// Clause ends the sentence of a row with the grounds.
func (g Grounds) Clause() string {
	switch g.Kind {
	case OnWord:
		return ", on the word “" + g.Word + "”"
	case OnApproval:
		return ", approving the request of " + g.AskedBy
	}
	return ", by a press"
}

// Allowance is what a message allows, as it is stored, checked and shown.
type Allowance struct {
	Allows  string `db:"allows" json:"allows"` // Play, Eyes or Clip; empty for coaching
	Minutes int    `db:"minutes" json:"minutes,omitempty"`

	// A word for play binds these beside its text.
	Console         string `db:"console" json:"console,omitempty"`
	Title           string `db:"title" json:"title,omitempty"`
	WholeController bool   `db:"whole_controller" json:"whole_controller,omitempty"`

	// A word for eyes binds these.
	Eye    string `db:"eye" json:"eye,omitempty"` // the names of its cameras, for people to read
	Record bool   `db:"record" json:"record,omitempty"`
}

// Clause ends the sentence of a row with what a message allows.
func (a Allowance) Clause(cameras Binding) string {
	orClip := text.When(cameras.AllowsClip(), "; it may instead publish a clip of play")
	switch {
	case a.Allows == "":
		return ""
	case a.Allows == "clip":
		return ", allowing a clip of play to be published"
	case a.Allows == "eyes" && a.Eye == "":
		return ", allowing eyes but no camera, since it names none" + orClip
	case a.Allows == "eyes":
		return ", allowing eyes for up to " + text.Count(a.Minutes, "minute") + ": to look through " +
			text.When(a.Record, "and record ") + a.Eye +
			text.When(!a.Record, ", and not to record") + orClip
	}
	return ", allowing " + a.Allows + text.When(a.Title != "", " of "+text.Quote(a.Title)) +
		text.When(a.Console != "", " on "+a.Console) +
		" for up to " + text.Count(a.Minutes, "minute") + text.When(a.WholeController, ", with the whole controller")
}
