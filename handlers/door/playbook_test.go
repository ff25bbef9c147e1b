package door_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/door"
	"oriel/hands/pad"
)

type briefed struct{ Brief *info.Brief }

func TestEachConversationIsBriefedOnce(t *testing.T) {
	h := newHouse(t)
	h.do("set_notes", `{"title": "Lantern", "text": "Cross picks things up."}`)
	h.do("set_playbook", `{"title": "lantern", "cues": {"dark": {"color": "black"}}, "macros": {"hop": [{"tap": "cross"}]}}`)
	h.solo()
	for i := range 7 {
		h.do("play", fmt.Sprintf(`{"session": "1", "steps": [{"ms": 1}], "say": " line\n%d", "goal": %q}`, i, map[bool]string{true: "Find the key"}[i == 1]))
	}
	fresh := with(`{}`)
	fresh.Actor = door.Caller{Name: "pippa", Conversation: "next"}
	brief := dataOf[briefed](t, h.call("list_words", fresh)).Brief
	if got, want := fmt.Sprint(brief), "&{Lantern Cross picks things up. <nil> [dark] [hop] 0 Find the key [line 2 line 3 line 4 line 5 line 6] false <nil>}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if again := dataOf[briefed](t, h.call("status", fresh)).Brief; again != nil {
		t.Errorf("briefed again: %+v", again)
	}
	fresh.Args = with(`{"title": "Lantern", "text": "Now I know more."}`).Args
	h.want("", h.call("set_notes", fresh)) // the brief showed her the old ones
}

func TestAFullPlaybookCanBeReadInParts(t *testing.T) {
	h := newHouse(t)
	h.do("set_notes", `{"title": "Lantern", "text": "`+strings.Repeat("가", 5000)+`"}`)
	var macros []string
	for i := range 100 {
		macros = append(macros, fmt.Sprintf(`"%s %d": [%s{"ms": 1}]`, strings.Repeat("m", 40), i, strings.Repeat(`{"tap": "cross"}, `, 20)))
	}
	h.do("set_playbook", `{"title": "Lantern", "macros": {`+strings.Join(macros, ",")+`}}`)
	read := 0
	for args := `{"title": "Lantern"}`; args != ""; {
		got := h.do("get_playbook", args)
		part := dataOf[struct {
			info.Book
			LeftOut []string `json:"left_out"`
		}](t, got)
		if len(part.Macros) == 0 || len(got.Data) > 8<<10 {
			t.Fatalf("%d macros in %d bytes", len(part.Macros), len(got.Data))
		}
		read, args = read+len(part.Macros), ""
		if part.LeftOut != nil {
			args = `{"title": "Lantern", "names": ["` + strings.Join(part.LeftOut, `","`) + `"]}`
		}
	}
	h.must(h.OpenPlay(engine.Dad(), engine.Open{Console: "practice", Title: "Lantern"}))
	got := h.do("status", `{}`)
	if brief := dataOf[briefed](t, got).Brief; read != 100 || brief == nil || len(brief.Macros) != 100 || brief.NotesNext == nil || len(got.Data) > 8<<10 {
		t.Errorf("read %d macros, and the first answer is %.300s", read, got.Data)
	}
}

func TestAMacroTooLongForOneAnswerComesInParts(t *testing.T) {
	h := newHouse(t)
	h.do("set_playbook", `{"title": "Lantern", "macros": {"긴 길": [{"times": 1, "repeat": [`+strings.Repeat(`{"ms": 9, "buttons": ["cross"]}, `, 600)+`{"ms": 1}]}]}}`)
	var whole strings.Builder
	for cursor := "0"; cursor != ""; {
		got := h.do("get_playbook", `{"title": "Lantern", "names": ["긴 길"], "cursor": "`+cursor+`"}`)
		part := dataOf[struct{ Part, Next string }](t, got)
		if part.Part == "" || len(got.Data) > 8<<10 {
			t.Fatalf("%d bytes: %.200s", len(got.Data), got.Data)
		}
		whole.WriteString(part.Part)
		cursor = part.Next
	}
	var book struct{ Macros map[string][]pad.Step }
	if err := json.Unmarshal([]byte(whole.String()), &book); err != nil || len(book.Macros["긴 길"][0].Repeat) != 601 {
		t.Errorf("the parts make %.200s (%v)", &whole, err)
	}
}

