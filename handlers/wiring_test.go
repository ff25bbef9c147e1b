package handlers

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
)

// An outsider is a service on loopback that reads off, and notes all that it is sent.
type outsider struct {
	*httptest.Server
	mu  sync.Mutex
	got []string
}

func newOutsider(t *testing.T) *outsider {
	o := &outsider{}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		o.mu.Lock()
		defer o.mu.Unlock()
		o.got = append(o.got, fmt.Sprintf("%s %s %s", r.URL, r.Header.Get("Authorization"), body))
		fmt.Fprint(w, `{"on": false, "state": "off"}`)
	}))
	t.Cleanup(o.Close)
	return o
}

func (o *outsider) heard(text string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.ContainsFunc(o.got, func(got string) bool { return strings.Contains(got, text) })
}

// restarted ends the house, and starts another on its folder.
func (h *house) restarted(p plan) *house {
	h.page.Close()
	if err := h.Close(); err != nil {
		h.t.Fatal(err)
	}
	p.Dir = h.config.Dir
	return newHouse(h.t, p)
}

func TestTheFormatOfAlertsStaysWithItsAddress(t *testing.T) {
	t.Parallel()
	h, service := newHouse(t), newOutsider(t)
	h.dad.press("/wiring/alerts", "url", service.URL+"/first", "format", "json")
	h.dad.get("/wiring").shows("as json.").hides(`value="json" selected`)
	h.dad.press("/wiring/alerts", "url", "", "format", "").shows("Nothing was changed.")
	h.dad.press("/wiring/alerts", "url", service.URL+"/second", "format", "")
	h.dad.get("/wiring").shows("as text.")
}

func TestWiringNeedsNoRestartOutlivesOneAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	h, first, second := newHouse(t), newOutsider(t), newOutsider(t)
	h.dad.press("/wiring/on-air", "source", "http", "url", first.URL+"/s3cr3t", "secret", "s3cr3t-token", "test", "yes").shows("It reads off.", "Follows only the switch")
	h.dad.press("/wiring/on-air", "source", " HTTP ", "url", first.URL+"/s3cr3t ", "secret", "s3cr3t-token").shows("It reads off.")
	h.dad.press("/wiring/on-air", "source", "http").shows("Nothing was changed.")
	h.dad.press("/wiring/stop-switch", "source", "home_assistant", "url", first.URL, "entity", "switch.a", "secret", "s3cr3t-home")
	h.dad.press("/wiring/stop-switch", "source", "home_assistant", "entity", "switch.b")
	h.dad.press("/wiring/alerts", "url", first.URL+"/s3cr3t-topic")
	h.dad.press("/wiring/eye", "name", "거실", "input", "rtsp://me:s3cr3t@127.0.0.1:1/live", "park_url", first.URL+"/s3cr3t-park")
	h.dad.press("/wiring/eye", "eye", "거실", "name", "hall").shows("now named “hall”")
	if !first.heard("/s3cr3t Bearer s3cr3t-token") || !first.heard("switch.b Bearer s3cr3t-home") {
		t.Errorf("a stored secret was not used: %q", first.got)
	}

	h.dad.post("/wiring/stop-switch", "source", "home_assistant", "url", second.URL, "entity", "switch.b", "test", "yes").want(http.StatusBadRequest, "access token")
	h.dad.press("/wiring/on-air", "source", "http", "url", second.URL, "test", "yes")
	h.dad.press("/wiring/on-air", "source", "http", "url", second.URL)
	if !second.heard("/") || second.heard("s3cr3t") {
		t.Errorf("the new address got %q", second.got)
	}
	for _, bad := range [][]string{
		{"/wiring/on-air", "source", "http", "url", "s3cr3t", "secret", "s3cr3t"}, {"/wiring/stop-switch", "source", "obs", "secret", "s3cr3t"},
		{"/wiring/alerts", "url", "ftp://s3cr3t"}, {"/wiring/alerts", "url", first.URL + "/" + strings.Repeat("s3cr3t", 1000)},
		{"/wiring/eye", "name", "HALL", "input", "rtsp://me:s3cr3t@127.0.0.1:1"}, {"/wiring/eye", "name", "b", "input", "x", "park_url", "s3cr3t"},
		{"/wiring/eye", "name", "b", "input", "x", "size", "big"}, {"/wiring/eye", "eye", "hall", "name", "hall", "input", "rtsp://me:***@127.0.0.1:1/other"},
	} {
		h.dad.post(bad[0], bad[1:]...).want(http.StatusBadRequest).hides("s3cr3t")
	}

	h = h.restarted(plan{})
	if st := h.State(); st.Signals.OnAir.Source != "http" || st.Signals.Outside.Source != "home_assistant" || len(st.Eyes) != 1 || !st.Eyes[0].Parks {
		t.Errorf("after a restart: %+v", st)
	}
	h.page.ServedAt(h.server.Listener.Addr().(*net.TCPAddr), false)
	h.pippa("ask_dad", `{"eye":"hall","why":"May I look?"}`)
	need.Eventually(t, "the alert comes", func() bool { return first.heard("/s3cr3t-topic  Pippa asks to") })
	for _, path := range []string{"/wiring", "/home", "/eyes", "/checklist", "/activity.jsonl", "/receipts.jsonl"} {
		h.dad.get(path).want(http.StatusOK).hides("s3cr3t")
	}
	for _, path := range []string{"on-air", "stop-switch", "alerts", "eye"} {
		h.dad.press("/wiring/"+path, "eye", "hall", "remove", "yes")
	}
	h.dad.press("/on-air", "value", "on")
	h.dad.get("/wiring").shows("Follows only the switch", "There is none.", "They go nowhere.").hides("me:***")
	if rows := h.rows(kind.Wiring); len(rows) != 11 {
		t.Errorf("11 changes left the rows %+v", rows)
	}
}

