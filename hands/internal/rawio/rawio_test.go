package rawio

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"
)

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func TestMoreThanABufferCrossesWhole(t *testing.T) {
	r, w := pipe(t)
	sent := make([]byte, 3<<20)
	rand.Read(sent)
	go func() {
		defer w.Close()
		if n, err := New(w).Write(sent); n != len(sent) || err != nil {
			t.Errorf("wrote %d: %v", n, err)
		}
	}()
	if got, err := io.ReadAll(New(r)); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("read %d other bytes: %v", len(got), err)
	}
}

func TestAWriteToAReaderThatLeftFails(t *testing.T) {
	r, w := pipe(t)
	r.Close()
	if _, err := New(w).Write([]byte("x")); err == nil {
		t.Error("it was written")
	}
}

func TestOfferNeverWaits(t *testing.T) {
	_, w := pipe(t)
	c := New(w)
	for range 10_000 {
		if c.Offer(make([]byte, 512)) != nil {
			return
		}
	}
	t.Error("a full pipe took everything")
}

func TestADeadlineAndCloseEndARead(t *testing.T) {
	udp, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	c, p := New(udp), make([]byte, 8)
	_ = udp.SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := c.Read(p); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("at the deadline: %v", err)
	}
	_ = udp.SetReadDeadline(time.Time{})
	time.AfterFunc(time.Millisecond, func() { udp.Close() })
	if _, err := c.Read(p); !errors.Is(err, net.ErrClosed) {
		t.Errorf("at Close: %v", err)
	}
}

// Go polls a standard stream that it finds non-blocking, and cannot poll one descriptor twice.
func TestAnInheritedStreamIsWaitedForHoweverItCame(t *testing.T) {
	for _, nonblocking := range []bool{false, true} {
		fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
		if err := errors.Join(err, syscall.SetNonblock(fds[0], nonblocking)); err != nil {
			t.Fatal(err)
		}
		stdin, parent := os.NewFile(uintptr(fds[0]), "stdin"), os.NewFile(uintptr(fds[1]), "parent")
		in := Inherited(stdin)
		time.AfterFunc(20*time.Millisecond, func() {
			_, _ = parent.WriteString("late")
			parent.Close()
		})
		if got, err := io.ReadAll(in); string(got) != "late" || err != nil {
			t.Errorf("with nonblocking %t it read %q: %v", nonblocking, got, err)
		}
		stdin.Close()
	}
}
