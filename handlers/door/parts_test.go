package door_test

import (
	"strings"
	"testing"
)

func TestEveryAnswerSaysWhichPartOfACombinationFired(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	type parted struct {
		Parts []struct {
			Value       float64
			True, Fired bool
		}
	}
	const either = `{"any": [{"rumble": true}, {"name": "lit", "color": "#808080", "tolerance": 1}]}`
	for _, c := range []struct {
		action, args string
		places       int // in the answer, that give the parts
		named        bool
	}{
		{"look", `{"cues": [` + either + `]}`, 1, false},
		{"wait", `{"until": ` + either + `}`, 1, true},
		{"play", `{"session": "1", "steps": [{"ms": 20}], "until": ` + either + `}`, 1, false},
		{"play", `{"session": "1", "steps": [{"ms": 9000, "until": ` + either + `}]}`, 2, false},
		{"play", `{"session": "1", "steps": [{"ms": 9000}], "abort_if": ` + either + `}`, 2, true},
		{"play", `{"session": "1", "steps": [{"ms": 9000, "until": {"color": "#808080", "tolerance": 1, "for_ms": 100}}],
			"reflexes": [{"when": ` + either + `, "do": [{"ms": 20}], "times": 1}]}`, 2, false},
	} {
		answer := h.do(c.action, c.args)
		data := dataOf[struct {
			Cue          parted
			Cues, Events []parted
		}](t, answer)
		var places int
		for _, place := range append(append(data.Cues, data.Events...), data.Cue) {
			if p := place.Parts; len(p) == 2 && !p[0].True && !p[0].Fired && p[1].True && p[1].Fired && p[1].Value > 0.5 {
				places++
			}
		}
		if places != c.places || c.named && !strings.Contains(answer.Summary, "by part 2, lit") {
			t.Errorf("%s %s: %s %s", c.action, c.args, answer.Summary, answer.Data)
		}
	}
}
