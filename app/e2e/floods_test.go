package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"oriel/app/internal/client"
	"oriel/app/internal/rig"
	"oriel/hands/need"
	"oriel/hands/pad"
)

func peakMB(t *testing.T, o *rig.Oriel) int {
	status, err := os.ReadFile(rig.ProcFile(o.PID(), "status"))
	if err != nil {
		t.Fatal(err)
	}
	kb, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return kb >> 10
}

func TestCostlyBodiesTakeLittleMemoryAndHoldBackNoStop(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	rig.NeedProcesses(t)
	o := rig.Start(t, rig.Options{NoRace: true})
	session := o.Solo("practice", 5)
	call := func(args string) string { return `{"actor": "pippa", "request_id": "1", "args": ` + args + `}` }
	list := func(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	var keys strings.Builder
	for i := range 22_000 {
		fmt.Fprintf(&keys, `"k%d":1,`, i)
	}
	for _, c := range []struct{ name, url, body string }{
		{"300,000 steps", o.Door + "/actions/play", call(`{"steps": ` + list(`{}`, 300_000) + `}`)},
		{"steps within steps", o.Door + "/actions/play", call(`{"steps": ` + list(`{"repeat":`+list(`{}`, 1000)+`}`, 45) + `}`)},
		{"steps in a string", o.Door + "/actions/play", call(`{"steps": "` + list(`{}`, 300_000) + `"}`)},
		{"deep lists", o.Door + "/actions/play", call(`{"steps": ` + list(strings.Repeat("[", 9000)+strings.Repeat("]", 9000), 50) + `}`)},
		{"ids heard", o.Door + "/actions/status", `{"actor": "pippa", "heard": ` + list(`1`, 450_000) + `}`},
		{"a long name", o.Door + "/actions/status", `{"actor": "` + strings.Repeat("a", 900_000) + `"}`},
		{"a long title", o.Door + "/actions/get_notes", call(`{"title": "` + strings.Repeat("ﷺ", 300_000) + `"}`)},
		{"stops", o.Door + "/actions/close_eyes", call(list(`{}`, 300_000))},
		{"fields at sign-in", o.Page + "/signin", `{` + keys.String() + `"k": {}}`},
	} {
		o.Do("play", `{"session": %q, %s`, session, squareHeld[1:])
		practiceHolds(t, o, pad.Square)
		var flood sync.WaitGroup
		for range 60 {
			flood.Go(func() {
				// An error is a refusal that came before all was sent.
				if response, err := client.Direct.Post(c.url, "application/json", strings.NewReader(c.body)); err == nil {
					_, _ = io.Copy(io.Discard, response.Body)
					response.Body.Close()
					if response.StatusCode >= http.StatusInternalServerError {
						t.Errorf("%s: %s", c.name, response.Status)
					}
				}
			})
		}
		o.Do("let_go", `{}`)
		practiceHolds(t, o, 0)
		flood.Wait()
		peak := peakMB(t, o)
		t.Logf("%s: %d MB at most so far", c.name, peak)
		if peak >= 200 {
			t.Fatal("that is 200 MB or more")
		}
	}
}
