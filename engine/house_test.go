package engine

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
)

// blank is a new database, so that each house need not run the migrations.
var blank []byte

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	dir, err := os.MkdirTemp("", "oriel-")
	must(err)
	db, err := store.Open(context.Background(), dir, func() {})
	must(err)
	must(db.Close())
	blank, err = os.ReadFile(filepath.Join(dir, store.File))
	must(errors.Join(err, os.RemoveAll(dir)))
	os.Exit(m.Run())
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func answer(r Result, err error) Answer {
	return record.NewAnswer(text.Reader{Role: text.AgentRole, OwnerName: "Dad"}, r, err)
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A house is a real engine and a real store, on fake time, with a fake console and fake outside signals.
type house struct {
	*Engine
	t            tester
	dir          string
	began        time.Time
	slept        atomic.Int64                  // time that passed while the machine slept
	stoppedAt    atomic.Pointer[time.Duration] // the engine's clock stands still at this reading
	console      console
	air, outside *source // nil: the page's own
	pippa        Actor
	camera       *fakeCamera // nil for a house with no eye
	inFile       []Eye       // the eyes that oriel.toml sets
	meddler      *sql.DB     // another program with the database open
}

func outsideSignals(h *house) {
	h.air, h.outside = &source{clock: h.now, reading: info.Off}, &source{clock: h.now, reading: info.Off}
}

func inHouse(t *testing.T, test func(*house), options ...func(*house)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		h := newHouse(t, options...)
		defer h.leave()
		test(h)
	})
}

func newHouse(t tester, options ...func(*house)) *house {
	h := &house{t: t, began: time.Now()}
	var err error
	h.dir, err = os.MkdirTemp("", "oriel-")
	must(errors.Join(err, os.WriteFile(filepath.Join(h.dir, store.File), blank, 0o600)))
	for _, option := range options {
		option(h)
	}
	h.meddler, err = sql.Open("sqlite", "file:"+filepath.Join(h.dir, store.File)+"?_pragma=busy_timeout(5000)")
	must(err)
	h.boot()
	return h
}

func (h *house) now() time.Duration {
	if at := h.stoppedAt.Load(); at != nil {
		return *at
	}
	return time.Hour + time.Since(h.began) + time.Duration(h.slept.Load())
}

func (h *house) boot() {
	config := Config{Dir: h.dir, Eyes: h.inFile}
	h.Engine = newEngine(context.Background(), config, h.now)
	if h.camera != nil {
		h.eyes.OpenCamera = h.camera.open
	}
	h.play.Launcher.Start = h.console.launch
	if h.air != nil {
		h.gate.With(func(g *gate.Locked) {
			g.Wire(gate.OnAir, "obs", h.air)
			g.Wire(gate.OutsideSwitch, "http", h.outside)
		})
	}
	must(h.start(context.Background()))
	var err error
	h.pippa, err = h.Agent("pippa", "claude", "42")
	must(err)
	synctest.Wait()
}

func (h *house) restart() {
	must(h.Close())
	h.boot()
}

func (h *house) leave() {
	_ = h.Close() // a test may leave the store broken
	must(errors.Join(h.meddler.Close(), os.RemoveAll(h.dir)))
}

// pass lets time go by.
func (h *house) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// jump moves the engine's clock alone, as when the machine has slept.
func (h *house) jump(d time.Duration) {
	h.slept.Add(int64(d))
	h.enforceNow()
	synctest.Wait()
}

// breakTable makes SQLite refuse one kind of statement, such as "INSERT ON activity".
func (h *house) breakTable(statement string) {
	_, err := h.meddler.Exec(`CREATE TRIGGER broken BEFORE ` + statement + ` BEGIN SELECT RAISE(FAIL, 'broken on purpose'); END`)
	must(err)
}

func (h *house) mend() {
	_, err := h.meddler.Exec(`DROP TRIGGER IF EXISTS broken`)
	must(err)
	h.pass(300 * time.Millisecond)
}

func (h *house) count(from string) (n int) {
	synctest.Wait()
	must(h.meddler.QueryRow(`SELECT count(*) FROM ` + from).Scan(&n))
	return n
}

