package handlers

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
)

// codes lists the code of each row in an export of the log, oldest first.
func (c *client) codes(query string) (codes []string) {
	for _, row := range slices.Backward(must(csv.NewReader(strings.NewReader(strings.TrimPrefix(c.get("/activity.csv?"+query).body, "\uFEFF"))).ReadAll())[1:]) {
		codes = append(codes, row[5])
	}
	return codes
}

func TestKindRefusedShowsEveryRefusalOnce(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	var want []string
	for _, call := range [][2]string{
		{"open_play", `{"console":"practice","title":"Lantern"}`}, {"fly", `{}`}, {"play", `{"steps":"many"}`}, {"look", `{}`},
		{"set_setting", `{"key":"word_minutes","value":"99"}`}, {"get_settings", `{"key":"nothing"}`}, {"set_notes", `{"title":"Myst"}`},
	} {
		want = append(want, h.call(call[0], call[1], "").Code)
		h.pippa("get_notes", `{"title":"Myst"}`)
	}
	hers := len(want)
	h.dad.post("/words", "text", "")
	h.dad.post("/words/9/withdraw")
	h.dad.post("/extend", "minutes", "5")
	h.dad.post("/wiring/alerts", "url", "hunter2", "test", "yes")
	h.stranger().post("/resume")
	h.stranger().post("/signin", "pin", "guess")
	want = append(want, "bad_args", "not_found", "no_session", "bad_args", "signed_out", "wrong_pin")
	if got := h.dad.codes("kind=refused"); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("Refused has %q, want %q", got, want)
	}
	if got := h.dad.codes("kind=refused&actor=pippa"); len(got) != hers {
		t.Errorf("of hers it has %q", got)
	}
	h.dad.get("/activity?kind=refused").shows("Was refused fly").hides("hunter2")

	seen := map[int64]bool{}
	for before, pages := int64(0), 0; pages == 0 || before != 0; pages++ {
		rows, next, err := h.Log().ActivityPage(info.Filter{Refusals: true}, before, 2)
		for _, row := range rows {
			seen[row.ID] = true
		}
		if before = next; err != nil || pages > len(want)/2 {
			t.Fatalf("on page %d: %v", pages, err)
		}
	}
	if len(seen) != len(want) {
		t.Errorf("two at a time, there are %d of %d", len(seen), len(want))
	}

	for range 30 {
		h.stranger().post("/resume")
	}
	if got := len(h.dad.codes("kind=refused&actor=someone")); got != 10 {
		t.Errorf("a stranger's flood left %d rows", got)
	}
}

func TestSearchFindsARefusedCallsArgumentsAndTheOwnersPresentName(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.call("set_notes", `{"title":"\ub4f1\ubd88 Quest"}`, "")
	h.call("open_play", `{"console":"practice","title":"Myst","minutes":417}`, "")
	for i := range 300 { // so that his first rows are in the search index
		must(h.SetSetting(engine.Dad(), "word_minutes", fmt.Sprint(i+11)))
	}
	must(h.SetSetting(engine.Dad(), "owner_name", "엄마 Jo"))
	key := must(h.AddFace(engine.Dad(), "sofa", []string{"words"}))
	h.stranger().with("Authorization", "Bearer "+key).post("/words", "text", "Go left").want(http.StatusOK)
	search := func(text string) string { return "q=" + url.QueryEscape(text) }
	for query, want := range map[string]int{
		search("등불 quest"): 1, search(`"minutes":417`): 1, search("myst"): 1, search(`s":417`) + "&kind=open_refused": 1, search(`s":417`) + "&kind=notes": 0,
		search("엄마 JO"): len(h.dad.codes("actor=dad")), search("jo (face sofa"): 1, search("엄마") + "&actor=pippa": 0,
	} {
		if got := h.dad.codes(query); len(got) != want {
			t.Errorf("%s finds %d rows, want %d", query, len(got), want)
		}
	}
	h.dad.get("/receipts?" + search("등불")).shows("set_notes").hides("open_play")
	h.dad.get("/receipts?" + search("엄마")).shows("Go left")
}

func TestWithdrawSaysWhenSheHasTheLineAlready(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.dad.press("/words", "text", "Delete that save")
	h.pippa("status", `{}`)
	h.rows("")
	h.dad.get("/").shows("Sent to Pippa").hides("Withdraw")
	h.dad.post("/words/1/withdraw").want(http.StatusNotFound, "Too late")
	if told := string(h.pippa("status", `{}`).Data); strings.Contains(told, "Delete") {
		t.Errorf("it is sent again: %s", told)
	}
}
