package live

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"oriel/hands/need"
)

const patience = time.Minute

func serve(t *testing.T) (*Hub, *httptest.Server) {
	h := NewHub([]string{"now"})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := h.Serve(r.Context(), w, Listener{Topic: "now", Allowed: func() bool { return true }}); errors.Is(err, errFull) {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	t.Cleanup(h.Close)
	return h, server
}

// dial asks over HTTP/1.0, so that the body is not chunked.
func dial(t *testing.T, server *httptest.Server) *bufio.Reader {
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	fmt.Fprint(conn, "GET /?stream=other HTTP/1.0\r\nLast-Event-ID: junk\r\n\r\n")
	return bufio.NewReader(conn)
}

func listen(t *testing.T, h *Hub, server *httptest.Server) *bufio.Reader {
	stream := dial(t, server)
	select {
	case <-h.Joined():
	case <-time.After(patience):
		t.Fatal("the listener never joined")
	}
	return stream
}

// next is the data lines of the next event.
func next(t *testing.T, stream *bufio.Reader) (data []string) {
	t.Helper()
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		} else if line == "\n" {
			return data
		} else if rest, ok := strings.CutPrefix(line, "data: "); ok {
			data = append(data, strings.TrimSuffix(rest, "\n"))
		}
	}
}

func (h *Hub) listening() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.listeners)
}

// A writer that never returns has no deadline to rescue the others: they must not have waited at all.
type frozen struct {
	http.ResponseWriter
	thaw <-chan struct{}
}

func (f frozen) SetWriteDeadline(time.Time) error { return nil }

func (f frozen) Write([]byte) (int, error) {
	<-f.thaw
	return 0, net.ErrClosed
}

func TestAClientThatNeverReadsDelaysNobodyAndIsDropped(t *testing.T) {
	h, server := serve(t)
	listen(t, h, server)
	go func() {
		_ = h.Serve(t.Context(), frozen{httptest.NewRecorder(), t.Context().Done()}, Listener{Topic: "now", Allowed: func() bool { return true }})
	}()
	<-h.Joined()
	healthy, padding := listen(t, h, server), strings.Repeat("x", 2000)
	for i := range 10_000 {
		want := fmt.Sprint(i, padding)
		if !h.Publish("now", "strip", []byte(want)) {
			t.Fatalf("event %d was not taken", i)
		}
		if got := next(t, healthy); len(got) != 1 || got[0] != want {
			t.Fatalf("event %d is %.20q", i, got)
		}
	}
	need.Eventually(t, "the stuck ones are dropped", func() bool { return h.listening() == 1 })
}

func TestEventsArriveWholeAndAreNotKept(t *testing.T) {
	h, server := serve(t)
	early := listen(t, h, server)
	h.Publish("now", "strip", []byte("one\r\n\r\nevent: bye\rtwo"))
	if got := strings.Join(next(t, early), "|"); got != "one||event: byetwo" {
		t.Errorf("got %q", got)
	}
	late := listen(t, h, server)
	h.Publish("now", "strip", nil) // the library would hang up on everyone
	h.Publish("now", "strip", []byte("after"))
	for _, stream := range []*bufio.Reader{early, late} {
		if empty, after := next(t, stream), next(t, stream); fmt.Sprint(empty, after) != "[ ] [after]" {
			t.Errorf("got %q, then %q", empty, after)
		}
	}
}

func TestListenersAreCappedAndClosingLeaksNone(t *testing.T) {
	h, server := serve(t)
	for range maxListeners {
		listen(t, h, server)
	}
	if status, _ := dial(t, server).ReadString('\n'); !strings.Contains(status, "503") {
		t.Errorf("one more got %q", status)
	}
	h.Close()
	server.Close() // it waits for every handler
	need.Eventually(t, "no goroutine of the library is left", func() bool {
		stacks := make([]byte, 1<<20)
		return !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "r3labs/sse")
	})
}
