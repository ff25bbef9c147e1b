package obstest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"oriel/hands/need"
)

// A process is a child that ends with the test.
type process struct {
	cmd  *exec.Cmd
	dir  string // holds its stdout and stderr
	done chan struct{}
}

func (o *OBS) spawn(program string, args ...string) *process {
	o.t.Helper()
	dir, err := os.MkdirTemp(o.home, program)
	o.check(err)
	stdout, err := os.Create(filepath.Join(dir, "stdout"))
	o.check(err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(dir, "stderr"))
	o.check(err)
	defer stderr.Close()

	// setpriv ends it even when the test is killed; stdbuf lets its log be read as it is written.
	cmd := exec.Command(need.Program(o.t, "setpriv"), append([]string{"--pdeathsig", "KILL", "stdbuf", "-oL", program}, args...)...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = o.env, o.home, stdout, stderr
	o.check(cmd.Start())
	p := &process{cmd: cmd, dir: dir, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.done)
	}()
	o.t.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	if p != nil {
		_ = p.cmd.Process.Kill()
		<-p.done
	}
}

func (p *process) stdout() string { return p.read("stdout") }
func (p *process) said() string   { return p.stdout() + p.read("stderr") }

func (p *process) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(text)
}

// listening reports whether Linux lists a listener on that port, or a connection that it
// took: a reconnecting OBS can use up ffmpeg's listener before anyone has seen it.
func listening(port int) bool {
	table, _ := os.ReadFile("/proc/net/tcp")
	return regexp.MustCompile(fmt.Sprintf(`: 0100007F:%04X \w{8}:\w{4} (0A|01) `, port)).Match(table)
}
