package eyes

import (
	"context"
	"crypto/md5"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/icholy/digest"
)

// digestIsRight works out RFC 2617's answer for dad and the password.
func digestIsRight(r *http.Request) bool {
	hash := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }
	given, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	return err == nil &&
		given.Response == hash(hash("dad:camera:"+password)+":abc:00000001:"+given.Cnonce+":auth:"+hash("GET:"+r.RequestURI))
}

func TestPark(t *testing.T) {
	var parked atomic.Int32
	camera := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, given, basic := r.BasicAuth()
		switch path := r.URL.Path; {
		case path == "/basic" && given != password:
			w.Header().Set("WWW-Authenticate", `Basic realm="camera"`)
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/digest" && basic:
			t.Error("a camera that takes digest was sent the password in the clear")
		case path == "/digest" && !digestIsRight(r):
			w.Header().Add("WWW-Authenticate", `Basic realm="camera"`)
			w.Header().Add("WWW-Authenticate", `Digest realm="camera", nonce="abc", qop="auth"`)
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/other":
			w.Header().Set("WWW-Authenticate", "Negotiate")
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/moved":
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		case path == "/dead":
			<-r.Context().Done()
		default:
			parked.Add(1)
		}
	}))
	defer camera.Close()
	host := camera.Listener.Addr().String()
	for url, words := range map[string]string{
		"http://dad:hunter'2@" + host + "/basic":                      "",
		" HTTP://dad:hunter%272@" + host + "/digest?preset=To wall\n": "",
		camera.URL + "/open?password=hunter":                          "",
		"http://dad:hunter@" + host + "/basic":                        "check the user name and password",
		"http://dad:hunter@" + host + "/digest":                       "check the user name and password",
		"http://dad:hunter@" + host + "/other":                        "neither basic nor digest",
		camera.URL + "/moved?password=hunter":                         "302 Found",
		"https://" + host + "/?password=hunter":                       "cannot be reached",
		"dad:hunter@" + host:                                          "park_url",
		"":                                                            "no park_url",
	} {
		err := Park(t.Context(), new(Pins), Source{Name: "door", ParkURL: url})
		if words != "" {
			wantError(t, err, words)
		}
		if moved := parked.Swap(0) == 1; moved != (words == "") || moved != (err == nil) {
			t.Errorf("%q: parked %v, error %v", url, moved, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantError(t, Park(ctx, new(Pins), Source{ParkURL: camera.URL + "/dead?password=hunter"}), "does not answer")
}

func TestReachableOpensNoCamera(t *testing.T) {
	camera, gone := startWebcam(t), startWebcam(t)
	gone.Close()
	fifo := filepath.Join(t.TempDir(), "video0") // opening it would block
	must(t, syscall.Mkfifo(fifo, 0o600))
	for _, source := range []Source{
		{Input: camera.source().Input, ParkURL: camera.source().Input},
		{Input: fifo},
		{Input: "0:1", Format: "avfoundation"},
		withSound,
	} {
		must(t, Reachable(t.Context(), new(Pins), source))
	}
	if camera.visits.Load() != 0 {
		t.Error("the camera was opened")
	}
	wantError(t, Reachable(t.Context(), new(Pins), gone.source()), "refuses the connection")
	wantError(t, Reachable(t.Context(), new(Pins), Source{Input: fifo, ParkURL: gone.source().Input}), "cannot be parked")
	err := Reachable(t.Context(), new(Pins), Source{Input: fifo + "1", ParkURL: "ftp://127.0.0.1"})
	wantError(t, err, "plug the camera in")
	wantError(t, err, "must start with http")
}
