package sight

import (
	"log/slog"
	"runtime/debug"
)

// survives runs work, and reports false if it panicked. Sight shares its process with the
// controller, so a fault in it must not end the process while a button is down.
func survives(work func()) (ok bool) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("sight failed, and starts afresh", "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}
