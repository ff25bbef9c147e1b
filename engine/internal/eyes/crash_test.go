package eyes

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
)

// TestMain doubles as an engine to kill: it records an eye until its stdin closes.
func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != "engine" {
		os.Exit(m.Run())
	}
	_, err := open(os.Args[2], new(Pins), Source{Input: os.Args[3]}, patient).Record(context.Background(), os.Args[4], 0)
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// startEngine returns once the recording has begun.
func startEngine(t *testing.T, camera *webcam) (engine *exec.Cmd, path string) {
	path = filepath.Join(t.TempDir(), "watch.mp4")
	engine = exec.Command(os.Args[0], "engine", string(newSpy(t)), camera.source().Input, path)
	_, err := engine.StdinPipe()
	must(t, err)
	out, err := engine.StdoutPipe()
	must(t, err)
	must(t, engine.Start())
	t.Cleanup(func() { _ = engine.Process.Kill(); _ = engine.Wait() })
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the engine said %q", line)
	}
	return engine, path
}

func TestKilledEngineLetsGoOfASilentCamera(t *testing.T) {
	t.Parallel()
	camera := startWebcam(t)
	engine, _ := startEngine(t, camera)
	camera.frozen.Store(true)
	time.Sleep(time.Second) // until ffmpeg has nothing left to write
	if viewers := camera.viewers.Load(); viewers != 1 {
		t.Fatalf("%d viewers before the kill", viewers)
	}
	must(t, engine.Process.Kill())
	need.Eventually(t, "the camera has no viewer", func() bool { return camera.viewers.Load() == 0 })
}

func TestKilledEngineLosesAtMostASecond(t *testing.T) {
	t.Parallel()
	wantAllButASecond(t, func() (string, func()) {
		engine, path := startEngine(t, startWebcam(t))
		return path, func() { must(t, engine.Process.Kill()) }
	})
}

func TestKilledFFmpegLosesAtMostASecond(t *testing.T) {
	t.Parallel()
	limits := patient
	limits.away, limits.reopen = 0, 2*checkEvery
	for n, words := range []string{"the camera went away", "ffmpeg stopped encoding"} {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			wantAllButASecond(t, func() (string, func()) {
				ffmpeg := newSpy(t)
				d := ffmpeg.openWithin(t, withSound, limits)
				r := record(t, d)
				return r.path, func() {
					must(t, syscall.Kill(ffmpeg.pid(t, n), syscall.SIGKILL))
					<-r.Done()
					wantError(t, r.Err(), words)
					need.Eventually(t, "the eye sees", func() bool { return d.Trouble() == nil })
					look(t, d)
					d.Close()
				}
			})
		})
	}
}
