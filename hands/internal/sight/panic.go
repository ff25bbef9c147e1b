package sight

import (
	"log/slog"
	"runtime/debug"
	"time"

	"golang.org/x/time/rate"
)

// A fault may come back with every frame, which would flood the log.
var logFault = rate.Sometimes{Interval: 10 * time.Second}

// survives runs work, and reports false if it panicked. Sight shares its process with the controller,
// so all that touches a pixel runs within this: a fault must not end the process with a button down.
func survives(work func()) (ok bool) {
	defer func() {
		if fault := recover(); fault != nil {
			logFault.Do(func() { slog.Error("sight failed, and starts afresh", "panic", fault, "stack", string(debug.Stack())) })
		}
	}()
	work()
	return true
}