func TestTheFileWins(t *testing.T) {
	t.Parallel()
	h, typed, filed := newHouse(t), newOutsider(t), newOutsider(t)
	forms := [][]string{
		{"/wiring/on-air", "source", "http", "url", typed.URL}, {"/wiring/stop-switch", "source", "http", "url", typed.URL},
		{"/wiring/alerts", "url", typed.URL}, {"/wiring/eye", "name", "Desk", "input", "/dev/video9"},
	}
	for _, f := range forms {
		h.dad.press(f[0], f[1:]...)
	}
	h = h.restarted(plan{Config: engine.Config{
		OnAir: engine.Signal{Source: "page"}, StopSwitch: engine.Signal{Source: "http", URL: filed.URL}, Alerts: engine.Alerts{URL: filed.URL, Format: "json"}, Eyes: []engine.Eye{desk},
	}})
	if shown := h.dad.get("/wiring").hides(typed.URL, "video9"); strings.Count(shown.body, "Set in oriel.toml") != 4 {
		t.Errorf("it shows %s", textOf(shown.body))
	}
	for _, f := range forms {
		h.dad.post(f[0], append(f[1:], "eye", "desk")...).want(http.StatusBadRequest, "oriel.toml, which wins")
	}
	h.dad.press("/wiring/alerts", "test", "yes")
	if !filed.heard(`"kind":"test"`) {
		t.Errorf("the file's address got %q", filed.got)
	}
}

func TestAnOpenEyeKeepsItsWiringAndItsStopSwitch(t *testing.T) {
	t.Parallel()
	need.Program(t, "ffmpeg")
	h := newHouse(t)
	h.dad.press("/wiring/stop-switch", "source", "http", "url", newOutsider(t).URL)
	h.dad.press("/wiring/eye", "name", "desk", "input", desk.Input, "format", "LAVFI")
	h.dad.press("/eyes/open", "eye", "desk")
	h.dad.post("/wiring/eye", "eye", "desk", "remove", "yes").want(http.StatusConflict, "Close it first.")
	h.dad.post("/wiring/eye", "eye", "desk", "name", "table", "format", "lavfi").want(http.StatusConflict, "Close it first.")
	h.dad.press("/wiring/eye", "name", "card", "input", "/dev/video9", "size", "720p")
	h.dad.press("/wiring/stop-switch", "remove", "yes").shows("takes over afterwards", "Not in force yet.")
	h.dad.get("/picture?eye=desk").want(http.StatusOK)
	h.CloseEyes(engine.Dad())
	h.dad.press("/wiring/eye", "eye", "desk", "remove", "yes")
	need.Eventually(t, "the switch is gone", func() bool { return h.State().Signals.Outside.Source == info.PageSource })
}

var onLoopback = plan{Options: Options{PhoneListen: "127.0.0.1:0"}}

