// Package panics keeps a fault in one part of the hands from ending the process, which would
// leave the controller's buttons held.
package panics

import (
	"log/slog"
	"runtime/debug"
)

// Survived runs work, and reports false if it panicked.
func Survived(work func()) (ok bool) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a part of the hands failed", "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}
