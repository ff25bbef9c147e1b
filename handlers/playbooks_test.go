package handlers

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/hands/need"
)

// learn opens Ember, and saves a playbook with a patch cut from its title screen.
func (h *house) learn() {
	h.t.Helper()
	session := must(h.OpenPlay(engine.Dad(), engine.Open{Console: "practice", Title: "Ember"})).ID
	var looked engine.Answer
	need.Eventually(h.t, "there is a picture", func() bool {
		looked = h.call("look", `{"session":"`+session+`"}`, "")
		return looked.Image != nil
	})
	h.pippa("set_playbook", `{"cues": {
		"logo": {"box": [0.2, 0.1, 0.6, 0.5], "like": {"picture": "`+looked.Image.ID+`", "crop": [0.4, 0.2, 0.15, 0.2]}},
		"beetle": {"box": [0.65, 0.6, 0.3, 0.3], "color": "#9b30f0"}, "hit": {"rumble": true}
	}, "macros": {"hop": [{"tap": "cross"}, {"ms": 300, "left_stick": [1, 0], "until": "beetle", "or_go_on": true}]}}`)
}

func (h *house) entry(name string) info.Entry {
	for _, entry := range must(h.Playbook("Ember")).Entries() {
		if entry.Name == name {
			return entry
		}
	}
	return info.Entry{}
}

func (c *client) upload(content string, fields ...string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		must(0, form.WriteField(fields[i], fields[i+1]))
	}
	must(must(form.CreateFormFile("file", "playbook.json")).Write([]byte(content)))
	must(0, form.Close())
	return c.with("Content-Type", form.FormDataContentType()).send(http.MethodPost, importPath, body.String())
}

func TestNobodyReplacesAnEntryUnread(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.learn()
	save := func(name, text, seen string) reply {
		return h.dad.post("/playbooks", "title", "ember", "kind", "cue", "name", name, "text", text, "seen", seen)
	}
	stale := info.EntriesVersion(h.entry("beetle"))
	h.pippa("set_playbook", `{"cues":{"beetle":{"color":"#112233"}}}`)
	save("beetle", `{"color": "#445566"}`, stale).want(http.StatusConflict, "#112233", "#445566")
	save(" Beetle", `{"color": "#445566"}`, "").want(http.StatusConflict, "#112233")
	h.dad.post("/playbooks/remove", "title", "Ember", "kind", "cue", "name", "logo", "seen", stale).want(http.StatusConflict)
	save("beetle", `{“color”: “#445566”}`, info.EntriesVersion(h.entry("beetle"))).want(http.StatusSeeOther)

	const hers = `{"cues":{"beetle":{"color":"#778899"}}}`
	if answer := h.call("set_playbook", hers, ""); answer.Code != code.PlaybookChanged || !strings.Contains(h.entry("beetle").Text, "#445566") {
		t.Errorf("she is told %q, and it is %v", answer.Summary, h.entry("beetle"))
	}
	h.pippa("set_playbook", `{"cues":{"hit":null}}`) // her own
	h.pippa("get_playbook", `{"title":"Ember"}`)
	h.pippa("set_playbook", hers)
}

func TestAnEditKeepsItsPatchAndABadOneIsNamed(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.learn()
	h.StopAll(engine.Dad())
	save := func(entry info.Entry, text string) reply {
		return h.dad.post("/playbooks", "title", "Ember", "kind", entry.Kind, "name", entry.Name, "text", text, "seen", info.EntriesVersion(entry))
	}
	logo, hop, before := h.entry("logo"), h.entry("hop"), must(h.Playbook("Ember")).Cues["logo"]
	for text, reason := range map[string]string{
		"[{\"tap\": \"cross\"},\n{ms: 3}]": "line 2", `[{"tapp": "cross"}]`: "tapp", `[{"ms": "long"}]`: `ms: "long" is not a number`, `[{"macro": "hop"}]`: "calls itself",
		`[{"ms": 5, "until": {"like": {"picture": "3", "crop": [0, 0, 0.1, 0.1]}}}]`: "no patch", "": "not JSON", "null": "1 to 1000 steps",
	} {
		save(hop, text).want(http.StatusBadRequest, reason, text)
	}
	h.dad.post("/playbooks/remove", "title", "Ember", "kind", "cue", "name", "beetle", "seen", info.EntriesVersion(h.entry("beetle"))).want(http.StatusBadRequest, "still uses")
	save(logo, strings.Replace(logo.Text, "{", `{"above": 0.9, `, 1)).want(http.StatusSeeOther)
	if after := must(h.Playbook("Ember")).Cues["logo"]; *after.Above != 0.9 || !reflect.DeepEqual(after.Ask, before.Ask) || h.entry("hop") != hop {
		t.Errorf("the cue became %v, and the macro %v", h.entry("logo"), h.entry("hop"))
	}
}

