package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/lenient"
	"oriel/handlers/door"
)

// told is an answer, with the parts of its data that the server acts on.
type told struct {
	answer  engine.Answer
	Session string `json:"session"`
	Play    struct {
		ID string `json:"id"`
	} `json:"play"`
	FromDad []struct {
		ID         string `json:"id"`
		Text       string `json:"text"`
		AgeSeconds int    `json:"age_seconds"`
	} `json:"from_dad"`
	MoreFromDad int    `json:"from_dad_more"`
	Ending      string `json:"ending"`
	RemainingMS int64  `json:"remaining_ms"`
}

func readAnswer(answer engine.Answer) told {
	t := told{answer: answer}
	_ = json.Unmarshal(answer.Data, &t) // What does not decode is still shown.
	return t
}

// result never has structuredContent: several clients drop the picture when it is there.
func (t told) result(action *door.Action, owner string) *sdk.CallToolResult {
	a := t.answer
	lines, said := []string{a.Summary}, alwaysSaid
	switch { // The door's own words for the first three are about arguments that the model never sees.
	case a.Code == code.WrongSession:
		lines[0] = "refused: This was meant for an earlier game than the one that is open now. Check status before playing on."
	case a.Code == code.InputDropped:
		lines[0] = "refused: The hands had just let go, so this input never reached the console. Look, then send it again."
	case a.Code == code.NeedsWord && !action.Draft:
		lines[0] = named("refused (needs_word): This needs Dad's word. Give one whole message as the instruction (status lists them), or call ask_dad.", owner)
	case !a.OK:
		lines[0], said = fmt.Sprintf("%s (%s): %s", a.Outcome, a.Code, a.Summary), inStatusLine
	case a.Image != nil, action.Effect == door.Send:
		said = inStatusLine
	}
	if a.Image != nil && a.Image.ID != "" { // A like cue names the picture by its id.
		lines[0] += fmt.Sprintf(" Image id %q.", a.Image.ID)
	}
	if data := unsaid(a.Data, said); string(data) != "{}" {
		lines = append(lines, string(data))
	}
	for _, message := range t.FromDad {
		line := fmt.Sprintf("%s: %q", named("Dad says", owner), message.Text)
		if message.AgeSeconds > 0 {
			line += fmt.Sprintf(" (%s ago)", time.Duration(message.AgeSeconds)*time.Second)
		}
		lines = append(lines, line)
	}
	if t.MoreFromDad > 0 {
		lines = append(lines, fmt.Sprintf("%d more messages will come with the next answers.", t.MoreFromDad))
	}
	result := &sdk.CallToolResult{IsError: !a.OK, Content: []sdk.Content{&sdk.TextContent{Text: strings.Join(lines, "\n")}}}
	if a.Image != nil {
		result.Content = append(result.Content, &sdk.ImageContent{Data: a.Image.Bytes, MIMEType: a.Image.MIME})
	}
	return result
}

// The fields of data that the text has told already. The model is shown all others.
var (
	alwaysSaid   = []string{"from_dad", "from_dad_more", "ignored"}
	inStatusLine = append([]string{
		"session", "eye", "ending", "ran_ms", "remaining_ms", "screen", "pad", "latency_ms", "seconds_left", "last_end",
		"sight", "age_ms", "stale", "black", "timed_out", "reminder", "paused", "step", "waited_ms", "release",
	}, alwaysSaid...)
)

func unsaid(data json.RawMessage, said []string) json.RawMessage {
	for _, name := range said {
		data, _ = lenient.Without(data, name)
	}
	return data
}

func failure(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}
