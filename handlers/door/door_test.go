package door_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/handlers/door"
	"oriel/hands/need"
)

func TestGuardKnowsLoopback(t *testing.T) {
	guarded := door.Guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, c := range []struct {
		peer, host string
		admitted   bool
	}{
		{"127.0.0.1:1", "127.0.0.1:8771", true},
		{"127.9.9.9:1", "127.4.5.6", true},
		{"[::1]:1", "[::1]:8771", true},
		{"[::ffff:127.0.0.1]:1", "LocalHost:8771", true},
		{"127.0.0.1:1", "localhost.", true},
		{"127.0.0.1:1", "", false},
		{"127.0.0.1:1", "localhost.example.com", false},
		{"127.0.0.1:1", "127.0.0.1.example.com:8771", false},
		{"127.0.0.1:1", "0.0.0.0:8771", false},
		{"192.0.2.7:1", "127.0.0.1:8771", false},
		{"", "127.0.0.1:8771", false},
	} {
		r, w := httptest.NewRequest(http.MethodGet, "/actions", nil), httptest.NewRecorder()
		r.RemoteAddr, r.Host = c.peer, c.host
		r.Header.Set("Sec-Fetch-Mode", "cors") // Node's fetch sends this, and is no browser
		if guarded.ServeHTTP(w, r); (w.Code == http.StatusOK) != c.admitted {
			t.Errorf("peer %q, Host %q: %d", c.peer, c.host, w.Code)
		}
	}
}

func TestAWrongAddressLeavesAReceiptAndSaysWhereToGo(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	for _, c := range []struct{ method, path, code, hint string }{
		{http.MethodPost, "/actions/open_pley", "unknown_action", "/actions/open_play"},
		{http.MethodPost, "/actions/words", "unknown_action", "GET /actions"},
		{http.MethodPost, "/status", "unknown_action", "/actions/status"},
		{http.MethodPost, "/actions", "unknown_action", "GET /actions"},
		{http.MethodGet, "/", "unknown_action", "GET /actions"},
		{http.MethodGet, "/actions/manual", "wrong_method", "POST /actions/manual"},
		{http.MethodPost, "/actions/List-Consoles/", "", "1 console."},
	} {
		got := h.want(c.code, h.send(h.request(c.method, c.path, strings.NewReader(with(`{}`).String()))))
		if last := h.receipts()[0]; !strings.Contains(got.Summary, c.hint) || last.Summary != got.Summary || last.Actor != label {
			t.Errorf("%s %s: %s, with the receipt %+v", c.method, c.path, got.Summary, last)
		}
	}
	if h.State().Mode != info.ModePlay {
		t.Error("a GET switched to Manual")
	}
}

func TestABodyMayTakeOneMiBAndNoMore(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	body := with(`{}`).String()
	body += strings.Repeat(" ", 1<<20-len(body))
	h.want("", h.post("get_settings", body))
	h.want("too_large", h.post("get_settings", body+" "))
	unmeasured := io.MultiReader(strings.NewReader(body + " ")) // sent in chunks, with no Content-Length
	h.want("too_large", h.send(h.request(http.MethodPost, "/actions/get_settings", unmeasured)))
}

func TestNeitherAStopNorARefusalWaitsForABodyThatNeverComes(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	for _, c := range []struct {
		action         string
		length, status int
	}{{"manual", 50, http.StatusOK}, {"status", 1<<20 + 1, http.StatusRequestEntityTooLarge}} {
		conn, err := net.Dial("tcp", h.server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST /actions/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n{", c.action, c.length)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s answered %s", c.action, response.Status)
		}
	}
	if h.State().Mode != info.ModeManual {
		t.Error("the stop did not go through")
	}
}

func TestPast512CallsAtOnceOnlyStopsAreTaken(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	handler := door.New(h.Engine)
	serve := func(ctx context.Context, action string, body io.Reader) int {
		r, w := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/actions/"+action, body), httptest.NewRecorder()
		r.RemoteAddr = "127.0.0.1:1"
		handler.ServeHTTP(w, r)
		return w.Code
	}
	status := func() int { return serve(t.Context(), "status", strings.NewReader(with(`{}`).String())) }
	var slow sync.WaitGroup
	var bodies []*io.PipeWriter
	occupy := func() {
		r, w := io.Pipe()
		slow.Go(func() { serve(t.Context(), "status", r) })
		fmt.Fprint(w, with(`{}`)) // returns once the door is reading it
		bodies = append(bodies, w)
	}
	for range 511 {
		occupy()
	}
	if got := status(); got != http.StatusOK {
		t.Errorf("call 512 got %d", got)
	}
	occupy()
	if got := status(); got != http.StatusTooManyRequests {
		t.Errorf("call 513 got %d", got)
	}
	if got := serve(t.Context(), "manual", nil); got != http.StatusOK || h.State().Mode != info.ModeManual {
		t.Errorf("a stop got %d", got)
	}
	for _, body := range bodies {
		body.Close()
	}
	slow.Wait()
	if got := status(); got != http.StatusOK {
		t.Errorf("afterwards a call got %d", got)
	}
}