func TestTheManualsRecipesAreTaken(t *testing.T) {
	h := newHouse(t)
	h.solo()
	recipes := regexp.MustCompile("(?s)```json\n\\{(.*?)```").FindAllStringSubmatch(readFile(t, "../../docs/playing.md"), -1)
	for recipe := range slices.Values(recipes) {
		args := strings.ReplaceAll(recipe[1], `"57"`, `"`+h.do("look", `{}`).Image.ID+`"`)
		if strings.HasPrefix(args, `"title"`) {
			h.do("set_playbook", "{"+args)
		} else {
			h.do("play", `{"session": "1", "wait": false, `+regexp.MustCompile(`,\s*"(moments": 4|until": "settled")`).ReplaceAllString(args, ""))
		}
	}
	if len(recipes) != 6 {
		t.Errorf("found %d recipes", len(recipes))
	}
}

func TestAThresholdIsChangedBySendingTheCueAgain(t *testing.T) {
	h := newHouse(t)
	h.solo()
	first := `"like": {"picture": "` + h.do("look", `{"crop": [0.2, 0.2, 0.5, 0.5]}`).Image.ID + `", "crop": [0.3, 0.3, 0.3, 0.3]}`
	h.do("set_playbook", `{"title": "Lantern", "cues": {"lamp": {`+first+`}, "band": {"color": "red", "above": 0.1, "below": 0.5}}}`)
	saved, _ := h.Playbook("Lantern")
	shown := dataOf[struct{ Cues map[string]json.RawMessage }](t, h.do("get_playbook", `{"title": "Lantern"}`)).Cues["lamp"]
	h.StopAll(engine.Dad())
	for i, fields := range []string{"," + first, "," + strings.Trim(string(shown), "{}"), `, "name": "Lamp"`, ""} {
		h.do("set_playbook", fmt.Sprintf(`{"title": "Lantern", "cues": {"lamp": {"above": 0.%d %s}}}`, i+1, fields))
		now, _ := h.Playbook("Lantern")
		if got := now.Cues["lamp"]; *got.Above != float64(i+1)/10 || !reflect.DeepEqual(got.Ask, saved.Cues["lamp"].Ask) {
			t.Errorf("with %q it became %v", fields, now.Entries())
		}
	}
	h.do("set_playbook", `{"title": "Lantern", "cues": {"band": {"below": 0.6, "tolerance": 0.2}, "lamp": {"below": 0}}}`)
	now, _ := h.Playbook("Lantern")
	if got := now.Entries(); got[0].Text != `{"color": "red", "tolerance": 0.2, "above": 0.1, "below": 0.6}` || !strings.HasSuffix(got[1].Text, `}], "below": 0}`) {
		t.Errorf("they became %v", got)
	}
	h.want("bad_args", h.call("set_playbook", with(`{"title": "Lantern", "cues": {"none": {"above": 0.5}}}`)))
	h.want("bad_args", h.call("set_playbook", with(`{"title": "Lantern", "cues": {"lamp": {"above": 7}}}`)))
}

func TestASavedPatchIsTakenWhereverACueIs(t *testing.T) {
	h := newHouse(t)
	h.solo()
	h.do("set_playbook", `{"cues": {"lamp": {"like": {"picture": "`+h.do("look", `{}`).Image.ID+`", "crop": [0.3, 0.3, 0.3, 0.3]}}}}`)
	shown := string(dataOf[struct{ Cues map[string]json.RawMessage }](t, h.do("get_playbook", `{"title": "Lantern"}`)).Cues["lamp"])
	for _, c := range [][2]string{
		{"look", `{"cues": [{"not": CUE}]}`},
		{"wait", `{"until": CUE, "seconds": 1}`},
		{"play", `{"session": "1", "steps": [{"ms": 10, "until": CUE}]}`},
		{"play", `{"session": "1", "steps": [{"ms": 10}], "until": CUE, "timeout_ms": 10}`},
	} {
		h.do(c[0], strings.Replace(c[1], "CUE", shown, 1))
		h.want("bad_args", h.call(c[0], with(strings.Replace(c[1], "CUE", `{"like": {"picture": "saved-0"}}`, 1))))
	}
}

func TestAPatchThatIsSentAgainIsNotCutAgain(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	picture := h.do("look", `{"width": 160}`).Image.ID
	like := func(crop string) string {
		return `{"width": 16, "cues": [{"like": {"picture": "` + picture + `", "crop": ` + crop + `}}]}`
	}
	for range 17 { // The hands forget the picture meanwhile, so they could not cut it again.
		if got := dataOf[info.Looked](t, h.do("look", like(`[0.3, 0.3, 0.3, 0.3]`))); !got.Cues[0].True {
			t.Fatalf("it reads %+v", got.Cues)
		}
	}
	h.want("bad_args", h.call("look", with(like(`[0.2, 0.3, 0.3, 0.3]`))))
}
