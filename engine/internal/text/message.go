package text

import (
	"cmp"
	"fmt"
	"strings"
)

// A Role is the kind of reader.
type Role int

const (
	PublicRole Role = iota // the log, and whoever stops without signing in
	AgentRole
	OwnerRole
)

// A Reader is whom a message is for.
type Reader struct {
	Role      Role
	OwnerName string
}

// Owner stands for the owner's name in a Message until it is read. A row of the log names nobody,
// so that it stays true when the owner is renamed.
const Owner = "\x00"

// A Message is what all may read, and what only the agent or only the owner reads after it.
type Message struct{ All, agent, owner string }

// Say begins a message with what all may read.
func Say(format string, args ...any) Message { return Message{All: fmt.Sprintf(format, args...)} }

// ToAgent adds a sentence that only the agent reads.
func (m Message) ToAgent(format string, args ...any) Message {
	m.agent = Sentences(m.agent, fmt.Sprintf(format, args...))
	return m
}

// ToOwner adds a sentence that only the owner reads.
func (m Message) ToOwner(format string, args ...any) Message {
	m.owner = Sentences(m.owner, fmt.Sprintf(format, args...))
	return m
}

// ToBoth adds a sentence for the agent and the owner, which a stranger may not read.
func (m Message) ToBoth(s string) Message { return m.ToAgent("%s", s).ToOwner("%s", s) }

// For words the message for one reader.
func (m Message) For(r Reader) string {
	more := map[Role]string{AgentRole: m.agent, OwnerRole: m.owner}[r.Role]
	return strings.ReplaceAll(Sentences(m.All, more), Owner, cmp.Or(r.OwnerName, "the owner"))
}