func TestAskingDadAndWaitingForHim(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.want("not_found", h.call("await_dad", with(`{}`)))
	answer := func(press func(engine.Actor, int64) (engine.Result, error), action, args string) info.Asked {
		t.Helper()
		waiting := make(chan reply, 1)
		go func() { waiting <- h.call(action, with(args)) }()
		need.Eventually(h.t, "a card is up", func() bool { return len(h.State().Cards) == 1 })
		h.must(press(engine.Dad(), h.State().Cards[0].ID))
		return dataOf[info.Asked](t, h.want("", <-waiting))
	}
	if got := answer(h.Decline, "ask_dad", `{"eye": "Desk", "record": "yes", "wait": true}`); got.Answer != "declined" || !got.Card.Record {
		t.Errorf("declined while she waited: %+v", got)
	}

	card := h.do("ask_dad", `{"console": "practice", "title": "Lantern", "minutes": "20", "wait": 0.05}`)
	if got := dataOf[info.Asked](t, h.do("await_dad", `{"wait": "0"}`)); got.Answer != "open" || door.ID(got.Card.ID).String() != card.ID {
		t.Errorf("unanswered: %+v", got)
	}
	approve := func(by engine.Actor, id int64) (engine.Result, error) { return h.Approve(by, id, nil) }
	if got := answer(approve, "await_dad", `{"card": `+card.ID+`, "wait": 600}`); got.Answer != "approved" || got.Session != "1" || got.Card.Minutes != 20 {
		t.Errorf("approved after her first wait ran out: %+v", got)
	}
	if got := dataOf[info.State](t, h.do("status", `{}`)).Answered; len(got) != 2 || got[0].State != "approved" || got[1].State != "declined" {
		t.Errorf("status shows the answers %+v", got)
	}
	if n := len(h.rows(kind.Asked)); n != 2 {
		t.Errorf("Dad was asked %d times", n)
	}
}

func TestPictureOptionsReachTheEngine(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.soloIn("Ember")
	plain := h.do("look", `{}`).Image
	if plain.Width != 640 || plain.MIME != "image/jpeg" || len(plain.Bytes) > 60_000 {
		t.Errorf("a default look is %d wide and %d bytes", plain.Width, len(plain.Bytes))
	}
	if coarse := h.do("look", `{"quality": 5}`).Image; len(coarse.Bytes) >= len(plain.Bytes) {
		t.Errorf("quality 5 takes %d bytes, and the default %d", len(coarse.Bytes), len(plain.Bytes))
	}
	if crop := h.do("look", `{"crop": [0, 0, 0.25, 0.5]}`).Image; crop.Width != 320 || crop.Height != 360 {
		t.Errorf("a crop is %d by %d", crop.Width, crop.Height)
	}
	if got := h.do("play", `{"session": 1, "steps": [{"ms": 1}], "until": "Changed", "timeout_ms": 50}`); !dataOf[info.Played](t, got).TimedOut {
		t.Errorf("nothing was pressed, so the wait should run out: %s", got.Data)
	}
	// On Ember's road the scenery scrolls, so no two moments are alike.
	h.do("play", `{"session": 1, "steps": [{"tap": "triangle", "times": 2}]}`)
	tiled := h.do("play", `{"session": 1, "steps": [{"ms": 1500}], "moments": 4, "width": 800}`)
	if played := dataOf[info.Played](t, tiled); tiled.Image.Width < 790 || tiled.Image.Width > 800 || len(played.MomentsMS) != 4 || played.Ending != "done" {
		t.Errorf("four moments: %d wide, %s", tiled.Image.Width, tiled.Data)
	}
	if got := h.do("play", `{"session": 1, "steps": [{"ms": 60000}], "wait": false}`); dataOf[info.Played](t, got).Ending != "running" || got.Image != nil {
		t.Errorf("without waiting: %s", got.Data)
	}
	h.want("eyes_closed", h.call("look", with(`{"eye": "desk"}`)))

	h.StopPlay(engine.Dad())
	for action, args := range map[string]string{"look": `{}`, "play": `{"steps": [{"tap": "x"}]}`} {
		if got := h.want("session_ended", h.call(action, with(args))); !strings.Contains(got.Summary, "stop_pressed") {
			t.Errorf("%s after the end: %s", action, got.Summary)
		}
	}
}
