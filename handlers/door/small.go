package door

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"oriel/engine/info"
	"oriel/engine/lenient"
)

// R6. What has no room in an answer is counted there, and can be had with another call.
const (
	maxData = 8 << 10
	// coachingFrame is what from_dad takes beside its messages.
	coachingFrame = len(`,"from_dad":[],"from_dad_more":1000`)
	// coachingShare is the room that a list gives up to Dad's coaching, unless his oldest message needs more.
	coachingShare = 3 << 10
)

// unescape undoes what encoding/json does for HTML, which makes six bytes of one. A model reads "R&D" better too.
var unescape = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

func plain(encoded []byte) []byte {
	if !bytes.Contains(encoded, []byte(`\u00`)) {
		return encoded
	}
	return []byte(unescape.Replace(string(encoded)))
}

func encode(v any) []byte {
	encoded, _ := json.Marshal(v) // The engine's own records always encode.
	return plain(encoded)
}

// fitting counts the leading items that fit in so many bytes.
func fitting[T any](items []T, room int) int {
	for i, item := range items {
		room -= len(encode(item)) + len(",")
		if room < 0 {
			return i
		}
	}
	return len(items)
}

// room is how many bytes an action's own data should keep to.
func room(unheard []info.Coaching) int {
	if len(unheard) == 0 {
		return maxData - coachingFrame
	}
	return maxData - coachingFrame - len(encode(unheard[:max(fitting(unheard, coachingShare), 1)]))
}

// fitData adds to an answer's data as much of Dad's coaching as fits, oldest first. send has the last word on which.
func fitData(data json.RawMessage, unheard []info.Coaching, send func([]info.Coaching) []info.Coaching) json.RawMessage {
	data = plain(data)
	if len(data) > maxData-coachingFrame {
		data = leaveOut(data)
	}
	if len(unheard) == 0 {
		return data
	}
	n := fitting(unheard, maxData-coachingFrame-len(data))
	data = withField(data, "from_dad", encode(append([]info.Coaching{}, send(unheard[:n])...)))
	if more := len(unheard) - n; more > 0 {
		data = withField(data, "from_dad_more", encode(more))
	}
	return data
}

// leaveOut is the last resort for data that is no list: its largest fields go, and left_out names them.
func leaveOut(data json.RawMessage) json.RawMessage {
	fields := maps.Collect(lenient.Members(data))
	var gone []string
	for len(data) > maxData-coachingFrame {
		largest := slices.MaxFunc(slices.Sorted(maps.Keys(fields)), func(a, b string) int { return len(fields[a]) - len(fields[b]) })
		delete(fields, largest)
		gone = append(gone, largest)
		fields["left_out"] = encode(gone)
		data = encode(fields)
	}
	return data
}

type statusData struct {
	info.State
	MoreWords    int `json:"more_words,omitempty"` // The action list_words has the rest.
	MoreCards    int `json:"more_cards,omitempty"` // The action await_dad tells of any card.
	MoreAnswered int `json:"more_answered,omitempty"`
}

// fitStatus gives up first what the caller already knows, and last the newest word and answer.
func fitStatus(state info.State, room int) statusData {
	s := statusData{State: state}
	if len(encode(s)) <= room {
		return s
	}
	for _, cards := range [][]info.Card{s.Cards, s.Answered} {
		for i := range cards {
			cards[i].Why = ""
		}
	}
	shorten(&s.Answered, &s.MoreAnswered, 1, len(encode(s))-room)
	shorten(&s.Words, &s.MoreWords, 1, len(encode(s))-room)
	shorten(&s.Cards, &s.MoreCards, 0, len(encode(s))-room)
	return s
}

// shorten drops items from the end of a list, down to least, until excess bytes are gone.
func shorten[T any](items *[]T, dropped *int, least, excess int) {
	if excess <= 0 || len(*items) <= least {
		return
	}
	n := max(fitting(*items, len(encode(*items))-excess-len(`[],"more_answered":100`)), least)
	*items, *dropped = (*items)[:n], len(*items)-n
}
