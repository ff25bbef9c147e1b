package handlers

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"oriel/engine"
	"oriel/hands/need"
)

func (b *tab) holds(selector, value string) {
	b.t.Helper()
	b.until(element(selector) + ".value === " + quoted(value))
}

// leaveAndComeBack goes to another screen, and returns by the browser's Back.
func (b *tab) leaveAndComeBack(meanwhile func()) {
	b.t.Helper()
	b.visit("/home").live()
	meanwhile()
	b.run("history.back()")()
	b.until(`location.pathname !== "/home"`)
	b.live()
}

func (b *tab) reload() *tab {
	b.t.Helper()
	b.do(chromedp.Reload())
	return b.live()
}

func draftsKeepTheirVersion(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn()
	b.dress(390, "light")
	b.allow("409")
	for _, editor := range []struct {
		address, his, shown string
		write               func(button string)
		saved               func() string
	}{
		{"/notes?title=Lantern", "왼쪽 square", "#notes-unseen pre",
			func(button string) { h.pippa("set_notes", `{"title":"Lantern","text":"`+button+`"}`) },
			func() string { return must(h.Notes("Lantern")).Text }},
		{"/playbooks?title=Lantern&kind=macro&name=hop", `[{"tap": "square"}]`, "#entries-unseen pre",
			func(button string) {
				h.pippa("set_playbook", `{"title":"Lantern","macros":{"hop":[{"tap":"`+button+`"}]}}`)
			},
			func() string { return string(h.pippa("get_playbook", `{"title":"Lantern"}`).Data) }},
	} {
		refused := func() {
			t.Helper()
			b.holds("textarea", editor.his)
			b.click("main form .primary")
			b.see(editor.shown, "circle")
			if saved := editor.saved(); !strings.Contains(saved, "circle") {
				t.Fatalf("hers was replaced with %s", saved)
			}
		}
		editor.write("cross")
		b.visit(editor.address).live().fill("textarea", "dropped")
		b.reload().click(".unsaved a")
		b.until(element("textarea") + `.value.includes("cross")`)

		b.live().fill("textarea", editor.his)
		b.leaveAndComeBack(func() { editor.write("circle") })
		b.see(".unsaved span", "has changed")
		b.inspect("draft")
		refused()
		b.leaveAndComeBack(func() {})
		refused()
		b.click("main form .primary")
		need.Eventually(t, "his is saved", func() bool { return strings.Contains(editor.saved(), "square") })
		b.until(`sessionStorage.getItem("drafts") === "[]"`)
	}

	b.visit("/activity?kind=notes&actor=pippa").live().click(".undo")
	b.fill("textarea", "merged by hand")
	b.visit("/notes?title=Lantern").live().holds("textarea", "merged by hand")
}

func draftsOutliveASignOut(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn()
	b.allow("401")
	b.visit("/wiring").live().fill("#on-air-form [name=secret]", "hunter2")
	b.fill("#alerts-form [name=url]", "https://example.net/hunter2")
	b.fill("#eye--form [name=input]", "rtsp://dad:hunter2@camera/")
	b.fill("#eye--form [name=name]", "porch")
	b.reload().holds("#eye--form [name=name]", "porch")
	b.visit("/consoles").live().fill("[name=pin]", "hunter2")
	b.fill("#host", "den.local")
	b.visit("/").live().click(".say [name=whole_controller]")
	b.fill("#words", "Go left")
	b.reload().holds("#words", "Go left")
	b.until("!" + element(".say [name=whole_controller]") + ".checked")

	b.visit("/notes").live().fill("[name=title]", "Myst")
	b.fill("textarea", "half a thought")
	must(h.SetPIN(engine.Dad(), pin))
	b.click("main form .primary")
	b.fill("[name=pin]", pin+kb.Enter)
	b.live().holds("[name=title]", "Myst")
	b.holds("textarea", "half a thought")
	if kept := must(evaluate[string](b, "JSON.stringify([sessionStorage, localStorage])")); strings.Contains(kept, "hunter2") || strings.Contains(kept, pin) {
		t.Errorf("the browser keeps a secret: %s", kept)
	}
}

func aStaleSettingIsNotSaved(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	b := newTab(t, chromium, h).signedIn()
	b.dress(390, "light")
	b.allow("409")
	const field, save = "#value-blocked_buttons", "#setting-blocked_buttons button"
	block := func(buttons string) { h.pippa("set_setting", `{"key":"blocked_buttons","value":"`+buttons+`"}`) }
	blocked := func() string { return strings.Join(h.Values().BlockedButtons.Names(), " ") }
	refused := func(hers string) {
		t.Helper()
		b.click(save)
		b.see(".notice.refused", hers)
		b.until(element("#seen-blocked_buttons") + ".value.includes(" + quoted(hers) + ")")
		if !strings.Contains(blocked(), hers) {
			t.Fatalf("only %s are blocked", blocked())
		}
	}
	b.visit("/settings").live().fill(field, "ps, create, l3")
	block("ps, create, options")
	b.see("#setting-blocked_buttons .meta", "changed by")
	refused("options")
	b.leaveAndComeBack(func() { block("ps, create, options, touchpad") })
	b.holds(field, "ps, create, l3")
	refused("touchpad")
	b.inspect("stale-setting")
	b.click(save)
	b.gone("#setting-blocked_buttons .unsaved")
	b.fill(field, "R3")
	b.click(save)
	need.Eventually(t, "his next save is taken", func() bool { return blocked() == "r3" })
}

func TestEverySettingsFormSaysWhatItReplaces(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	dad := h.signedIn()
	form := dad.get("/settings").body
	for _, s := range must(h.Settings()) {
		if !strings.Contains(form, `id="seen-`+s.Key+`" type="hidden" name="seen" value="`+s.Text+`"`) {
			t.Errorf("the form of %s does not carry %q", s.Key, s.Text)
		}
	}
	h.pippa("set_setting", `{"key":"hold_max_seconds","value":"5"}`)
	again := dad.post("/settings/hold_max_seconds", "value", "60", "seen", "0").want(http.StatusConflict, "to “5”")
	if !strings.Contains(again.body, `id="seen-hold_max_seconds" type="hidden" name="seen" value="5"`) || h.Values().HoldMaxSeconds != 5 {
		t.Errorf("without script, the guard is %d and a second save cannot replace it", h.Values().HoldMaxSeconds)
	}
}
