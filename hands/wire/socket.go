package wire

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"time"
)

// secretWithin is how long a stranger at the socket can keep the engine waiting.
const secretWithin = 2 * time.Second

// A Socket is the way to the media path. Under the relay the hands may have an account of their own,
// so any account can reach the socket, and the secret, which travels on the pipe, says who is served.
type Socket struct {
	Path, Secret string
}

// Accept announces a new Socket, and returns the first connection that has its secret. It leaves no file behind.
func Accept(ctx context.Context, announce func(Socket)) (net.Conn, error) {
	dir, err := os.MkdirTemp("/tmp", "oriel-") // TMPDIR is closed to other accounts on macOS.
	if err != nil {
		dir, err = os.MkdirTemp("", "oriel-")
	}
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	socket := Socket{filepath.Join(dir, "media"), rand.Text()}
	listener, err := net.Listen("unix", socket.Path)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	if err := errors.Join(os.Chmod(socket.Path, 0o666), os.Chmod(dir, 0o711)); err != nil {
		return nil, err
	}
	announce(socket)
	for {
		conn, err := listener.Accept()
		if err != nil || socket.admits(ctx, conn) {
			return conn, err
		}
		conn.Close()
	}
}

func (s Socket) admits(ctx context.Context, conn net.Conn) bool {
	ctx, cancel := context.WithTimeout(ctx, secretWithin)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	said := make([]byte, len(s.Secret))
	_, err := io.ReadFull(conn, said)
	return keep() && err == nil && subtle.ConstantTimeCompare(said, []byte(s.Secret)) == 1
}

// Dial is the engine's side.
func (s Socket) Dial() (net.Conn, error) {
	conn, err := net.Dial("unix", s.Path)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(conn, s.Secret); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
