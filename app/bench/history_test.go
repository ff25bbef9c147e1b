//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"oriel/app/internal/rig"
)

// historyFull is long enough for the history to reach its cap and to use its memory again.
const historyFull = 40 * time.Second

func TestHistoryCost(t *testing.T) {
	q, program := q720p30, filepath.Join(t.TempDir(), "history.test")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-tags", "bench", "-o", program, "oriel/hands/internal/history").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	c := startConsole(t, busy(t, q))
	h := startHouse(t, c, q, rig.Options{})
	complaints, err := os.Create(filepath.Join(t.TempDir(), "complaints"))
	must(t, err)
	defer complaints.Close()
	pids := []int{c.startBare(q, discard, q.frame()/4).cmd.Process.Pid}
	for i, to := range []string{"history", "nothing"} {
		cmd := exec.CommandContext(t.Context(), program, "-test.run=^TestFed$", "-feed", to)
		cmd.Stderr = complaints
		pids = append(pids, c.startFollower(cmd, q, false, q.frame()*time.Duration(2+i)/4).cmd.Process.Pid)
	}
	h.open()
	time.Sleep(time.Second)
	read := func() (bare, with, without process) {
		return family(t, pids[0])[0], family(t, pids[1])[0], family(t, pids[2])[0]
	}
	bare0, with0, without0 := read()
	began, most := time.Now(), 0.0
	for time.Since(began) < historyFull {
		time.Sleep(time.Second / 4)
		_, with, without := read()
		most = max(most, with.megabytes()-without.megabytes())
	}
	bare, with, without := read()
	share := func(d time.Duration) float64 { return 100 * d.Seconds() / time.Since(began).Seconds() }
	var sent int
	c.note(func() { sent = len(c.frames) })
	if said, _ := os.ReadFile(complaints.Name()); len(said) > 0 || sent < int(historyFull/q.frame())*95/100 {
		t.Fatalf("this machine did not keep up, so the history was not full: %d frames were sent; %.200s", sent, said)
	}
	streamed := float64(len(busyFootage(t, q))) / 1e6 / 4 * 30
	t.Logf("engine, hands and decoder: %v", family(t, h.PID()))
	report(t, row{"the history's CPU at 720p30", "%", share(with.cpu - with0.cpu - (without.cpu - without0.cpu)), share(bare.cpu - bare0.cpu), byRatio, 0.15})
	report(t, row{"the history's memory at 720p30, beside 30 s of the stream", "MB", most, streamed, byValue, 64})
}

func TestLookBack(t *testing.T) {
	q := q720p30
	c := startConsole(t, busy(t, q))
	h := startHouse(t, c, q, rig.Options{})
	h.open()
	h.lookFor(historyFull)
	h.door.call(t, "look", `{"at_ms":-29500}`) // This is refused if the cap on memory has cut the history short.
	for _, look := range []struct {
		name string
		args func() string
	}{
		{"one frame", func() string { return fmt.Sprintf(`{"at_ms":%d}`, -1-rand.N(30_000)) }},
		{"nine tiles over 30 s", func() string { return `{"from_ms":-30000,"moments":9}` }},
		{"nine tiles over 2 to 16 s", func() string { return fmt.Sprintf(`{"from_ms":%d,"moments":9}`, -2000-rand.N(14_000)) }},
	} {
		var back, live samples
		for range max(*inputs/10, 10) {
			_, sent, answered := h.door.call(t, "look", look.args())
			back.add(answered.Sub(sent))
			_, sent, answered = h.door.call(t, "look", `{}`)
			live.add(answered.Sub(sent))
			pause(300*time.Millisecond, q)
		}
		t.Logf("%s: %v", look.name, back)
		report(t, row{"a look back, " + look.name + ", slowest, beside a live look", "ms", back.quantile(1), live.median(), byValue, 1000})
	}
}
