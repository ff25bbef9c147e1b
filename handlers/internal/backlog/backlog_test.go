package backlog

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// serve runs a handler for a reader that reads only once it is told to.
func serve(t *testing.T, secure bool, address string, handle func(w *Writer, read func())) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip(err)
	}
	reading, done := make(chan struct{}), make(chan struct{})
	server := &httptest.Server{Listener: listener, Config: &http.Server{ConnContext: ConnContext, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(done)
		handle(NewWriter(w, r, make([]byte, 188)), func() { close(reading) })
	})}}
	if secure {
		server.StartTLS()
	} else {
		server.Start()
	}
	defer server.Close()
	answer, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	select {
	case <-reading:
		_, _ = io.Copy(io.Discard, answer.Body)
	case <-done:
	}
}

// pour writes up to n packets, no faster than 100 a second, and returns how many it could.
func pour(t *testing.T, w *Writer, n, size int, patience time.Duration) int {
	for i := range n {
		if !w.Await(t.Context(), patience) {
			return i
		}
		_, _ = w.Write(make([]byte, size))
		_ = w.Flush()
		time.Sleep(10 * time.Millisecond)
	}
	return n
}

func far(w *Writer) { w.gauge.receiver = func() (int, bool) { return 0, false } }

func TestItWaitsForAReaderThatDoesNotRead(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		address     string
		size        int
		secure, far bool
	}{
		"a still picture": {address: "127.0.0.1:0", size: 188},
		"a busy one":      {address: "127.0.0.1:0", size: 20_000},
		"over IPv6":       {address: "[::1]:0", size: 188},
		"over TLS":        {address: "127.0.0.1:0", size: 188, secure: true},
		"from afar":       {address: "127.0.0.1:0", size: 4000, far: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			serve(t, c.secure, c.address, func(w *Writer, read func()) {
				if c.far {
					far(w)
				}
				if n := pour(t, w, 200, c.size, 0); n > 120 {
					t.Errorf("%d hundredths of a second went into the buffers", n)
				}
				if w.Await(t.Context(), maxUnread) {
					t.Error("it went on, though nothing was read")
				}
				read()
				if !w.CatchUp(t.Context()) || pour(t, w, 10, c.size, time.Minute) != 10 {
					t.Error("it did not go on for a reader that reads again")
				}
			})
		})
	}
}

func TestAWindowThatHasShrunkIsNotTakenForFull(t *testing.T) {
	t.Parallel()
	serve(t, false, "127.0.0.1:0", func(w *Writer, read func()) {
		far(w)
		w.gauge.widest = 1 << 20
		read()
		if n := pour(t, w, 150, 188, time.Minute); n != 150 || w.written > 4<<20 {
			t.Errorf("it wrote %d packets, in %d bytes", n, w.written)
		}
	})
}
