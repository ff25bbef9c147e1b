package games

import (
	"runtime"
	"strings"
	"testing"

	"oriel/hands/pad"
)

// allocated is the measure of work here, since every step that is read, folded, encoded or written out takes memory.
func allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestCheckingAndPlayingGrowWithTheTextAndNotWithItsUses(t *testing.T) {
	const patch = `{"picture": "1", "crop": [0.0#, 0, 0.3, 0.3]}`
	long := strings.Repeat("_", 5000)
	for name, shape := range map[string]struct{ cues, leaf, caller string }{
		"one step":         {"", `{"ms": 1}`, ""},
		"long words":       {"", `{"ms": 1, "tap": "cross` + long + `", "gap_ms": 1, "buttons": [` + each(900, `"l1"`) + `], "steer": {"axes": "x` + long + `", "toward": "changed"}}`, ""},
		"patches":          {"", `{"ms": 1, "until": {"like": [` + each(8, patch) + `]}}`, ""},
		"cues in cues":     {each(90, `"이름 #": {"rumble": true}`) + `, "Some": {"any": [` + each(9, `"이름_#"`) + `]}, "Top": {"all": ["some", "SOME", "so me"]}`, `{"ms": 1, "until": "top"}`, ""},
		"each holds other": {"", `{"r2": 0, "tap": "r2", "ms": 1, "gap_ms": 1}`, `"r2": 0.1#, `},
	} {
		text := func(uses, callers int) string {
			return `{"cues": {` + shape.cues + `}, "macros": {"Leaf": [` + shape.leaf + `], "Wide": [` + each(uses, `{"macro": "leaf"}`) + `], ` +
				each(callers, `"m#": [{`+shape.caller+`"macro": "wide"}]`) + `}}`
		}
		var book Book
		var err error
		check := func(uses, callers int) int {
			return allocated(func() {
				if book, err = apply(t, Book{}, text(uses, callers)); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
			})
		}
		play := func() int {
			return allocated(func() {
				if program, err := book.Compile(pad.Sequence{Steps: []pad.Step{{Macro: "m0"}}}); err != nil || !program.Valid() {
					t.Fatalf("%s cannot be played (%v)", name, err)
				}
			})
		}
		few, playOnce, wide, called, both, playWide := check(1, 1), play(), check(999, 1), check(1, 98), check(999, 98), play()
		if both > (wide+called-few)*3/2 || wide-few > 999*5000 || playWide-playOnce > 999*3000 {
			t.Errorf("%s: checking took %d bytes, %d with 999 uses, %d with 98 callers and %d with both; playing %d and %d", name, few, wide, called, both, playOnce, playWide)
		}
	}
}

func TestAFileIsRefusedBeforeItIsBuilt(t *testing.T) {
	many := func(item string) string { return strings.Repeat(item+",", (1<<20)/(len(item)+1)) + item }
	macro := func(steps string) string { return `{"macros": {"m": [` + steps + `]}}` }
	for want, files := range map[string][]string{
		"values": {
			macro(many(`{}`)), macro(many(`1`)), macro(`{"repeat": [` + many(`null`) + `]}`), macro(`{"touch": [` + many(`[]`) + `]}`),
			macro(many(`{"repeat": [` + each(1000, `{}`) + `]}`)), macro(each(2000, `{"until": "{\"any\": [`+each(31, `\"a\"`)+`]}"}`)),
		},
		"over 2 MB":        {macro(many(`{"tap": "` + strings.Repeat("<", 9000) + `"}`))},
		"at most 1000":     {macro(each(1001, `{}`))},
		"the most is 2000": {macro(each(29, `{"repeat": [`+each(999, `{"ms": 1}`)+`]}`))},
		"over 100 cues":    {`{"cues": {` + each(100_000, `"#": "a"`) + `}}`},
		"over 200 fields":  {`{` + each(100_000, `"#": 0`) + `}`, `{` + each(2000, `"cues": {"#": "a"}`) + `}`},
		"given twice":      {`{` + each(2, `"macros": {"#": []}`) + `}`, `{"macros": {` + each(2000, `"a": []`) + `}}`},
		"no field":         {`{"` + strings.Repeat("a", 90_000) + `": 0}`},
		"deep":             {macro(strings.Repeat(`{"repeat": [`, 4000) + strings.Repeat(`]}`, 4000))},
		"over 100 KB":      {`{"title": "` + strings.Repeat("\ufdfa", 300_000) + `"}`, `{"cues": {"a": {"like": {"png": "` + strings.Repeat("A", 1<<20) + `"}}}}`},
		"not UTF-8":        {`{"notes": "` + "\xff" + `"}`},
		"has no pixels":    {`{"cues": {"a": {"like": {"crop": [0, 0, 1, 1]}}}}`},
		"on line 2":        {"{\n,}"},
		"object by name":   {`{"cues": [1]}`},
	} {
		for _, file := range files {
			var err error
			took := allocated(func() { _, err = readFile(file) })
			if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 600 || took > 20<<20 {
				t.Errorf("%.60s: %d MB, and %.200v; want %s", file, took>>20, err, want)
			}
		}
	}
}
