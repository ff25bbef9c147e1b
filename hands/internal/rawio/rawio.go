// Package rawio reads and writes the descriptors that carry every packet and frame.
//
// Go assumes that any system call may block, and wakes its monitor thread to watch it. In the hands,
// which are idle between frames, that took a quarter of the CPU. These descriptors never block, so
// this package makes raw system calls, which Go does not watch. Go still does the waiting, and so
// deadlines and Close work as usual.
package rawio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Conn takes one reader and one writer at a time.
type Conn struct {
	raw     syscall.RawConn
	in, out call
	once    func(fd uintptr)
}

// A call is the read or write that is under way. Its try function is made only once,
// since a new closure for each call would allocate.
type call struct {
	data []byte
	n    int
	err  error
	try  func(fd uintptr) (done bool)
}

func (c *call) prepare(do func(fd uintptr, data []byte) (int, error)) {
	c.try = func(fd uintptr) bool {
		for c.err = syscall.EINTR; errors.Is(c.err, syscall.EINTR); {
			c.n, c.err = do(fd, c.data)
		}
		return !errors.Is(c.err, syscall.EAGAIN)
	}
}

// New takes a socket or file that is open and non-blocking.
func New(conn syscall.Conn) *Conn {
	c := &Conn{}
	c.raw, _ = conn.SyscallConn() // fails only on nil
	c.in.prepare(read)
	c.out.prepare(write)
	c.once = func(fd uintptr) { c.out.try(fd) }
	return c
}

// Inherited takes over a pipe or socket from the parent. Anything else, such as a terminal, is shared and stays as it is.
func Inherited(file *os.File) io.ReadWriter {
	info, err := file.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return file
	}
	// Go polls one that came non-blocking already, and cannot poll the same descriptor twice.
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return file
	}
	if syscall.SetNonblock(fd, true) != nil {
		_ = syscall.Close(fd) // it was never used
		return file
	}
	return New(os.NewFile(uintptr(fd), file.Name()))
}

// Read gives io.EOF for an empty datagram too.
func (c *Conn) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	c.in.data = p
	err := c.raw.Read(c.in.try)
	c.in.data = nil
	switch {
	case err != nil:
		return 0, err
	case c.in.err != nil:
		return 0, c.in.err
	case c.in.n == 0:
		return 0, io.EOF
	}
	return c.in.n, nil
}

// Write waits until all of p is written.
func (c *Conn) Write(p []byte) (n int, err error) {
	defer func() { c.out.data = nil }()
	for ; n < len(p); n += c.out.n {
		c.out.data = p[n:]
		if err := c.raw.Write(c.out.try); err != nil {
			return n, err
		} else if c.out.err != nil {
			return n, c.out.err
		}
	}
	return n, nil
}

// Offer writes a datagram without waiting, so it fails if the system's buffer is full.
func (c *Conn) Offer(datagram []byte) error {
	c.out.data = datagram
	if err := c.raw.Control(c.once); err != nil {
		return err
	}
	return c.out.err
}
