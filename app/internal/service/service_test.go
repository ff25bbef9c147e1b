package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// fakeManagers records each call in $HOME/calls, and fails the verb named in
// $HOME/fail. Its launchd keeps an agent for two more looks after a bootout.
const fakeManagers = `#!/bin/sh
echo "${0##*/} $*" >>"$HOME/calls"
if [ -e "$HOME/fail" ]; then
	read -r verb <"$HOME/fail"
	case " $* " in *" $verb "*) echo "no bus today" >&2; exit 1;; esac
fi
state=; [ -e "$HOME/state" ] && read -r state <"$HOME/state"
case "$1 $state" in
"print ") exit 113;;
"print ending") echo ended >"$HOME/state";;
"print ended") echo >"$HOME/state";;
"bootout loaded") echo ending >"$HOME/state"; exit 36;;
"bootstrap ") echo loaded >"$HOME/state";;
bootstrap*|bootout*) exit 5;;
esac
exit 0
`

const awkward = `Dad's "big" \n 폴더 100%h %% $HOME ${HOME} <a>&amp; ;`

// setUp leaves only the fakes on PATH, and returns options that all need quoting.
func setUp(t *testing.T) (home string, o Options) {
	t.Helper()
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", filepath.Join(home, "bin"))
	write(t, filepath.Join(home, "bin", "systemctl"), fakeManagers)
	write(t, filepath.Join(home, "bin", "launchctl"), fakeManagers)
	o = Options{
		Binary: filepath.Join(home, awkward, "oriel"), Args: []string{"serve", "--data", awkward, "", ";"},
		Path: "/usr/bin:/" + awkward, LogFile: filepath.Join(home, awkward, "logs", "oriel.log"),
	}
	write(t, o.Binary, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
	return home, o
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
}

// wantCalls checks the calls since it last ran.
func wantCalls(t *testing.T, home string, want ...string) {
	t.Helper()
	text, _ := os.ReadFile(filepath.Join(home, "calls"))
	must(t, os.RemoveAll(filepath.Join(home, "calls")))
	if got := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }); !slices.Equal(got, want) {
		t.Fatalf("called %q, want %q", got, want)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestLifeOfAService(t *testing.T) {
	const reload = "systemctl --user daemon-reload"
	domain := "gui/" + strconv.Itoa(os.Getuid())
	agent := func(verb string) string { return "launchctl " + verb + " " + domain + "/local.oriel" }
	for _, goos := range []string{"linux", "darwin"} {
		t.Run(goos, func(t *testing.T) {
			home, o := setUp(t)
			file := home + "/.config/systemd/user/oriel.service"
			first := []string{reload, "systemctl --user enable --now oriel.service"}
			second := first
			restarted := []string{reload, "systemctl --user restart oriel.service"}
			removed := []string{"systemctl --user disable --now oriel.service", reload}
			if goos == "darwin" {
				file = home + "/Library/LaunchAgents/local.oriel.plist"
				first = []string{agent("print"), agent("enable"), "launchctl bootstrap " + domain + " " + file}
				second = []string{agent("print"), agent("kickstart")}
				removed = []string{agent("print"), agent("bootout"), agent("print"), agent("print"), agent("print")}
				restarted = slices.Concat(removed, first)
			}

			m := For(goos)
			if err := m.Restart(t.Context()); !errors.Is(err, ErrNotInstalled) {
				t.Errorf("restart with nothing installed: %v", err)
			}
			for _, calls := range [][]string{first, second} {
				if got, err := m.Install(t.Context(), o); err != nil || got != file || !exists(file) {
					t.Fatalf("installed %s (%v), want %s", got, err, file)
				}
				wantCalls(t, home, calls...)
			}
			if info, err := os.Stat(o.LogFile); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("the log is %v (%v), want it private", info, err)
			}
			must(t, m.Restart(t.Context()))
			wantCalls(t, home, restarted...)
			must(t, m.Uninstall(t.Context()))
			must(t, m.Uninstall(t.Context()))
			wantCalls(t, home, removed...)
			if exists(file) {
				t.Error("the definition is still there")
			}
		})
	}
}

func TestManagersRefusalIsReportedAndLeavesNoDefinition(t *testing.T) {
	for goos, verb := range map[string]string{"linux": "daemon-reload", "darwin": "bootstrap"} {
		home, o := setUp(t)
		write(t, filepath.Join(home, "fail"), verb+"\n")
		_, err := For(goos).Install(t.Context(), o)
		if file, _ := For(goos).manager.file(); err == nil || !strings.Contains(err.Error(), "no bus today") || exists(file) {
			t.Errorf("%s: got %v; the definition is left: %v", goos, err, exists(file))
		}
	}
}

func TestServiceThatWillNotStopKeepsItsDefinition(t *testing.T) {
	for goos, verb := range map[string]string{"linux": "disable", "darwin": "bootout"} {
		home, o := setUp(t)
		file, err := For(goos).Install(t.Context(), o)
		must(t, err)
		write(t, filepath.Join(home, "fail"), verb+"\n")
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		err = For(goos).Uninstall(ctx)
		cancel()
		if err == nil || !exists(file) {
			t.Errorf("%s: got %v; the definition is kept: %v", goos, err, exists(file))
		}
	}
}

func TestBadOptionsReachNoManager(t *testing.T) {
	home, good := setUp(t)
	for reason, change := range map[string]func(*Options){
		"a program to run": func(o *Options) { o.Binary += "-gone" },
		"cannot hold":      func(o *Options) { o.Args = []string{"a\nExecStartPre=b"} },
		`"\xff"`:           func(o *Options) { o.Path = "\xff" },
		"may not end":      func(o *Options) { o.LogFile += `\` },
	} {
		o := good
		change(&o)
		if _, err := For(runtime.GOOS).Install(t.Context(), o); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
	wantCalls(t, home)
}
