// Package wording holds every sentence of the engine: refusals, summaries and
// the rows of the log. Facts come in as values, and each reader gets the
// sentence that is meant for them. A row names nobody, so it stays true when
// the owner is renamed.
package wording

import (
	"fmt"
	"strings"
	"time"

	"oriel/engine/internal/text"
)

// A Reader is whom a sentence is for.
type Reader = text.Reader

// owner stands for the owner's name until the sentence is read.
const owner = "\x00"

// A Text is what all may read, and what only the agent or the owner reads after it.
type Text struct{ all, agent, owner string }

func say(format string, args ...any) Text { return Text{all: fmt.Sprintf(format, args...)} }

func (t Text) toAgent(format string, args ...any) Text {
	t.agent = sentences(t.agent, fmt.Sprintf(format, args...))
	return t
}

func (t Text) toOwner(format string, args ...any) Text {
	t.owner = sentences(t.owner, fmt.Sprintf(format, args...))
	return t
}

// For words the text for one reader.
func (t Text) For(r Reader) string {
	more := map[text.Role]string{text.AgentRole: t.agent, text.OwnerRole: t.owner}[r.Role]
	name := r.OwnerName
	if name == "" {
		name = "the owner"
	}
	return strings.ReplaceAll(sentences(t.all, more), owner, name)
}

func joined(separator string, parts []string) string {
	var line strings.Builder
	for _, part := range parts {
		if part != "" && line.Len() > 0 {
			line.WriteString(separator)
		}
		line.WriteString(part)
	}
	return line.String()
}

func sentences(parts ...string) string { return joined(" ", parts) }

// statusLine joins the parts that are not empty.
func statusLine(parts ...string) string { return joined("; ", parts) + "." }

// when is s if the condition holds, and otherwise empty.
func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// timeLeft ends a status line, with a warning from 10 and from 2 minutes.
func timeLeft(left time.Duration, game bool) string {
	switch {
	case left <= 2*time.Minute:
		return fmt.Sprintf("WARNING: only %d s left", int(max(left, 0).Seconds())) + when(game, ", save now")
	case left <= 10*time.Minute:
		return fmt.Sprintf("WARNING: only %d min left", int(left.Minutes()))
	}
	return fmt.Sprintf("%d min left", int(left.Round(time.Minute).Minutes()))
}

// quote sets off a name or a few words within a sentence.
func quote(s string) string { return "“" + text.Clip(text.Line(s), 60) + "”" }

func list(names []string) string { return strings.Join(names, ", ") }
