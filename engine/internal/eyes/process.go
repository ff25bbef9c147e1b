package eyes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// guardScript leads ffmpeg's process group and kills it when its own stdin
// closes, which the kernel does however the engine dies. ffmpeg cannot be left
// to notice a broken pipe: while a camera is silent it writes nothing.
const guardScript = `trap '' HUP INT TERM; read _; kill -s KILL 0`

// reapLimit bounds the wait for a killed process, which only a stuck driver can outlast.
const reapLimit = 2 * time.Second

// A process is an ffmpeg that cannot outlive the engine.
type process struct {
	in, out *os.File
	kill    func()
	exited  chan struct{}
	status  error    // set before exited closes
	said    []string // its last complaints, likewise
}

// startFFmpeg passes each line that ffmpeg writes to onLine, if that is not nil. The lines are not scrubbed.
func startFFmpeg(ffmpeg string, env []string, onLine func(string), args ...string) (*process, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // held open until guard.Wait returns
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	group := guard.Process.Pid
	// Once, and no later than the first of the two exits: the other still holds the group's id.
	p := &process{exited: make(chan struct{}), kill: sync.OnceFunc(func() { _ = syscall.Kill(-group, syscall.SIGKILL) })}
	var running sync.WaitGroup
	cmd := command(ffmpeg, args)
	cmd.Env = append(cmd.Env, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	stderr, err := p.start(cmd)
	running.Go(func() { _ = guard.Wait(); p.kill() })
	if err != nil {
		p.kill()
		running.Wait()
		return nil, explainStart(err)
	}
	running.Go(func() { p.status = cmd.Wait(); p.kill() })
	running.Go(func() { p.said = lastComplaints(stderr, onLine); _ = stderr.Close() })
	go func() { running.Wait(); close(p.exited) }()
	return p, nil
}

// start makes its own pipes, because cmd.Wait would close the usual ones with output still unread.
func (p *process) start(cmd *exec.Cmd) (stderr *os.File, err error) {
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	stderr, complaints, errErr := os.Pipe()
	defer closeAll(stdin, stdout, complaints)
	err = errors.Join(inErr, outErr, errErr)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, complaints
		err = cmd.Start()
	}
	if err != nil {
		closeAll(in, out, stderr)
		return nil, err
	}
	p.in, p.out = in, out
	return stderr, nil
}

func command(ffmpeg string, args []string) *exec.Cmd {
	cmd := exec.Command(ffmpeg, slices.Concat([]string{"-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info"}, args)...)
	// Either of these would hand a camera's password to a log file or a third party.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "FFREPORT=") || strings.HasPrefix(entry, "http_proxy=")
	})
	return cmd
}

func explainStart(err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return errors.New("ffmpeg is not installed; install it, and see that it is on Oriel's PATH")
	}
	return fmt.Errorf("ffmpeg does not start (%w)", err)
}

// interrupt kills the process and wakes whoever reads or writes its pipes.
func (p *process) interrupt() {
	p.kill()
	closeAll(p.in, p.out)
}

// end kills the process if it still runs, and says how it went. The text is not scrubbed.
func (p *process) end() (complaint string) {
	p.interrupt()
	select {
	case <-p.exited:
	case <-time.After(reapLimit):
		return "ffmpeg is stuck"
	}
	return strings.Join(p.said, "; ")
}

var complaintLine = regexp.MustCompile(`^(?:\[[^\]]* @ [^\]]*\] *)*\[(?:error|fatal|panic)\] *(.*\S)`)

// lastComplaints keeps whole lines only: half of a password could not be recognised and scrubbed.
func lastComplaints(r io.Reader, onLine func(string)) []string {
	const keep = 8
	var lines []string
	for scanner := bufio.NewScanner(r); scanner.Scan(); {
		if onLine != nil {
			onLine(scanner.Text())
		}
		if line := complaintLine.FindStringSubmatch(scanner.Text()); line != nil && !slices.Contains(lines, line[1]) {
			lines = append(lines[max(0, len(lines)-keep+1):], line[1])
		}
	}
	_, _ = io.Copy(io.Discard, r)
	return lines
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // of a nil or closed file too
	}
}