func TestThePhonesSwitch(t *testing.T) {
	t.Parallel()
	h := newHouse(t, onLoopback)
	h.dad.press("/phone", "value", "on")
	h.dad.press("/phone", "value", "on").shows(h.page.phone.View().Fingerprint, h.page.phone.View().URLs[0])
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate([]byte(h.dad.get("/phone/oriel.crt").body))))

	h = h.restarted(onLoopback)
	address, token := h.page.phone.View().URLs[0], h.newToken()
	phone := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	send := func(method, path, body string) (*http.Response, error) {
		r := must(http.NewRequestWithContext(t.Context(), method, address+path, strings.NewReader(body)))
		r.Header = http.Header{"Content-Type": {plainForm}, "Hx-Request": {"true"}}
		r.AddCookie(token)
		return phone.Do(r)
	}
	stream, err := send(http.MethodGet, "/events", "")
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Body.Close()
	off, err := send(http.MethodPost, "/phone", "value=off")
	if err != nil {
		t.Fatal(err)
	}
	defer off.Body.Close()
	if said := string(must(io.ReadAll(off.Body))); !strings.Contains(said, "off the home network") {
		t.Errorf("the phone was told %q", said)
	}
	if late, err := send(http.MethodPost, "/stop", ""); err == nil {
		t.Errorf("it still answers: %s (%v)", late.Status, late.Body.Close())
	}
	_, _ = io.Copy(io.Discard, stream.Body) // it must end, in whatever way
	if h = h.restarted(onLoopback); h.page.phone.View() != nil || len(h.rows(kind.Wiring)) != 2 {
		t.Errorf("it came back on, or the rows are %+v", h.rows(kind.Wiring))
	}
}

func TestATakenPortStopsOnlyThePhone(t *testing.T) {
	t.Parallel()
	other := must(net.Listen("tcp", "127.0.0.1:0"))
	defer other.Close()
	taken := plan{Options: Options{PhoneListen: other.Addr().String()}}
	h := newHouse(t, taken)
	h.dad.post("/phone", "value", "on").want(http.StatusBadRequest, "Free that port", "Put it on the network")
	must(h.PhoneOn(engine.Dad()))
	h = h.restarted(taken)
	h.dad.get("/checklist").shows("Free that port")
	h.dad.get("/phone").shows("Free that port", "Try again")
}

func wiringInABrowser(t *testing.T, chromium context.Context) {
	h, service := newHouse(t, onLoopback), newOutsider(t)
	b := newTab(t, chromium, h).signedIn()
	b.visit("/").live().see("#checklist", "Nothing would stop play")
	h.pippa("status", `{}`)
	b.see("#check-1.ok", "An agent has called.")
	wantInstallable(t, chromium, h.server.URL)

	b.click("#check-3 a")
	b.see("h2", "On Air")
	b.live().until(`Object.assign(document.querySelector("#on-air-form select"), {value: "http"}).dispatchEvent(new Event("input", {bubbles: true}))`)
	b.fill("#on-air-form [name=url]", service.URL)
	b.fill("#on-air-form [name=secret]", "s3cr3t")
	must(h.WireEye(engine.Dad(), "", &engine.Eye{Name: "card", Input: "/dev/video8"})) // a redraw must leave what he has typed
	b.see("#wire-eyes", "/dev/video8")
	b.click("#on-air-form [name=test]")
	b.see("#notice", "It reads off.")
	b.click("#on-air-form .primary")
	b.see("#on-air-now", "Reads off")
	b.until(`document.querySelector("#on-air-form [name=secret]").value === "" && document.querySelector("#on-air-form select").value === "http"`)
	b.fill("#eye--form [name=name]", "desk")
	b.fill("#eye--form [name=input]", "/dev/video9")
	b.click("#eye--form .primary")
	b.see("#wire-eyes", "/dev/video9")
	b.until(`document.querySelector("#eye--form [name=name]").value === ""`)
	b.fill("#alerts-form [name=url]", service.URL+"/topic")
	b.click("#alerts-form .primary")
	b.see("#alerts-now", "They go to")
	b.click("#alerts-form [name=test]")
	b.see("#notice", "took the test")
	b.visit("/phone").live().click("#phone-on button")
	b.see("#phone-address", "https://127.0.0.1:")
	b.inspectAll("wired", "/wiring", "/phone", "/checklist")
	b.visit("/").live().click("#checklist button")
	b.gone("#checklist")
}

// wantInstallable asks in the browser's own profile, since a private tab can install nothing.
func wantInstallable(t *testing.T, chromium context.Context, address string) {
	ctx, cancel := chromedp.NewContext(chromium)
	defer cancel()
	must(chromedp.Run(ctx, chromedp.Navigate(address)))
	for _, fault := range must(chromedp.Call(ctx, page.GetInstallabilityErrors, struct{}{})).InstallabilityErrors {
		t.Errorf("it cannot be installed: %+v", fault)
	}
}
