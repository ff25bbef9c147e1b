package service

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"oriel/hands/need"
)

func TestPlistReadsBackAsWritten(t *testing.T) {
	_, o := setUp(t)
	var plist struct {
		Keys      []string `xml:"dict>key"`
		Strings   []string `xml:"dict>string"`
		Arguments []string `xml:"dict>array>string"`
		Path      string   `xml:"dict>dict>string"`
	}
	text := launchd{}.definition(o)
	must(t, xml.Unmarshal([]byte(text), &plist))
	if !slices.Equal(plist.Arguments, append([]string{o.Binary}, o.Args...)) || plist.Path != o.Path ||
		!slices.Equal(plist.Strings, []string{"local.oriel", o.LogFile, o.LogFile, "Interactive"}) {
		t.Errorf("read back %q", plist)
	}
	for _, rule := range []string{"<key>RunAtLoad</key><true/>", "<key>SuccessfulExit</key><false/>", "<key>AbandonProcessGroup</key><true/>"} {
		if !strings.Contains(text, rule) {
			t.Errorf("no %s", rule)
		}
	}
}

// systemd-analyze parses the unit with systemd's own code, and talks to no running manager.
func TestSystemdReadsTheUnitAsMeant(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux only")
	}
	analyze := need.Program(t, "systemd-analyze")
	home, o := setUp(t)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "elsewhere"))
	unquoted := filepath.Join(home, "my 100%h $HOME", "oriel")
	must(t, os.Mkdir(filepath.Dir(unquoted), 0o700))
	must(t, os.Link(o.Binary, unquoted))

	for _, o.Binary = range []string{o.Binary, unquoted} {
		file, err := For(runtime.GOOS).Install(t.Context(), o)
		if err != nil || file != home+"/elsewhere/systemd/user/oriel.service" {
			t.Fatalf("installed %s (%v)", file, err)
		}
		verify := exec.Command(analyze, "--user", "--man=no", "verify", file)
		verify.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "SYSTEMD_LOG_LEVEL=debug", "LANG=C.UTF-8"}
		out, err := verify.CombinedOutput()
		dump := string(out)
		if err != nil || regexp.MustCompile(`oriel\.service:\d+:`).MatchString(dump) {
			t.Fatalf("systemd objects (%v):\n%s", err, dump)
		}
		for _, line := range []string{
			"Environment: PATH=" + o.Path, "StandardOutputFileToAppend: " + o.LogFile, "Restart: on-failure", "KillMode: control-group",
		} {
			if !strings.Contains(dump, line+"\n") {
				t.Errorf("systemd did not read %q:\n%s", line, dump)
			}
		}
		// It prints the command quoted for a shell.
		_, start, _ := strings.Cut(dump, "-> ExecStart:")
		command := regexp.MustCompile(`Command Line: (.*)`).FindStringSubmatch(start)[1]
		got, err := exec.Command("/bin/sh", "-c", command).Output()
		if want := strings.Join(o.Args, "\n") + "\n"; err != nil || string(got) != want {
			t.Errorf("%s passed on %q (%v), want %q", command, got, err, want)
		}
	}
	// The dump does not show the colon that keeps systemd from expanding $HOME at each start.
	if text := (systemd{}).definition(o); !strings.Contains(text, `ExecStart=":/`) || !strings.Contains(text, `ExecStop=":/`) {
		t.Errorf("a command lacks its colon:\n%s", text)
	}
}

func TestStopScriptWaitsForTheMainProcess(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "let go")
	main := exec.Command("/bin/sh", "-c", `trap 'sleep 0.3; : >"$0"; exit' TERM; echo; while :; do sleep 0.05; done`, mark)
	ready, err := main.StdoutPipe()
	must(t, err)
	must(t, main.Start())
	defer func() { _ = main.Process.Kill() }()
	_, err = bufio.NewReader(ready).ReadByte()
	must(t, err)
	go func() { _, _ = io.Copy(io.Discard, ready); _ = main.Wait() }()

	for _, pid := range []string{"", fmt.Sprint(main.Process.Pid)} { // it is unset once the main process has gone
		stop := exec.Command("/bin/sh", "-c", stopScript)
		stop.Env = append(os.Environ(), "MAINPID="+pid)
		must(t, stop.Run())
		if exists(mark) != (pid != "") {
			t.Errorf("with MAINPID=%s, the main process had let go: %v", pid, exists(mark))
		}
	}
}
