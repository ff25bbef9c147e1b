package access

import (
	"context"
	"sync"
	"time"

	"oriel/engine/code"
)

// MaxViewers is how many requests may be watching with feed keys at once, over all keys.
const MaxViewers = 16

// Viewers are the requests that are watching with a feed key. Its zero value is ready.
type Viewers struct {
	mu      sync.Mutex
	present map[*viewer]bool
	revoked map[string]bool // keeps out a viewer whose key was checked just before it was revoked
}

type viewer struct {
	face string
	cut  context.CancelFunc

	behindSince time.Time // zero while it reads
}

type viewerKey struct{}

// Admit counts a viewer until leave. The context ends if the key is revoked or the viewer is replaced.
func (v *Viewers) Admit(ctx context.Context, who Identity) (_ context.Context, leave func(), _ error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.revoked[who.Conversation]:
		return nil, nil, badKey()
	case len(v.present) >= MaxViewers && !v.cutLongestBehind():
		return nil, nil, code.Refusef(code.TooMany, "%d are watching already, which is the most. Close one first.", MaxViewers)
	case v.present == nil:
		v.present = map[*viewer]bool{}
	}
	ctx, cut := context.WithCancel(ctx)
	one := &viewer{face: who.Conversation, cut: cut}
	v.present[one] = true
	return context.WithValue(ctx, viewerKey{}, one), func() {
		cut()
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(v.present, one)
	}, nil
}

// Behind notes that an admitted viewer has stopped reading. A newcomer may take its place until
// caughtUp is called.
func (v *Viewers) Behind(ctx context.Context) (caughtUp func()) {
	set := func(since time.Time) {
		v.mu.Lock()
		defer v.mu.Unlock()
		ctx.Value(viewerKey{}).(*viewer).behindSince = since
	}
	set(time.Now())
	return func() { set(time.Time{}) }
}

func (v *Viewers) cutLongestBehind() (found bool) {
	var longest *viewer
	for one := range v.present {
		if !one.behindSince.IsZero() && (longest == nil || one.behindSince.Before(longest.behindSince)) {
			longest = one
		}
	}
	if longest != nil {
		longest.cut()
		delete(v.present, longest)
	}
	return longest != nil
}

// Revoke cuts off everyone who is watching with a face's key.
func (v *Viewers) Revoke(face int64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.revoked == nil {
		v.revoked = map[string]bool{}
	}
	name := faceConversation(face)
	v.revoked[name] = true
	for one := range v.present {
		if one.face == name {
			one.cut()
		}
	}
}
