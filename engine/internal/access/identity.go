// Package access owns who someone is and what they have proved: the owner's PIN and the throttle on
// guesses, sign-ins, the faces' keys, and the names that an agent may call under.
package access

import (
	"strings"
	"unicode/utf8"

	"oriel/engine/code"
	"oriel/engine/internal/record"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// The names on rows that no agent can take.
const (
	OwnerName   = "dad"
	orielName   = "oriel"
	someoneName = "someone"
)

const maxField = 100

// A Power is something that takes proof.
type Power uint8

const (
	Press  Power = 1 << iota // may open something without a word
	Say                      // may add to the owner's words
	Manage                   // may do all else that is the owner's alone
)

// An Identity is who is pressing. Its zero value has no powers.
type Identity struct {
	Name, Label  string
	Conversation string // tells its request ids and its input from those of others
	Role         text.Role
	powers       Power
}

// Oriel is the engine, acting by its own rules.
var Oriel = Identity{Name: orielName, Label: orielName}

// Owner is the owner's identity, for a door that has checked the PIN or a sign-in.
func Owner() Identity {
	return Identity{OwnerName, OwnerName, OwnerName, text.OwnerRole, Press | Say | Manage}
}

// Someone is whoever presses a stop without proof. where says from which door and address.
func Someone(where string) Identity {
	return Identity{Name: someoneName, Label: someoneName + " (" + text.Clip(text.Line(where), maxField) + ")"}
}

// Agent names a caller at the agents' door, unless the name could pass for the owner's or Oriel's.
// With the refusal comes a caller without a name, who can still stop.
func Agent(name, brain, conversation string, names settings.Values) (Identity, error) {
	unnamed := Someone("door")
	unnamed.Role = text.AgentRole
	name, brain, conversation = text.Line(name), text.Line(brain), text.Line(conversation)
	if !text.Visible(name) {
		return unnamed, code.Refusef(code.NeedsActor, `Say who is calling: "actor": {"name": "pippa"}.`)
	}
	for _, field := range []string{name, brain, conversation} {
		if utf8.RuneCountInString(field) > maxField {
			return unnamed, code.Refusef(code.BadActor,
				"An actor's name, brain and conversation take at most %d characters each.", maxField)
		}
	}
	folded := text.Fold(name)
	namesake := folded == text.Fold(names.OwnerName)
	ownName := namesake && (folded == text.Fold(names.AgentName) || folded == text.Fold(settings.Defaults().AgentName))
	if text.PassesFor(name, OwnerName) || text.PassesFor(name, orielName) || text.PassesFor(name, someoneName) ||
		namesake && !ownName {
		return unnamed, code.Refusef(code.BadActor,
			"The name %s could pass for the owner or for Oriel itself. Call under your own name.", text.Quote(name))
	}
	var about []string
	if namesake {
		about = append(about, "the agent")
	}
	if brain != "" {
		about = append(about, brain)
	}
	if conversation != "" {
		about = append(about, "conversation "+conversation)
	}
	who := Identity{Name: folded, Label: name, Conversation: folded + "\n" + conversation, Role: text.AgentRole}
	if about != nil {
		who.Label += " (" + strings.Join(about, ", ") + ")"
	}
	return who, nil
}

// onFace is the owner pressing on one of the faces.
func onFace(face store.Face, powers Power) Identity {
	return Identity{OwnerName, OwnerName + " (face " + face.Name + ")", faceConversation(face.ID), text.OwnerRole, powers}
}

func faceConversation(id int64) string { return "face\n\n" + record.ID(id) }

// IsOwners reports whether a label is the owner's, on the page or on a face.
func IsOwners(label string) bool {
	return label == OwnerName || strings.HasPrefix(label, OwnerName+" (face ")
}

// IsAgent reports whether the identity is a caller at the agents' door.
func (who Identity) IsAgent() bool { return who.Role == text.AgentRole }

// May reports whether the identity has proved a power.
func (who Identity) May(p Power) bool { return who.powers&p != 0 }

// Must refuses an identity that has not proved a power.
func (who Identity) Must(p Power) error {
	if !who.May(p) {
		return OwnerOnly()
	}
	return nil
}

// Row starts an activity row under the identity's name.
func (who Identity) Row(kind, detail string) store.Activity {
	return store.Activity{At: store.Now(), Actor: who.Label, Who: who.Name, Kind: kind, Detail: detail}
}

// SessionRow is a Row that belongs to a session's report.
func (who Identity) SessionRow(session int64, kind, detail string) store.Activity {
	row := who.Row(kind, detail)
	row.Session = session
	return row
}

// EndRow is a SessionRow with a code, which tells programs why something ended or was let go.
func (who Identity) EndRow(session int64, kind, reason, detail string) store.Activity {
	row := who.SessionRow(session, kind, detail)
	row.Code = reason
	return row
}

// Reader is the identity as the reader of a message.
func (who Identity) Reader(names settings.Values) text.Reader {
	return text.Reader{Role: who.Role, OwnerName: names.OwnerName}
}

// OwnerOnly is the refusal of what only the owner may do.
func OwnerOnly() *code.Refusal {
	return code.Refusef(code.DadOnly, "Only "+text.Owner+" can do that, on the page.")
}
