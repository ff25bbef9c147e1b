package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite"

	"oriel/app/internal/rig"
	"oriel/engine/info"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
)

// A stored is a database as a release left it, which must never change. Its secrets are a rig's and a stand-in's.
// A folder of the same name holds its recordings.
type stored struct{ name, hostID string }

var (
	format1 = stored{"testdata/format1", "F0F1F2F3F4F5"} // a row in every table and of every kind
	format8 = stored{"testdata/format8", "F8F1F2F3F4F5"} // a playbook with a patch, wiring and recordings
)

const (
	format1Face = "oriel_face_lirn6wsuo3nka7o2j2eicpihju"
	format8Feed = "oriel_face_lob2w5ucsox7xucul2qrknmbbm"
	// format8House is where that database's signals, alerts and park address point.
	format8House = "127.0.0.1:18788"
)

func storedRows[T any](t *testing.T, s stored, query string) (rows []T) {
	t.Helper()
	db := sqlx.MustOpen("sqlite", "file:"+s.name+".db?immutable=1")
	defer db.Close()
	if err := db.Select(&rows, query); err != nil || len(rows) == 0 {
		t.Fatalf("%s gave %d rows (%v)", query, len(rows), err)
	}
	return rows
}

func contentOf(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// picturesOf is a digest of a video's decoded pictures.
func picturesOf(t *testing.T, video string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "video.mp4")
	if err := os.WriteFile(file, []byte(video), 0o600); err != nil {
		t.Fatal(err)
	}
	digest, err := exec.Command(need.Program(t, "ffmpeg"), "-nostdin", "-i", file, "-an", "-fps_mode", "passthrough", "-f", "md5", "-").Output()
	if err != nil {
		t.Fatalf("ffmpeg cannot play %.40q: %v", video, err)
	}
	return string(digest)
}

