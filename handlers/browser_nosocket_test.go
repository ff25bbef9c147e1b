package handlers

import (
	"context"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
)

func takeOverWithNoSocket(t *testing.T, chromium context.Context) {
	noSockets := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Upgrade")
			next.ServeHTTP(w, r)
		})
	}
	for tls, says := range map[bool]string{true: "Certificate Trust Settings", false: "If there is a proxy"} {
		h := newHouse(t, plan{tls: tls, wrap: noSockets})
		h.solo()
		b := newTab(t, chromium, h).signedIn()
		b.allow("WebSocket")
		b.do(chromedp.EmulateViewport(390, 700))
		must(chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}))
		must(chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: `Object.defineProperty(navigator, "vendor", {value: "Apple Computer, Inc."})`,
		}))
		b.visit("/").live().click("#take-over")
		b.see("#drive-state", says)
	}
}
