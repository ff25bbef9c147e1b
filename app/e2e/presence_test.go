package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"oriel/app/internal/client"
	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/hands/need"
	"oriel/hands/pad"
)

// wantCutShort fails unless the console's last hold ended well before any limit of a call could end it.
func wantCutShort(t *testing.T, o *rig.Oriel) {
	t.Helper()
	practiceHolds(t, o, 0)
	received := o.Received()
	if held := received[len(received)-1].At.Sub(received[len(received)-2].At); held >= engine.MaxWait-time.Second {
		t.Errorf("it was held for %s", held)
	}
}

func TestAKilledMCPServerLetsGo(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	o.Solo("practice", 5)
	for _, args := range []string{squareHeld, squareForLong, `{"steps": [{"ms": 110000, "buttons": ["square"]}], "wait": false}`} {
		m := startRawMCP(t, o)
		m.send(toolCall(1, "play", args))
		if args != squareForLong {
			m.expect("square")
		}
		practiceHolds(t, o, pad.Square)
		if err := m.server.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		wantCutShort(t, o)
	}
	if o.Status().Play == nil {
		t.Error("the session did not stay")
	}
}

func TestOnlyACallerWhoIsStillWaitingLetsGoByHangingUp(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	session := o.Solo("practice", 5)
	post := func(ctx context.Context, id, args string, header http.Header) {
		body := fmt.Sprintf(`{"actor": "pippa", "request_id": %q, "args": {"session": %q, %s}`, id, session, args[1:])
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, o.Door+"/actions/play", strings.NewReader(body))
		request.Close, request.Header = true, header
		if response, err := client.Direct.Do(request); err == nil {
			response.Body.Close()
		}
	}
	ctx, hangUp := context.WithCancel(t.Context())
	go post(ctx, "1", squareForLong, http.Header{})
	practiceHolds(t, o, pad.Square)
	hangUp()
	wantCutShort(t, o)

	post(t.Context(), "2", squareHeld, http.Header{})
	time.Sleep(time.Second)
	practiceHolds(t, o, pad.Square)

	post(t.Context(), "3", `{"steps": [{"buttons": ["l1"]}], "end": "hold"}`, http.Header{"Oriel-Presence": {"held"}}) // it arrives after its sender's death
	wantCutShort(t, o)
}

func TestTwoMCPServers(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	o.Solo("practice", 5)
	player, idle, closed, killed := startMCP(t, o), startMCP(t, o), startMCP(t, o), startMCP(t, o)
	for _, m := range []*mcpModel{closed, killed} {
		m.want(true, "play", `{"steps": [{"buttons": ["l1"]}], "end": "hold"}`, "holding l1")
	}
	player.want(true, "play", squareHeld, "holding square")
	closed.stdin.Close()
	_ = killed.server.Process.Kill()
	_, _ = closed.server.Wait(), killed.server.Wait()

	o.Press("/words", "text", "Try the left door")
	for range 2 { // the second call would say that it was heard
		if a := idle.want(true, "status", `{}`, "holding square"); strings.Contains(a.text, "left door") {
			t.Errorf("the idle server got the coaching: %s", a.text)
		}
	}
	player.want(true, "status", `{}`, "Try the left door")
	time.Sleep(300 * time.Millisecond)
	practiceHolds(t, o, pad.Square)
}

func TestAnOpenConnectionIsNotSpeech(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	o.Press("/settings/silence_seconds", "value", "10")
	o.Solo("practice", 5)
	m := startMCP(t, o)
	m.want(true, "play", squareHeld, "holding square")
	time.Sleep(8 * time.Second)
	if _, err := m.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	need.Eventually(t, "it lets go", func() bool { return o.Received()[len(o.Received())-1].Pad == pad.State{} })
	received := o.Received()
	if held := received[len(received)-1].At.Sub(received[len(received)-2].At); held < 9*time.Second || held > 17*time.Second {
		t.Errorf("it was held for %s, and the server's connections and its list of tools should count for nothing", held)
	}
}
