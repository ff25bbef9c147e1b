package handlers

import (
	"image/jpeg"
	"net/http"
	"slices"
	"strings"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
)

func TestARefusalIsA4xxWithTheReason(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	for _, c := range []struct {
		path, form string
		status     int
		reason     string
	}{
		{"/solo", "console=attic&title=Lantern", 409, "attic"},
		{"/solo", "console=practice&title=+", 400, "title"},
		{"/solo", "console=practice&title=Lantern&minutes=an+hour", 400, "whole number, not “an hour”"},
		{"/solo", "console=practice&title=Lantern&minutes=481", 403, "480"},
		{"/words", "text=+", 400, "text is missing"},
		{"/words", "text=go&allows=everything", 400, "allows takes"},
		{"/words", "text=go&allows=play&minutes=0", 400, "minutes takes"},
		{"/words", "text=%zz", 400, "could not be read"},
		{"/words", "text=" + strings.Repeat("a", maxBody), 413, "256 KiB"},
		{"/extend", "minutes=15", 409, "session"},
		{"/extend", "", 400, "minutes is missing"},
		{"/cards/7/approve", "", 404, "request"},
		{"/cards/seven/decline", "", 404, "request"},
		{"/passcode", "passcode=1234", 409, "No console is asking"},
		{"/on-air", "value=maybe", 400, "on or off"},
		{"/settings/word_minutes", "value=0", 400, "1 to 480"},
		{"/settings/blocked_buttons", "", 400, "value is missing"},
		{"/settings/volume", "value=11", 404, "volume"},
		{"/eyes/open", "eye=attic", 404, "eye"},
		{"/replay", "", 409, "record"},
		{"/recordings/1/delete", "", 404, "no such"},
		{"/consoles/pair", "host=127.0.0.1&account=dad_plays&pin=12345678", 400, "account"},
		{"/faces", "name=tablet", 400, "scope takes"},
		{"/faces/9/revoke", "", 404, "no such face"},
		{"/notes", "text=untitled", 400, "title"},
	} {
		h.dad.with("HX-Request", "true").send(http.MethodPost, c.path, c.form).want(c.status, c.reason)
		h.dad.send(http.MethodPost, c.path, c.form).want(c.status, c.reason, "Stop now")
	}
	for path, status := range map[string]int{
		"/sessions/9": 404, "/receipts/x": 404, "/thumbnails/9": 404, "/recordings/9/video": 404, "/picture": 409, "/picture?width=9": 400,
		"/activity.csv?kind=x": 400,
	} {
		h.dad.get(path).want(status, "That did not work")
	}
	for query, reason := range map[string]string{
		"before=x": "takes a number", "session=abc": "not “abc”", "kind=x": "no kind", "q=" + strings.Repeat("a", maxSearch+1): "at most",
	} {
		h.dad.get("/activity?"+query).want(http.StatusBadRequest, reason, "Hide inputs")
	}
	if state := h.State(); state.Play != nil || len(state.Words) > 0 || len(h.rows(kind.Setting)) > 0 {
		t.Errorf("a refusal changed something: %+v", state)
	}
}

func TestFormsAreReadAsPeopleTypeThemAndKeptWhenRefused(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	typed := h.dad.post("/solo", "console", "practice", "title", "등불 Lantern", "minutes", "soon").find("input", "value")
	if !slices.Contains(typed, "등불 Lantern") || !slices.Contains(typed, "soon") {
		t.Errorf("the form came back with %q", typed)
	}
	h.dad.press("/solo", "console", " PRACTICE ", "title", "Lantern", "minutes", " １５ ")
	back := h.dad.with("Referer", h.server.URL+"/activity?kind=word").post("/extend", "minutes", "30")
	if left := h.State().Play.SecondsLeft; left > 45*60 || left < 40*60 || back.header.Get("Location") != "/activity?kind=word" {
		t.Errorf("%d s are left, and the way back is %s", left, back.header.Get("Location"))
	}
}

