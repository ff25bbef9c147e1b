package handlers

import (
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
)

var stopPaths = []string{"/stop", "/stop/play", "/stop/eyes", "/stop/recording", "/stop/park", "/stop/manual", "/stop/switch", "/stop/line", "/stop/captions"}

// eachRoute walks the route table but for the stops, with a real value in place of each parameter.
func (h *house) eachRoute(visit func(method, path string)) {
	values := strings.NewReplacer("{id}", "1", "{key}", "word_minutes", "{format:csv|jsonl}", "csv", "{track:picture|sound}", "picture", "*", "base.css")
	walked := 0
	err := chi.Walk(h.page.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if walked++; method != http.MethodPost || !slices.Contains(stopPaths, route) {
			visit(method, values.Replace(route))
		}
		return nil
	})
	if err != nil || walked < 50 {
		h.t.Fatalf("walked %d routes: %v", walked, err)
	}
}

func TestEveryRouteOffTheShortListNeedsDad(t *testing.T) {
	t.Parallel()
	shortList := []string{
		"GET /", "GET /signin", "POST /signin", "POST /signout", "GET /setup", "POST /setup", "GET /static/base.css", "GET /healthz",
	}
	h := newHouse(t, plan{Config: engine.Config{Eyes: []engine.Eye{{Name: "nursery", Input: "none"}}}})
	must(h.SetSetting(engine.Dad(), "owner_name", "Wanja"))
	must(h.OpenPlay(engine.Dad(), engine.Open{Console: "practice", Title: "Secret Garden"}))
	key := must(h.AddFace(engine.Dad(), "tablet", []string{"solo", "words"}))
	feedKey := must(h.AddFace(engine.Dad(), "OBS", []string{"feed"}))
	token := h.newToken()
	stamp := h.dad.get("/").find("body", "data-stamp")[0]
	lapsed := h.stranger().with("Cookie", token.Name+"="+token.Value)
	lapsed.post("/signout")
	before := len(h.rows(""))

	for name, visitor := range map[string]*client{
		"no cookie":        h.stranger(),
		"the script":       h.stranger().with("HX-Request", "true"),
		"a made-up cookie": h.stranger().with("Cookie", signInCookie+"=dad"),
		"signed out":       lapsed,
		"a stamp":          h.stranger().with(stampHeader, stamp, "Cookie", signInCookie+"="+stamp),
		"a feed key":       h.stranger().with("Authorization", "Bearer "+feedKey),
		"a face":           h.stranger().with("Authorization", "Bearer "+key),
	} {
		h.eachRoute(func(method, path string) {
			if (name == "a face" || name == "a feed key") && (path == "/solo" || path == "/words") {
				return
			}
			got := visitor.send(method, path, "").hides("Secret Garden", "Wanja", "nursery", "tablet", stamp)
			if !slices.Contains(shortList, got.asked) && got.status != http.StatusUnauthorized {
				t.Errorf("with %s, %s answered %d", name, got.asked, got.status)
			}
		})
	}
	others := slices.DeleteFunc(h.rows(""), func(row info.Activity) bool { return row.Kind == kind.Refused })
	if after := len(others); after != before || h.State().Play == nil {
		t.Errorf("the walk left %d rows, and play is %v", after-before, h.State().Play)
	}
}

func TestOtherSitesAreKeptOutOfEveryRoute(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.eachRoute(func(method, path string) {
		h.dad.with("Host", "rebound.example").send(method, path, "").want(http.StatusForbidden, "hosts under [page]")
		if method == http.MethodPost {
			h.dad.with("Sec-Fetch-Site", "cross-site").post(path).want(http.StatusForbidden, "another site")
			h.dad.with("Sec-Fetch-Site", "same-site").post(path).want(http.StatusForbidden, "another site")
			h.dad.with("Origin", "http://127.0.0.1:1").post(path).want(http.StatusForbidden, "another site")
		}
	})
	h.dad.with("Origin", h.server.URL).press("/words", "text", "from the page itself")
}

func TestNamesThatThePageAnswersTo(t *testing.T) {
	t.Parallel()
	proxy := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	direct := newHouse(t, plan{Options: Options{Hosts: []string{" HTTPS://Oriel.Example/ "}}}).stranger()
	behind := newHouse(t, plan{Options: Options{Hosts: []string{"oriel.example"}, TrustedProxies: proxy}}).stranger()
	for host, status := range map[string]int{
		"localhost:8770": 200, "LOCALHOST.": 200, "[::1]:8770": 200, "127.0.0.9": 200, "oriel.example:443": 200,
		"localhost.evil.example": 403, "oriel.example.evil.example": 403, "203.0.113.9:8770": 403,
	} {
		direct.with("Host", host).get("/healthz").want(status)
		behind.with("X-Forwarded-Host", host).get("/healthz").want(status)
	}
	direct.with("Host", "evil.example", "X-Forwarded-Host", "localhost").get("/healthz").want(http.StatusForbidden)
	behind.with("X-Forwarded-Host", "oriel.example", "Origin", "https://oriel.example").post("/signout").want(http.StatusSeeOther)
}

func TestEveryPageIsSelfContainedAndHasTheStops(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.hold()
	pages := []reply{h.stranger().get("/"), h.stranger().get("/settings"), h.stranger().get("/nowhere"), h.stranger().get(h.page.SetupPath())}
	for _, path := range []string{"/", "/sessions", "/sessions/1", "/notes", "/activity", "/receipts", "/receipts/1", "/eyes", "/home", "/consoles", "/settings", "/access"} {
		pages = append(pages, h.dad.get(path).want(http.StatusOK, "Pippa holds the console", "Lantern on practice", "Dad pressed Solo"))
	}
	inline := regexp.MustCompile(`<style|<script>| style=| on[a-z]+=|hx-on|js:`)
	for _, page := range append(pages, h.dad.get("/nowhere").want(http.StatusNotFound)) {
		if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", page.asked, policy)
		}
		if found := inline.FindString(page.body); found != "" || page.header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s has %q, or may be cached", page.asked, found)
		}
		for _, stop := range stopPaths {
			if !slices.Contains(page.find("form", "action"), stop) {
				t.Errorf("%s has no form for %s", page.asked, stop)
			}
		}
		for _, address := range slices.Concat(page.find("", "src"), page.find("", "href")) {
			if strings.Contains(address, "//") {
				t.Errorf("%s refers to %s", page.asked, address)
			}
		}
	}
	front := h.dad.get("/")
	for _, asset := range slices.Concat(front.find("script", "src"), front.find("link", "href")) {
		if got := h.stranger().get(asset); got.status != http.StatusOK || got.body == "" || !strings.Contains(got.header.Get("Cache-Control"), "immutable") {
			t.Errorf("%s: %d with %d bytes, %v", asset, got.status, len(got.body), got.header)
		}
	}
	if got := h.stranger().get("/static/base.css?v=old"); got.header.Get("Cache-Control") != "no-store" {
		t.Errorf("a file asked for under another checksum may be kept: %v", got.header)
	}
}
