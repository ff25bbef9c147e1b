//go:build !linux

package rawio

import "syscall"

// macOS takes system calls only through its C library, so there they are announced.
func read(fd uintptr, p []byte) (int, error)  { return syscall.Read(int(fd), p) }
func write(fd uintptr, p []byte) (int, error) { return syscall.Write(int(fd), p) }