// open starts Oriel on a copy, and checks that every row and receipt is there. It returns the rows that the start added.
func (s stored) open(t *testing.T) (o *rig.Oriel, console *standin.Console, added []info.Activity) {
	need.Program(t, "ffmpeg")
	console = standin.ForTest(t, standin.Config{HostID: s.hostID})
	o = rig.New(t, rig.Options{NoPIN: true, TOML: fmt.Sprintf("[discovery]\naddresses = [%q]\n[recording]\nfree_space_floor_mb = 0", console.Address())})
	if err := os.WriteFile(filepath.Join(o.Dir, "oriel.db"), []byte(contentOf(t, s.name+".db")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(o.Dir, os.DirFS(s.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	o.Serve()
	o.Press("/signin", "pin", rig.PIN)

	activity := storedRows[info.Activity](t, s, `SELECT id, at, actor, kind, detail, code, session, receipt FROM activity ORDER BY id`)
	got := o.Activity()
	if len(got) < len(activity) || !slices.Equal(got[:len(activity)], activity) {
		t.Fatalf("the activity is\n%+v\nwant it to begin\n%+v", got, activity)
	}
	receipts := storedRows[info.Receipt](t, s, `SELECT id, at, actor, surface, action, request_id, publish, instruction, outcome, code, summary, replayed, repeats FROM receipts ORDER BY id`)
	if got := o.Receipts(); len(got) < len(receipts) || !slices.Equal(got[:len(receipts)], receipts) {
		t.Errorf("the receipts are\n%+v\nwant them to begin\n%+v", got, receipts)
	}
	return o, console, got[len(activity):]
}

// A kept is something stored, and the text in which it must show.
type kept struct{ what, got, want string }

func wantKept(t *testing.T, all []kept) {
	t.Helper()
	for _, c := range all {
		if !strings.Contains(c.got, c.want) {
			t.Errorf("%s is lost: %.80q is not in %.2000q", c.what, c.want, c.got)
		}
	}
}

func TestFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	o, console, added := format1.open(t)
	if added[0].Kind != "eyes_closed" {
		t.Errorf("the eye that was open was not closed: %+v", added[0])
	}

	const word = "Go on, play Lantern for an hour"
	open := rig.Call{Action: "open_play", Args: `{"console":"practice","title":"Lantern"}`, Instruction: word, RequestID: "first-open"}
	if a := o.Call(open); !a.Replayed || a.ID != "1" {
		t.Errorf("its request id was forgotten: %+v", a)
	}
	settings, status := string(o.Do("get_settings", "").Data), string(o.Do("status", "").Data)
	wantKept(t, []kept{
		{"a setting", settings, `"key":"word_minutes","value":7`},
		{"an agent's setting", settings, `"key":"blocked_buttons","value":["create","ps"]`},
		{"Manual", status, `"mode":"manual"`},
		{"coaching that was never heard", o.Get("/activity?kind=never_heard").Body, "천천히 해"},
		{"who stopped a session", status, `"by":"oriel"`},
		{"notes", string(o.Do("get_notes", `{"title":"lantern"}`).Data), `종을 치고 달려라.\nThe gate stays open for 4 s.`},
		{"a session", o.Get("/sessions/1").Body, word},
		{"its inputs", o.Get("/sessions/1").Body, "l3"},
		{"a session after a crash", o.Get("/sessions/2").Body, "거실 PS5"},
		{"a thumbnail", o.Get("/thumbnails/" + storedRows[string](t, format1, `SELECT input FROM thumbnails`)[0]).Body, storedRows[string](t, format1, `SELECT jpeg FROM thumbnails`)[0]},
		{"a receipt's arguments", o.Get("/receipts.jsonl").Body, "To finish it."},
		{"a watch", o.Get("/eyes").Body, "/recordings/1"},
		{"a draft", o.Get("/eyes").Body, "/recordings/2"},
		{"a clip", o.Get("/eyes").Body, "/recordings/3"},
	})

	o.Press("/resume")
	if open.RequestID = ""; o.Call(open).Code != "word_spent" {
		t.Error("a spent word was forgotten")
	}
	solo, err := http.NewRequest(http.MethodPost, o.Page+"/solo", strings.NewReader("console=거실+PS5&title=Lantern&request_id=1"))
	if err != nil {
		t.Fatal(err)
	}
	solo.Header = http.Header{"Authorization": {"Bearer " + format1Face}, "Content-Type": {"application/x-www-form-urlencoded"}}
	resp, err := http.DefaultClient.Do(solo)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("the face's key and the pairing opened nothing: %s", resp.Status)
	}
	need.Eventually(t, "the console is connected", console.Connected)
}

func TestFormat8OpensWhole(t *testing.T) {
	t.Parallel()
	awaitCall := listenAsFormat8House(t)
	o, console, _ := format8.open(t)
	exported, settings := contentOf(t, format8.name+".playbook.json"), string(o.Do("get_settings", "").Data)
	files := storedRows[string](t, format8, `SELECT file FROM recordings ORDER BY id`)
	wantKept(t, []kept{
		{"a setting", settings, `"key":"record_play","value":true`},
		{"an agent's setting", settings, `"key":"blocked_buttons","value":["create","touchpad","ps"]`},
		{"the playbook and notes", o.Get("/playbooks.json?title=lantern").Body, exported},
		{"a patch", o.Get("/playbooks/patch?id=saved-9d871e41e1d5&title=Lantern").Body, "\x89PNG"},
		{"a session", o.Get("/sessions/1").Body, "Play Lantern for ten minutes"},
		{"what fired in it", o.Get("/sessions/1").Body, "reflex 1: title"},
		{"a session's link into its recording", o.Get("/sessions/2").Body, "/recordings/1/video#t="},
		{"the recording", picturesOf(t, o.Get("/recordings/1/video").Body), picturesOf(t, contentOf(t, format8.name+"/sessions/"+files[0]))},
		{"a draft", picturesOf(t, o.Get("/recordings/2/video").Body), picturesOf(t, contentOf(t, format8.name+"/drafts/"+files[1]))},
	})
	o.Press("/recordings/2/publish")

	awaitCall("/air Bearer air-secret")
	awaitCall("/switch ")
	o.Press("/eyes/open", "eye", "책상")
	o.PostSignedOut("/stop/park")
	awaitCall("/park Basic ZGFkOnBhcmstc2VjcmV0") // dad:park-secret
	o.Do("ask_dad", `{"console":"practice","title":"Lantern"}`)
	awaitCall("/alerts ")

	session := o.Solo("practice", 5)
	need.Eventually(t, "the stored patch matches", func() bool {
		return strings.Contains(string(o.Call(rig.Call{Action: "look", Args: `{"cues": ["title"]}`}).Data), `"true":true`)
	})
	o.Do("play", `{"session": %q, "steps": [{"macro": "twice"}, {"ms": 50, "until": "either"}]}`, session)
	o.PostSignedOut("/stop")

	o.Solo("거실 PS5", 5)
	need.Eventually(t, "the console is connected", console.Connected)
	take(t, rig.OpenFeed(t, o.Page+"/feed.ts?key="+format8Feed), 1)
}

func TestAPlaybookThatFormat8ExportedImportsWhole(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	exported := contentOf(t, format8.name+".playbook.json")
	var form bytes.Buffer
	w := multipart.NewWriter(&form)
	file, _ := w.CreateFormFile("file", "Lantern.playbook.json") // a buffer takes all
	fmt.Fprint(file, exported)
	w.Close()
	resp, err := o.Dad().Post(o.Page+"/playbooks/import", w.FormDataContentType(), &form)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	wantKept(t, []kept{{"the playbook", o.Get("/playbooks.json?title=Lantern").Body, exported}})
}

// listenAsFormat8House answers as signals that are off. What it returns waits for a call: its path, a space and its authorization.
func listenAsFormat8House(t *testing.T) (awaitCall func(string)) {
	listener, err := net.Listen("tcp", format8House)
	if err != nil {
		t.Fatal(err)
	}
	var calls sync.Map
	house := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Store(r.URL.Path+" "+r.Header.Get("Authorization"), true)
		if r.URL.Path == "/park" && r.Header.Get("Authorization") == "" {
			w.Header().Set("WWW-Authenticate", `Basic realm="camera"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"on": false}`)
	})}}
	house.Start()
	t.Cleanup(house.Close)
	return func(call string) {
		t.Helper()
		need.Eventually(t, "the wiring calls "+call, func() bool { _, called := calls.Load(call); return called })
	}
}
