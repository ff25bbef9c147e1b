package handlers

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"oriel/engine/kind"
)

func anInputMethodPressesNothing(t *testing.T, chromium context.Context) {
	h := newHouse(t)
	h.solo()
	b := newTab(t, chromium, h).signedIn().visit("/sessions").live()
	b.takeOver()
	b.holdKeys("triangle", "KeyI")() // so that there is a macro for Enter to save
	key := func(event input.DispatchKeyEventType, code string, keyCode int64) {
		typed := map[int64]string{13: "\r"}[keyCode]
		must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code, Key: code, WindowsVirtualKeyCode: keyCode, Text: typed}))
	}
	complete := func() { must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "하"})) }
	// A starved machine stretches what is one instant on a keyboard, so the events are given one time.
	b.run(`Object.defineProperty(Event.prototype, "timeStamp", {get: () => window.instant ?? performance.now(), configurable: true})`)()
	b.staysLetGo(func() {
		for code, plain := range map[string]int64{"Escape": 27, "Enter": 13, "Tab": 9} {
			for browser, press := range map[string]func(){
				"Chromium":         func() { key("keyDown", code, 229); complete() },
				"Chromium, Korean": func() { key("keyDown", code, 229); complete(); key("keyUp", code, 229); key("keyDown", code, plain) },
				"Safari":           func() { complete(); key("keyDown", code, 229) },
			} {
				b.fill("#macro-name", "")
				must(chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "하", SelectionStart: 1, SelectionEnd: 1}))
				b.run("window.instant = performance.now()")()
				press()
				key("keyUp", code, plain)
				b.run("window.instant = null")()
				b.keys("keyDown", false, "KeyJ", "KeyU", "KeyM")
				b.keys("keyUp", false, "KeyJ", "KeyU", "KeyM")
				if !must(evaluate[bool](b, `document.activeElement.id === "macro-name"`)) {
					t.Errorf("in the order of %s, %s left the field", browser, code)
				}
			}
		}
	})
	if rows := h.rows(kind.Playbook); len(rows) > 0 {
		t.Errorf("the Enter that completed a syllable saved a macro: %+v", rows)
	}
	key("keyDown", "Escape", 27)
	b.holdKeys("square", "KeyJ")()
}
