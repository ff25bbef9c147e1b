package runner

import (
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long the program has to end before it is killed.
const grace = 5 * time.Second

// A process is one that runs, as the system listed it.
type process struct{ id, parent, session int }

// EndFamily asks a program that leads a session to end, with all that it started, and kills what is left after the grace.
// A process group would not do, since wrappers such as timeout and setsid leave it.
func EndFamily(leader int) {
	sessions, asked := map[int]bool{leader: true}, map[int]bool{}
	for began := time.Now(); time.Since(began) < grace+time.Second; time.Sleep(50 * time.Millisecond) {
		members := family(processes(), sessions)
		if len(members) == 0 {
			return
		}
		for id := range members { // a signal fails only for one that has just gone, or is another user's
			if time.Since(began) >= grace {
				_ = unix.Kill(id, unix.SIGKILL)
			} else if !asked[id] {
				asked[id] = true
				_ = unix.Kill(id, unix.SIGTERM)
			}
		}
	}
}

// family finds the members of the sessions and their descendants. It adds each descendant's
// session to the sessions, so that one is still known when its parent has gone.
func family(all []process, sessions map[int]bool) map[int]bool {
	members := map[int]bool{}
	for grown := true; grown; {
		grown = false
		for _, p := range all {
			if !members[p.id] && (sessions[p.session] || members[p.parent]) {
				members[p.id], sessions[p.session], grown = true, true, true
			}
		}
	}
	return members
}