// rows lists the log's rows of one kind, oldest first.
func (h *house) rows(kind string) []info.Activity {
	synctest.Wait()
	rows, _, err := h.Log().ActivityPage(info.Filter{Kind: kind}, 0, 1000)
	must(err)
	slices.Reverse(rows)
	return rows
}

// call makes a call as the door would: as Pippa, under a new request id.
func (h *house) call(do func(Actor) (Result, error)) Answer {
	return h.Serve(context.Background(), h.pippa, Call{Action: "test", RequestID: rand.Text(), Once: true}, do)
}

// keepCalling has a call of hers wait, so that she is not silent.
func (h *house) keepCalling() (answered func()) {
	hangUp := make(chan struct{})
	call := meanwhile(func() Answer { return h.call(func(Actor) (Result, error) { <-hangUp; return Result{}, nil }) })
	return func() { close(hangUp); call() }
}

const goOn = "Go on, play Lantern for an hour"

func (h *house) say(message, allows string, minutes int) {
	h.t.Helper()
	h.did(h.Say(Dad(), Saying{Text: message, Allows: allows, Minutes: minutes}))
}

func (h *house) did(_ Result, err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("refused: %v", err)
	}
}

func (h *house) open(o Open) Answer {
	if o.Console == "" {
		o.Console = info.Practice
	}
	if o.Title == "" {
		o.Title = "Lantern"
	}
	return h.call(func(by Actor) (Result, error) { return h.OpenPlay(by, o) })
}

func (h *house) solo(minutes int) Answer {
	return answer(h.OpenPlay(Dad(), Open{Console: info.Practice, Title: "Lantern", Minutes: &minutes}))
}

// playing opens a session on Dad's word and holds a button.
func (h *house) playing() {
	h.t.Helper()
	h.say(goOn, "play", 0)
	h.want("", h.open(Open{Instruction: goOn}))
	h.want("", h.hold())
}

func holdCross(session string) PlayRequest {
	return PlayRequest{Session: session, Wait: true, Sequence: pad.Sequence{Steps: []pad.Step{{MS: new(10), Buttons: []string{"cross"}}}, End: "hold"}}
}

func (h *house) input(in PlayRequest) Answer {
	defer synctest.Wait()
	return h.inputAs(context.Background(), h.pippa, in)
}

func (h *house) inputAs(ctx context.Context, by Actor, in PlayRequest) Answer {
	call := Call{Action: "play", RequestID: rand.Text(), Once: true, Presses: true}
	return h.Serve(ctx, by, call, func(by Actor) (Result, error) { return h.Play(ctx, by, in) })
}

func (h *house) hold() Answer { return h.input(holdCross(fmt.Sprint(h.play.OpenID()))) }

// want checks an answer's code; the empty code is success.
func (h *house) want(code string, a Answer) {
	h.t.Helper()
	if a.Code != code || a.OK != (code == "") {
		h.t.Fatalf("got %s %q (%s), want code %q", a.Outcome, a.Code, a.Summary, code)
	}
}

func (h *house) wantHeld() {
	h.t.Helper()
	synctest.Wait()
	if st, c := h.State(), h.console.get(); st.Play == nil || !c.connected || !c.held {
		h.t.Fatalf("play should go on, but connected=%t held=%t, last end %+v", c.connected, c.held, st.LastEnd)
	}
}

func (h *house) wantEnded(reason string) {
	h.t.Helper()
	synctest.Wait()
	if c := h.console.get(); c.connected || c.held {
		h.t.Fatalf("the console is still connected=%t held=%t, want it ended for %s", c.connected, c.held, reason)
	}
	if st := h.State(); st.Play != nil || st.LastEnd == nil || st.LastEnd.Reason != reason {
		h.t.Fatalf("play is %+v and the last end %+v, want %s", st.Play, st.LastEnd, reason)
	}
}

// meanwhile runs a call that blocks, and returns the way to get its answer.
func meanwhile(call func() Answer) func() Answer {
	answered := make(chan Answer, 1)
	go func() { answered <- call() }()
	synctest.Wait()
	return func() Answer { return <-answered }
}
