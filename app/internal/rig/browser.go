package rig

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"oriel/hands/need"
	"oriel/hands/remoteplay/standin/netns"
)

// The browsers that Browse knows.
const Chromium, Firefox, WebKit = "chromium", "firefox-esr", "webkit"

// webKitLine gives WebKitGTK, which cannot run headless, a screen of its own.
const webKitLine = `Xvfb -displayfd 1 -nolisten tcp -nolisten unix -screen 0 1280x900x24 | { read -r n; DISPLAY=:$n WEBKIT_DISABLE_DMABUF_RENDERER=1 \
	DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: "$0" --autoplay-policy=allow --geometry=1280x900 "$1"; }`

const probeHelpers = `
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const tell = (value) => fetch("/probe", { method: "POST", body: JSON.stringify(value) });
async function until(what, ready) {
  for (const end = Date.now() + 60000; !ready(); await pause(50)) if (Date.now() > end) throw new Error("gave up waiting until " + what);
}`

// A Browser shows Dad's page and runs a script in it. It takes no driver, so it can be Firefox too.
type Browser struct {
	o     *Oriel
	told  chan []byte
	Close func()
}

// Browse opens a page as Dad. The script may await, and has pause(ms), until(what, ready) and
// tell(value). Browsers call home as they start, so the test must have called netns.Enter.
func (o *Oriel) Browse(program, path, script string) *Browser {
	o.t.Helper()
	if !netns.Inside() {
		o.t.Fatal("a browser without a driver runs only in a network namespace")
	}
	b := &Browser{o: o, told: make(chan []byte, 16)}
	mux := http.NewServeMux()
	mux.Handle("/", o.proxyWithProbe())
	mux.HandleFunc("/probe.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, probeHelpers+"\ntry {"+script+"\n} catch (e) { tell({Failed: String(e)}) }")
	})
	mux.HandleFunc("/probe", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Next reports a body that was cut short
		b.told <- body
	})
	server := httptest.NewServer(mux)
	profile, err := os.MkdirTemp(buildDir, program)
	if err == nil {
		err = os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("media.autoplay.default", 0);`), 0o600)
	}
	cmd := o.browserCommand(program, server.URL+path)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = profile, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + profile}, &syscall.SysProcAttr{Setpgid: true}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		o.t.Fatal(err)
	}
	b.Close = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the browser has a process group of its own
		_ = cmd.Wait()
		server.CloseClientConnections()
		server.Close()
	})
	o.t.Cleanup(b.Close)
	return b
}

func (o *Oriel) browserCommand(program, address string) *exec.Cmd {
	if program == WebKit {
		need.Program(o.t, "Xvfb")
		found, _ := filepath.Glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser") // the pattern is well formed
		return exec.Command("sh", "-c", webKitLine, need.Program(o.t, append(found, "MiniBrowser")[0]), address)
	}
	args := map[string]string{
		Chromium: "--headless --no-sandbox --disable-gpu --no-proxy-server --remote-debugging-port=0 --window-size=1280,900 " +
			"--autoplay-policy=no-user-gesture-required --user-data-dir=.",
		Firefox: "--headless --no-remote --profile .",
	}[program]
	return exec.Command(need.Program(o.t, program), append(strings.Fields(args), address)...)
}

func (o *Oriel) proxyWithProbe() http.Handler {
	page, _ := url.Parse(o.Page) // the rig made this address, so it parses
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(page)
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding")
			for _, cookie := range o.dad.Jar.Cookies(page) {
				r.Out.AddCookie(cookie)
			}
		},
		ModifyResponse: func(r *http.Response) error {
			if !strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") {
				return nil
			}
			defer r.Body.Close()
			html, err := io.ReadAll(r.Body)
			html = bytes.Replace(html, []byte("</head>"), []byte(`<script type="module" src="/probe.js"></script></head>`), 1)
			r.Body = io.NopCloser(bytes.NewReader(html))
			r.Header.Del("Content-Length")
			return err
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
}

// Next waits for the next object that the script tells.
func (b *Browser) Next(into any) {
	t := b.o.t
	t.Helper()
	select {
	case told := <-b.told:
		if bytes.HasPrefix(told, []byte(`{"Failed"`)) || json.Unmarshal(told, into) != nil {
			t.Fatalf("the browser told: %s", told)
		}
	case <-time.After(3 * patience):
		t.Fatal("the browser told nothing")
	}
}
