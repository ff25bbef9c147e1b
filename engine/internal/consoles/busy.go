package consoles

import (
	"sync"
	"time"
)

const busyLife = time.Minute

// Busy remembers which consoles have just refused a connection as in use. Discovery does not say.
type Busy struct{ refusedAt sync.Map }

// Note keeps the outcome of a connection.
func (b *Busy) Note(name string, busy bool) {
	if busy {
		b.refusedAt.Store(name, time.Now())
	} else {
		b.refusedAt.Delete(name)
	}
}

func (b *Busy) is(name string) bool {
	at, refused := b.refusedAt.Load(name)
	return refused && time.Since(at.(time.Time)) < busyLife
}