func TestASessionsReport(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.dad.press("/words", "text", "Play Lantern, love", "allows", "play")
	h.call("open_play", `{"console":"practice","title":"Lantern"}`, "Play Lantern, love")
	need.Eventually(t, "there is a picture", func() bool { return h.dad.get("/picture?quiet").status == http.StatusOK })
	h.pippa("play", `{"session":"1","steps":[{"tap":"cross"}],"look":true}`)
	need.Eventually(t, "an input is measured, and has its thumbnail", func() bool {
		h.pippa("play", `{"session":"1","steps":[{"tap":"down"},{"ms":300}],"look":true}`)
		body := h.dad.get("/sessions/1").want(http.StatusOK, "Open now").body
		return strings.Contains(body, `class="bar"`) && strings.Contains(body, "/thumbnails/")
	})
	h.pippa("play", `{"session":"1","steps":[{"tap":"l3"}]}`) // it changes nothing on screen
	h.pippa("close_play", "{}")
	need.Eventually(t, "the release is on record", func() bool { return h.State().LastEnd.Release != "" })
	h.rows("")
	h.dad.get("/sessions").shows("Lantern", "Finished")
	report := h.dad.get("/sessions/1").want(http.StatusOK, "by pippa (claude, conversation 42)", "Dad said Play Lantern, love", "The agent finished", "Let go, and confirmed")
	if !strings.Contains(report.body, `class="gap"`) {
		t.Error("the chart does not show the unmeasured input")
	}
	thumbnails := slices.DeleteFunc(report.find("img", "src"), func(src string) bool { return !strings.HasPrefix(src, "/thumbnails/") })
	if _, err := jpeg.Decode(strings.NewReader(h.dad.get(thumbnails[0]).body)); err != nil {
		t.Error(err)
	}
	h.dad.get("/picture?quiet").want(http.StatusNoContent)
}

func TestActivityIsFilteredFoldedAndPagedByKey(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.hold()
	for range pageSize + 5 {
		h.pippa("play", `{"session":"1","steps":[{"ms":10}],"wait":false}`)
	}
	h.pippa("set_setting", `{"key":"blocked_buttons","value":"l3, create, ps"}`)
	h.dad.press("/words", "text", "100% 잘했어")
	h.StopAll(engine.Dad())
	need.Eventually(t, "the release is on record", func() bool { return h.State().LastEnd.Release != "" })
	all := h.rows("")

	rowsOf := func(r reply) []string {
		return slices.DeleteFunc(r.want(http.StatusOK).find("li", "id"), func(id string) bool { return !strings.HasPrefix(id, "row-") })
	}
	first := h.dad.get("/activity").shows("inputs by pippa (claude, conversation 42)")
	h.dad.press("/words", "text", "a row that comes between two pages")
	links := first.find("a", "href")
	older := links[slices.IndexFunc(links, func(link string) bool { return strings.HasPrefix(link, "?before=") })]
	paged := append(rowsOf(first), rowsOf(h.dad.get("/activity"+older))...)
	if !slices.EqualFunc(paged, all, func(id string, row info.Activity) bool { return id == "row-"+idCell(row.ID) }) {
		t.Errorf("two pages hold %v of %d rows", paged, len(all))
	}
	for query, want := range map[string]int{
		"kind=WORD": 2, "actor=Pippa&kind=setting": 1, "actor=dad&kind=setting": 0, "q=100%25+잘했어&kind=word": 1, "q=_%25": 0,
		"session=%231&kind=play_opened": 1, "session=2": 0, "actor=pippa&inputs=hide": 1,
	} {
		if got := rowsOf(h.dad.get("/activity?" + query)); len(got) != want {
			t.Errorf("%s gives %v, want %d rows", query, got, want)
		}
	}
	receipt := "/receipts/" + idCell(h.rows(kind.Setting)[0].Receipt)
	if !slices.Contains(links, receipt) {
		t.Errorf("no row links to %s", receipt)
	}
	h.dad.get(receipt).want(http.StatusOK, "set_setting", `"value":"l3, create, ps"`, "pippa (claude, conversation 42)")
	h.dad.get("/settings").shows("1 to 480", "default 60", "changed by pippa (claude, conversation 42)")
}

