package door_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"oriel/engine"
	"oriel/engine/enginetest"
	"oriel/engine/info"
	"oriel/handlers/door"
	"oriel/hands/need"
	"oriel/hands/video"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const label = "pippa (claude, conversation 42)"

var pippa = door.Caller{Name: "pippa", Brain: "claude", Conversation: "42", Surface: "test"}

// A house is a real engine behind a real door.
type house struct {
	*engine.Engine
	t      testing.TB
	config engine.Config
	server *httptest.Server
}

func newHouse(t testing.TB, moreEyes ...engine.Eye) *house {
	desk := engine.Eye{Name: "desk", Format: "lavfi", Input: "testsrc=size=160x90:rate=10"}
	h := &house{t: t, config: engine.Config{Dir: t.TempDir(), Eyes: append(moreEyes, desk)}}
	h.start()
	return h
}

func (h *house) start() {
	h.Engine = enginetest.Start(h.t, h.config)
	h.server = httptest.NewServer(door.New(h.Engine))
	h.t.Cleanup(h.server.Close)
}

func (h *house) restart() {
	h.server.Close()
	if err := h.Close(); err != nil {
		h.t.Fatal(err)
	}
	h.start()
}

type envelope struct {
	Actor       any             `json:"actor,omitempty"`
	RequestID   string          `json:"request_id,omitempty"`
	Publish     bool            `json:"publish,omitempty"`
	Instruction string          `json:"instruction,omitempty"`
	Heard       any             `json:"heard,omitempty"`
	Args        json.RawMessage `json:"args,omitempty"`
}

func with(args string) envelope {
	return envelope{Actor: pippa, RequestID: rand.Text(), Args: json.RawMessage(args)}
}

func (e envelope) String() string {
	body, err := json.Marshal(e)
	if err != nil {
		panic(err)
	}
	return string(body)
}

type reply struct {
	engine.Answer
	status int
}

func (h *house) request(method, path string, body io.Reader) *http.Request {
	r, err := http.NewRequestWithContext(h.t.Context(), method, h.server.URL+path, body)
	if err != nil {
		panic(err)
	}
	return r
}

// send holds every answer in every test to R6 and to the shape of an answer. It is safe on any goroutine.
func (h *house) send(r *http.Request) (got reply) {
	h.t.Helper()
	response, err := h.server.Client().Do(r)
	if err != nil {
		h.t.Errorf("%s: %v", r.URL.Path, err)
		return got
	}
	defer response.Body.Close()
	got.status = response.StatusCode
	if err := json.NewDecoder(response.Body).Decode(&got.Answer); err != nil {
		h.t.Errorf("%s: %v", r.URL.Path, err)
	}
	if n := utf8.RuneCountInString(got.Summary); n == 0 || n > 300 || len(got.Data) > 8192 || !bytes.HasPrefix(got.Data, []byte("{")) {
		h.t.Errorf("%s: a summary of %d characters and %d bytes of data: %.80s", r.URL.Path, n, len(got.Data), got.Data)
	}
	class := map[string]int{"done": 2, "draft": 2, "refused": 4, "failed": 5}[got.Outcome]
	if got.status/100 != class || got.OK != (class == 2) || got.OK != (got.Code == "") {
		h.t.Errorf("%s: status %d with ok %t, outcome %q and code %q", r.URL.Path, got.status, got.OK, got.Outcome, got.Code)
	}
	return got
}

func (h *house) post(action, body string) reply {
	h.t.Helper()
	return h.send(h.request(http.MethodPost, "/actions/"+action, strings.NewReader(body)))
}

func (h *house) call(action string, e envelope) reply {
	h.t.Helper()
	return h.post(action, e.String())
}

// do makes a call that must succeed.
func (h *house) do(action, args string) reply {
	h.t.Helper()
	return h.want("", h.call(action, with(args)))
}

// want checks an answer's code, which is empty for one that is ok.
func (h *house) want(code string, got reply) reply {
	h.t.Helper()
	if got.Code != code || got.status == 0 {
		h.t.Fatalf("got %d %s (%s), want code %q: %s", got.status, got.Outcome, got.Code, code, got.Summary)
	}
	return got
}

func (h *house) must(result engine.Result, err error) engine.Result {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
	return result
}

func (h *house) say(text, allows string) string {
	h.t.Helper()
	return h.must(h.Say(engine.Dad(), engine.Saying{Text: text, Allows: allows, Record: true})).ID
}

// solo opens a session, the first of which is "1", and waits for its picture.
func (h *house) solo() { h.soloIn("Lantern") }

func (h *house) soloIn(title string) {
	h.t.Helper()
	h.must(h.OpenPlay(engine.Dad(), engine.Open{Console: "practice", Title: title}))
	need.Eventually(h.t, "there is a picture", func() bool {
		_, err := h.Preview(h.t.Context(), "", video.View{})
		return err == nil
	})
}

// flush waits until all that is owed to the store is in it, however loaded the machine is. A write queues behind it.
func (h *house) flush() { h.must(h.SetNotes(engine.Dad(), "nothing", "")) }

// receipts lists them all, newest first.
func (h *house) receipts() []info.Receipt {
	h.t.Helper()
	h.flush()
	rows, _, err := h.Log().ReceiptPage(0, math.MaxInt32)
	if err != nil {
		h.t.Fatal(err)
	}
	return rows
}

func (h *house) rows(kind string) []info.Activity {
	h.t.Helper()
	h.flush()
	rows, _, err := h.Log().ActivityPage(info.Filter{Kind: kind}, 0, math.MaxInt32)
	if err != nil {
		h.t.Fatal(err)
	}
	return rows
}

func dataOf[T any](t testing.TB, got reply) (data T) {
	t.Helper()
	if err := json.Unmarshal(got.Data, &data); err != nil {
		t.Fatalf("data %s: %v", got.Data, err)
	}
	return data
}

type coached struct {
	FromDad []info.Coaching `json:"from_dad"`
	More    int             `json:"from_dad_more"`
}
