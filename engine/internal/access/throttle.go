package access

import (
	"sync"
	"time"
)

const (
	freeGuesses = 5                // a client's wrong PINs before it is slowed
	maxDelay    = time.Minute      // the cap on one client's wait
	forgetAfter = time.Hour        // a client that makes no guess for this long is forgotten
	allBurst    = 60               // wrong PINs from all clients together before they are slowed
	allEvery    = 30 * time.Second // the wait between their tries after that, which allows 2,880 a day
)

// These clients are at Oriel's own computer. Any other name is that of a client on the network.
const (
	ThisComputer = "this computer"
	CommandLine  = "command line"
)

// A throttle slows guessing: each client by its own wrong PINs, and all of them under a
// ceiling. Oriel's own computer has a ceiling to itself, so that strangers cannot lock
// the owner out there. Times are readings of the engine's clock.
type throttle struct {
	mu      sync.Mutex
	clients map[string]guesser // the shared allowance limits how many there can be
	// These are the times at which the two shared allowances are whole again.
	here, network time.Duration
}

func (t *throttle) allowance(client string) *time.Duration {
	if client == ThisComputer || client == CommandLine {
		return &t.here
	}
	return &t.network
}

type guesser struct {
	wrong int
	next  time.Duration
}

// Try returns how long the client must still wait. At 0 it may guess, and the
// guess counts as wrong until Right is called, so guesses made at once all count.
func (t *throttle) Try(client string, now time.Duration) (wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, g := range t.clients {
		if now-g.next > forgetAfter {
			delete(t.clients, name)
		}
	}
	g, whole := t.clients[client], t.allowance(client)
	wait = max(g.next-now, *whole-now-(allBurst-1)*allEvery)
	if wait > 0 {
		return wait
	}
	*whole = max(*whole, now) + allEvery
	g.wrong++
	g.next = now
	if g.wrong >= freeGuesses {
		g.next += min(time.Second<<min(g.wrong-freeGuesses, 10), maxDelay)
	}
	if t.clients == nil {
		t.clients = map[string]guesser{}
	}
	t.clients[client] = g
	return 0
}

// Right takes back the client's last guess, and forgives its earlier ones.
func (t *throttle) Right(client string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.clients, client)
	*t.allowance(client) -= allEvery
}