func TestFindingPairingAndForgettingAConsole(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{})
	h := newHouse(t, plan{Config: engine.Config{Discovery: []string{console.Address()}}})
	h.dad.get("/consoles").shows("Link Device", "account id")
	if n := console.Counts().Searches; n > 0 {
		t.Errorf("showing the page sent %d searches", n)
	}
	h.dad.post("/consoles/search").want(http.StatusOK, console.Address(), "Pair this one")
	h.dad.press("/consoles/pair", "host", console.Address(), "account", standin.Account, "pin", "0123 4567", "name", "거실").shows("거실", "Forget")
	h.dad.get("/activity.jsonl").hides(standin.Account, standin.PIN)
	console.SetStandby(true)
	h.dad.post("/consoles/check").want(http.StatusOK, "Asleep")
	h.dad.press("/consoles/forget", "console", "거실")
	h.dad.get("/consoles").hides("거실")
}

func TestEyesAndRecordings(t *testing.T) {
	t.Parallel()
	need.Program(t, "ffmpeg")
	h := newHouse(t, plan{Config: engine.Config{Eyes: []engine.Eye{desk, {Name: "porch", Input: "rtsp://admin:hunter2@127.0.0.1:1/live"}}}})
	s := h.dad.listen("?view=eyes")
	h.dad.get("/eyes").shows("porch", "Closed").hides("hunter2")
	h.dad.get("/picture?eye=desk").want(http.StatusForbidden)
	h.dad.press("/words", "text", "Have a look", "allows", "eyes", "eye", "desk")
	h.call("open_eyes", `{"eye":"desk"}`, "Have a look")
	s.await("strip-eyes", "Pippa can see through desk")
	s.await("eye-cards", "by pippa (claude, conversation 42)")
	s.await("eye-cards", "Dad said Have a look")
	need.Eventually(t, "there is a preview", func() bool { return h.dad.get("/picture?eye=desk").header.Get("Content-Type") == "image/jpeg" })

	h.dad.press("/watch/start", "eye", "desk", "minutes", "1")
	s.await("strip-eyes", "Recording desk")
	need.Eventually(t, "a draft is cut", func() bool {
		return h.dad.post("/replay", "seconds", "5", "draft", "yes").status == http.StatusSeeOther
	})
	h.dad.get("/eyes").shows("Draft of desk", "still recording")
	h.dad.press("/recordings/2/publish").shows("Clip of desk")
	file := h.dad.get("/recordings/2/video?download")
	if !strings.Contains(file.header.Get("Content-Disposition"), ".mp4") || file.body[4:8] != "ftyp" {
		t.Errorf("the download is %v, %.12q", file.header, file.body)
	}
	h.dad.with("Range", "bytes=4-7").get("/recordings/2/video").want(http.StatusPartialContent, "ftyp")
	h.dad.with("Referer", h.server.URL+"/recordings/2").press("/recordings/2/delete").hides("Clip of desk")
	h.dad.get("/recordings/2/video").want(http.StatusNotFound)
}

func TestTheKindRefusedIsEveryRefusal(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.call("open_play", `{"console":"practice","title":"Lantern"}`, "He never said this")
	h.call("set_setting", `{"key":"word_minutes","value":"0"}`, "")
	h.dad.post("/extend", "minutes", "5")
	h.dad.press("/words", "text", "no refusal")
	h.rows("")
	for _, path := range []string{"/activity", "/activity.csv"} {
		h.dad.get(path+"?kind=refused").shows("He never said this", "word_minutes", "extending play").hides("no refusal")
	}
	h.dad.get("/activity?kind=refused&q=never").shows("He never said this").hides("extending play")
}

func TestReceiptsAreFiltered(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.pippa("set_setting", `{"key":"word_minutes","value":"3"}`)
	h.call("open_play", `{"console":"practice","title":"Lantern"}`, "잘했어")
	h.rows("")
	for _, query := range []string{"outcome=Refused", "q=잘했", "q=OPEN_PLAY&outcome=refused"} {
		h.dad.get("/receipts?" + query).shows("word_not_found").hides("word_minutes")
		h.dad.get("/receipts.csv?" + query).shows("word_not_found").hides("word_minutes")
	}
	h.dad.get("/receipts?outcome=done&q=open_play").shows("Nothing matches")
	h.dad.get("/receipts?outcome=fine").want(http.StatusBadRequest, "no outcome", "Any outcome")
}
