// Package hands is the child process that touches the console. It knows no
// database and no consent, and protects the console without the engine's help:
// it lets go and leaves at the end of its input, on a broken stdout, on a
// termination signal, at the session's expiry, and when the heartbeat stops.
package hands

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"oriel/hands/internal/rawio"
	"oriel/hands/internal/session"
	"oriel/hands/wire"
)

// minThreads lets the controller run at once while a frame is judged and two looks are encoded.
const minThreads = 4

// heapSlack is the garbage allowed, in percent. The heap is mostly frames, which cost nothing to scan and much to keep twice.
const heapSlack = 25

// Run is the whole process, for the verb "session" or "discover". It returns
// the exit status: 0, 1 after a failure, or 2 for another verb.
func Run(verb string) int {
	// Unheard, SIGPIPE kills a Go program at its next write to stdout, before it has let go.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)

	if verb != wire.VerbSession && verb != wire.VerbDiscover {
		fmt.Fprintf(os.Stderr, "the hands run session or discover, not %q\n", verb)
		return 2
	}
	// One signal to the group then reaches the decoder too. This fails only for a session leader, which leads a group already.
	_ = syscall.Setpgid(0, 0)
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minThreads))
	debug.SetGCPercent(heapSlack)

	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	go func() {
		select {
		case received := <-signals:
			end(&wire.Failure{Code: "terminated", Reason: fmt.Sprintf("The hands got a signal (%v), so they let go and left.", received)})
		case <-ctx.Done():
		}
	}()
	if session.Serve(ctx, verb, rawio.Inherited(os.Stdin), rawio.Inherited(os.Stdout), wire.BootClock).Failure != nil {
		return 1
	}
	return 0
}
