package consent

import (
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/text"
)

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return code.Explain(err, text.Reader{}).Code
}

func TestAWordIsUsableUpToItsLife(t *testing.T) {
	for age, want := range map[time.Duration]string{time.Minute: "", time.Minute + 1: code.WordStale} {
		if _, err := (Word{Allowance: Allowance{Allows: Eyes}, Age: age}).Check(Ask{Allows: Eyes}, time.Minute); codeOf(err) != want {
			t.Errorf("at %v: got %q, want %q", age, codeOf(err), want)
		}
	}
}

func TestTheTitleIsTakenAsDadWroteIt(t *testing.T) {
	for _, c := range []struct{ message, title, want string }{
		{"Play ASTRO  Bot, then rest", "astro bot", "ASTRO Bot"},
		{"Lantern을 해도 돼", "lantern", "Lantern"},
		{"play “Ōkami”!", "ōkami", "Ōkami"},
		{"not Lanterns but Lantern", "Lantern", "Lantern"},
		{"play Lanterns", "Lantern", ""},
		{"play Tekken 88", "Tekken 8", ""},
		{"play Lantern", " ", ""},
		{"Play Astro’s Playroom – the first world", "astro's playroom", "Astro’s Playroom"},
		{"Play The Last of Us", "the last of us", "The Last of Us"},
		{"play 2048 for 30 minutes", "2048", "2048"},
		{"play 2048 for 30 minutes", "30 minutes", ""},
		{"Play the Lantern game", "the", ""},
		{"Play the Lantern game", "Play the", ""},
		{"Lantern, on the practice console", "practice console", ""},
		{"Lantern, but don't buy anything", "t", ""},
		{"Lantern, please", ",", ""},
		{"랜턴을 한 시간 해도 돼", "랜턴", "랜턴"},
		{"랜턴해도 돼", "랜턴", "랜턴"},
		{"랜턴을 한 시간 해도 돼", "랜", ""},
		{"랜턴을 한 시간 해도 돼", "턴", ""},
		{"랜턴을 한 시간 해도 돼", "한 시간", ""},
	} {
		if got := (Word{Text: c.message}).title(Ask{Title: c.title, Consoles: []string{"practice", "den"}}); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.title, c.message, got, c.want)
		}
	}
}

func TestAWordBindsItsConsoleAndTitle(t *testing.T) {
	const wrongConsole, wrongTitle = code.ConsoleNotInWord, code.TitleNotInWord
	for _, c := range []struct{ text, onConsole, ofTitle, console, title, want string }{
		{"Lantern, on the practice console only", "", "", "PS5", "Lantern", wrongConsole},
		{"Lantern, on the PRACTICE console only", "", "", "practice", "Lantern", ""},
		{"Lantern, on practice or the ps5", "", "", "PS5", "Lantern", ""},
		{"Lantern, on the PS5 upstairs", "", "", "PS5", "Lantern", wrongConsole},
		{"Lantern, on the PS5 upstairs", "", "", "PS5 upstairs", "Lantern", ""},
		{"거실에서 Lantern 해도 돼", "", "", "PS5", "Lantern", wrongConsole},
		{"거실에서 Lantern 해도 돼", "", "", "거실", "Lantern", ""},
		{"Lantern, and keep practicing", "", "", "PS5", "Lantern", ""},
		{"Lantern, for practice", "PS5", "", "PS5", "Lantern", ""},
		{"Lantern, for practice", "PS5", "", "practice", "Lantern", wrongConsole},
		{"Go on then", "", "It", "PS5", "it", ""},
		{"Lantern, not Elden Ring", "", "Lantern", "PS5", "Elden Ring", wrongTitle},
	} {
		word := Word{Text: c.text, Allowance: Allowance{Allows: Play, Console: c.onConsole, Title: c.ofTitle}}
		ask := Ask{Allows: Play, Console: c.console, Title: c.title, Consoles: []string{"practice", "PS5", "PS5 upstairs", "거실"}}
		if _, err := word.Check(ask, time.Minute); codeOf(err) != c.want {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
