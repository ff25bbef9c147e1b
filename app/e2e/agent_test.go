package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"oriel/app/internal/rig"
	"oriel/hands/need"
	"oriel/hands/pad"
)

func TestSoloIsAllThatItTakesWithOrielAgent(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	rig.NeedProcesses(t)
	o := rig.New(t, rig.Options{})
	log := filepath.Join(t.TempDir(), "starts")
	// The program plays, and leaves a child of its own running.
	const script = `"$1" call play "$2" >/dev/null; sleep 300 & echo "$$ $! $ORIEL_SESSION $ORIEL_TITLE pin=$ORIEL_PIN" >> "$0"; wait`
	agent := o.Command("agent", "--max-starts", "2", "--", "sh", "-c", script, log, rig.Binary(t), squareHeld)
	agent.Env = append(agent.Env, "ORIEL_PIN="+rig.PIN)
	agent.Stdout, agent.Stderr = t.Output(), t.Output()
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = agent.Process.Signal(syscall.SIGTERM)
		_ = agent.Wait() // the test may have waited already
	})
	nowSays := func(phrase string) {
		t.Helper()
		need.Eventually(t, "Now says "+phrase, func() bool { return strings.Contains(o.Get("/").Body, phrase) })
	}
	started := func(n int, session string) (family []rig.Process) {
		t.Helper()
		var lines []string
		need.Eventually(t, "the program has started", func() bool {
			text, _ := os.ReadFile(log)
			lines = strings.Split(string(text), "\n")
			return len(lines) > n
		})
		if len(lines) != n+1 || !strings.HasSuffix(lines[n-1], " "+session+" Lantern pin=") {
			t.Fatalf("start %d, of session %s, is not the last of %q", n, session, lines)
		}
		for _, word := range strings.Fields(lines[n-1])[:2] {
			pid, _ := strconv.Atoi(word)
			process, _ := rig.ReadProcess(pid)
			family = append(family, process)
		}
		return family
	}
	ended := func(family []rig.Process) {
		t.Helper()
		need.Eventually(t, "the program and its child have ended", func() bool { return family[0].Ended() && family[1].Ended() })
	}

	o.Serve()
	o.Press("/signin", "pin", rig.PIN)
	nowSays("sh starts when a session opens")
	wantRun(t, o, 1, "is running already", "", "agent", "--", "true")
	wantRun(t, o, 1, "not found", "", "agent", "--", "claude -p play")
	o.Press("/words", "text", "Press cross in Lantern", "allows", "play")
	o.Call(rig.Call{Action: "press_once", Args: `{"console": "practice", "title": "Lantern", "button": "cross"}`, Instruction: "Press cross in Lantern"})
	wantNoFile(t, log, "one press is no session to play in")

	session := o.Solo("practice", 5)
	first := started(1, session)
	practiceHolds(t, o, pad.Square)
	nowSays("sh is running")
	first[0].Signal(t, syscall.SIGKILL)
	ended(first)
	started(2, session)[0].Signal(t, syscall.SIGKILL)
	nowSays("will not be started again")

	o.PostSignedOut("/stop")
	third := started(3, o.Solo("practice", 5))
	o.PostSignedOut("/stop")
	ended(third)

	fourth := started(4, o.Solo("practice", 5))
	o.Shutdown()
	ended(fourth)
	o.Serve()
	fifth := started(5, o.Solo("practice", 5))
	_ = agent.Process.Signal(syscall.SIGTERM)
	if err := agent.Wait(); err != nil {
		t.Errorf("oriel agent ended with %v", err)
	}
	ended(fifth)
	need.Eventually(t, "Now forgets it", func() bool { return !strings.Contains(o.Get("/").Body, "sh is running") })
}

func TestAKilledOrielAgentLeavesNothingRunning(t *testing.T) {
	need.RealTime(t)
	t.Parallel()
	rig.NeedProcesses(t)
	o := rig.Start(t, rig.Options{})
	// Each sleep is a wrapped agent: plain, deaf to SIGTERM, in a group of its own, and in a session of its own.
	agent := o.Command("agent", "--", "sh", "-c", `sleep 300 & (trap '' TERM; sleep 300) & timeout 300 sleep 300 & setsid sh -c "trap '' TERM; sleep 300" & wait`)
	agent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	kill := sync.OnceFunc(func() { _ = syscall.Kill(-agent.Process.Pid, syscall.SIGKILL); _ = agent.Wait() })
	t.Cleanup(kill)
	o.Solo("practice", 5)
	var family []rig.Process
	need.Eventually(t, "all four run", func() bool {
		family = rig.Family(agent.Process.Pid)
		return len(slices.DeleteFunc(slices.Clone(family), func(p rig.Process) bool { return p.Name != "sleep" })) == 4
	})
	kill()
	for _, p := range family {
		need.Eventually(t, p.Name+" has ended", p.Ended)
	}
}
