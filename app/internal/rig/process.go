package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
)

// A Process is a process as Linux listed it when it was read.
type Process struct {
	PID, Parent, Group int
	Name, State        string
	ResidentBytes      int
}

// NeedProcesses skips a test where there is no process table to read.
func NeedProcesses(t testing.TB) {
	t.Helper()
	if _, found := ReadProcess(os.Getpid()); !found {
		need.Lacking(t, "this test finds processes in Linux's /proc")
	}
}

// ProcFile is the path of an entry of a process's folder in /proc.
func ProcFile(pid int, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

// ReadProcess finds a process, also one that has ended and is not yet reaped.
func ReadProcess(pid int) (p Process, found bool) {
	stat, _ := os.ReadFile(ProcFile(pid, "stat"))
	// The name is in brackets, and may itself hold any.
	from, to := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	fields := strings.Fields(string(stat[to+1:]))
	if len(fields) < 22 {
		return p, false
	}
	number := func(i int) int { n, _ := strconv.Atoi(fields[i]); return n }
	return Process{
		PID: pid, Name: string(stat[from+1 : to]), State: fields[0], Parent: number(1), Group: number(2),
		ResidentBytes: number(21) * os.Getpagesize(),
	}, true
}

// scan is shared and paced, because dozens of tests poll it at once and would starve their stand-ins.
var scan struct {
	sync.Mutex
	began time.Time
	took  time.Duration
	table []Process
}

// Processes lists every process, as of some moment after the call.
func Processes() []Process {
	asked := time.Now()
	scan.Lock()
	defer scan.Unlock()
	if scan.began.Before(asked) {
		time.Sleep(time.Until(scan.began.Add(min(5*scan.took, 250*time.Millisecond))))
		scan.began = time.Now()
		scan.table, scan.took = readProcesses(), time.Since(scan.began)
	}
	return slices.Clone(scan.table)
}

func readProcesses() (table []Process) {
	entries, _ := os.ReadDir("/proc") // NeedProcesses has checked that it is there
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, found := ReadProcess(pid); found {
				table = append(table, p)
			}
		}
	}
	return table
}

// Family lists a process and all that descend from it, parents first.
func Family(pid int) []Process {
	table := Processes()
	family := slices.DeleteFunc(slices.Clone(table), func(p Process) bool { return p.PID != pid })
	for i := 0; i < len(family); i++ {
		for _, p := range table {
			if p.Parent == family[i].PID {
				family = append(family, p)
			}
		}
	}
	return family
}

// List reads "cmdline" or "environ". It is empty for a process that has ended.
func (p Process) List(file string) []string {
	text, _ := os.ReadFile(ProcFile(p.PID, file))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 })
}

// Ended reads afresh whether the process has ended.
func (p Process) Ended() bool {
	now, found := ReadProcess(p.PID)
	return !found || now.State == "Z"
}

// Signal reaches only a process that descends from this test. One that it suspends is woken when the
// test ends.
func (p Process) Signal(t testing.TB, sig syscall.Signal) {
	t.Helper()
	handle, err := os.FindProcess(p.PID) // it stays with this process, even if the id is used again
	for up := p; err == nil && up.Parent != os.Getpid(); {
		var found bool
		up, found = ReadProcess(up.Parent)
		if !found {
			err = errors.New("this test did not start it")
		}
	}
	if err == nil {
		err = handle.Signal(sig)
	}
	if err != nil {
		t.Fatalf("%v for %+v: %v", sig, p, err)
	}
	if sig == syscall.SIGSTOP {
		t.Cleanup(func() { _ = handle.Signal(syscall.SIGCONT) }) // it may have ended
		need.Eventually(t, p.Name+" is suspended", func() bool {
			now, found := ReadProcess(p.PID)
			return !found || now.State == "T"
		})
	}
}

// FillStdout writes to the pipe that is a process's stdout until it has room for not one byte more.
func (p Process) FillStdout(t testing.TB) {
	t.Helper()
	pipe, err := syscall.Open(ProcFile(p.PID, "fd/1"), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Close(pipe) }()
	for _, size := range []int{4096, 1} {
		for err = nil; err == nil; {
			_, err = syscall.Write(pipe, bytes.Repeat([]byte{' '}, size))
		}
		if !errors.Is(err, syscall.EAGAIN) {
			t.Fatal(err)
		}
	}
}
