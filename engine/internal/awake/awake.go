// Package awake owns keeping the computer from sleeping, through the system's own program for that.
//
// That program holds its lock while it runs cat, which reads a pipe from Oriel.
// However Oriel ends, the pipe closes, and both leave.
package awake

import (
	"context"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"time"
)

const leaveLimit = time.Second

// A Keeper belongs to one goroutine. Its zero value is ready.
type Keeper struct {
	release context.CancelFunc // nil while the computer may sleep
	work    sync.WaitGroup
}

// Set starts or ends the program without waiting. If it is missing or refuses, that is logged, and it
// is not tried again until the computer is next to be kept awake.
func (k *Keeper) Set(awake bool) {
	switch {
	case awake && k.release == nil:
		ctx, cancel := context.WithCancel(context.Background())
		k.release = cancel
		k.work.Go(func() { hold(ctx) })
	case !awake && k.release != nil:
		k.release()
		k.release = nil
	}
}

// Close lets the computer sleep, and waits for the program to leave.
func (k *Keeper) Close() {
	k.Set(false)
	k.work.Wait()
}

func hold(ctx context.Context) {
	runtime.LockOSThread() // Linux ties a child's life to the thread that started it
	defer runtime.UnlockOSThread()
	var said strings.Builder
	cmd := command(ctx)
	cmd.Stderr, cmd.WaitDelay = &said, leaveLimit
	pipe, err := cmd.StdinPipe()
	if err == nil {
		cmd.Cancel = pipe.Close
		err = cmd.Run()
	}
	if ctx.Err() == nil {
		slog.Info("the computer is not being kept awake", "program", cmd.Args[0], "err", err, "said",
			strings.TrimSpace(said.String()))
	}
}