func TestAPlaybookIsExportedAndImportedWhole(t *testing.T) {
	t.Parallel()
	h, other := newHouse(t), newHouse(t)
	h.learn()
	h.pippa("set_notes", `{"title":"Ember","text":"Jump the beetles."}`)
	file := h.dad.get("/playbooks.json?title=ember").want(http.StatusOK).body
	must(other.SetNotes(engine.Dad(), "Ember", "Mind the wasps."))
	other.pippa("set_playbook", `{"title":"Ember","cues":{"Beetle":{"color":"#112233"}}}`)

	refused := other.dad.upload(file).want(http.StatusConflict, "Beetle", "#112233")
	if notes := must(other.Notes("Ember")).Text; notes != "Mind the wasps." {
		t.Errorf("a refused import left the notes %q", notes)
	}
	seen := refused.find("input", "value")
	for range 2 {
		other.dad.upload("\uFEFF"+strings.ReplaceAll(file, "\n", "\r\n"), "seen", seen[len(seen)-1]).want(http.StatusSeeOther)
	}
	if got, notes := must(other.Playbook("Ember")), must(other.Notes("Ember")).Text; !reflect.DeepEqual(got.Book, must(h.Playbook("Ember")).Book) || notes != "Mind the wasps.\n\nJump the beetles." {
		t.Errorf("it became %v with the notes %q", got.Entries(), notes)
	}
	for content, reason := range map[string]string{
		"a,b\n1,2": "no exported playbook", `{"oriel_playbook": 2}`: "newer", `{"cues": {}}`: "title", strings.Repeat(" ", maxBody) + `{"name": 1}`: "name",
		`{"macros": {"m": [` + strings.Repeat(`{"ms":1},`, 700_000): "more than any playbook",
	} {
		other.dad.upload(content).want(http.StatusBadRequest, reason)
	}
}

func cuesAndThePlaybook(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	h.learn()
	b := newTab(t, chromium, h).signedIn().visit("/").live()
	b.allow("409")
	h.pippa("play", `{"session":"1","steps":[{"ms":100000,"until":"beetle"}],"abort_if":"hit","wait":false,
		"reflexes":[{"when":"logo","do":[{"tap":"l1"}],"cooldown_ms":1000}],"say":`+quoted(markup)+`,"goal":"Reach the bridge"}`)
	b.see("#said", markup)
	b.see("#goal", "Reach the bridge")
	b.see("#marks .true", "logo")
	b.see("#marks", "beetle 0.00")
	b.see("#unboxed", "hit")
	b.see(".reflex", "logo")
	b.until(`((box, picture) => Math.abs((box.x + box.width / 2 - picture.x) / picture.width - 0.5) < 0.01 && Math.abs((box.y + box.height / 2 - picture.y) / picture.height - 0.35) < 0.01)(` +
		element("#marks .true rect") + `.getBoundingClientRect(), ` + element("canvas") + `.getBoundingClientRect())`)
	b.inspect("cues")
	h.pippa("let_go", `{}`)
	b.gone("#marks .mark")
	b.visit("/sessions/1").live().click(".fired summary")
	b.see(".fired", "logo")
	b.inspect("fired")

	b.visit("/playbooks").live().click("#list h2 a")
	b.until(element(".patches img") + ".naturalWidth > 0 && " + element(`.cue-frame [fill="#9b30f0"]`))
	b.inspect("playbook")
	file := filepath.Join(t.TempDir(), "ember.json")
	must(0, os.WriteFile(file, []byte(h.dad.get("/playbooks.json?title=Ember").body), 0o600))
	b.click(`[aria-label="Edit beetle"]`)
	b.see("h2", "The cue beetle")
	b.live().fill("textarea", `{"color": "#445566"}`)
	h.pippa("set_playbook", `{"cues":{"beetle":{"color":"#112233"}}}`)
	b.click("#save")
	b.see("#entries-unseen", "#112233")
	b.inspect("entry")
	b.click("#save")
	b.see(".entries", "#445566")

	b.live().do(chromedp.SetUploadFiles("[type=file]", []string{file}))
	b.click("#import")
	b.see("#entries-unseen", "#445566")
	b.click("#import")
	b.see(".entries", "#9b30f0")
	b.live().click("#recent .undo")
	b.see(".entries", "#445566")
	b.inspect("undone")
}
