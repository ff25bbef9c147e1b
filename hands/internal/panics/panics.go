// Package panics keeps a fault in one part of the hands from ending the process, which would
// leave the controller's buttons held.
package panics

import (
	"log/slog"
	"runtime/debug"
	"time"

	"golang.org/x/time/rate"
)

// A fault may come back with every frame, which would flood the log.
var logged = rate.Sometimes{First: 3, Interval: 10 * time.Second}

// Survived runs work, and reports false if it panicked.
func Survived(work func()) (ok bool) {
	defer func() {
		if fault := recover(); fault != nil {
			logged.Do(func() { slog.Error("a part of the hands failed", "panic", fault, "stack", string(debug.Stack())) })
		}
	}()
	work()
	return true
}
