package grip_test

import (
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/pad"
	"oriel/hands/wire"
)

func (r *rig) wantRelease(after time.Duration, want string) {
	r.t.Helper()
	time.Sleep(after)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.status.Release != want {
		r.t.Fatalf("at %v the release is %q, want %q", time.Since(r.began), r.status.Release, want)
	}
}

func (r *rig) acknowledge() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.answer)
}

func TestEveryLettingGoWaitsForTheConsole(t *testing.T) {
	for name, letGo := range map[string]func(*rig){
		"a release":       func(r *rig) { r.release(1) },
		"a sequence ends": func(r *rig) { r.play(`{"steps":[{"ms":10,"buttons":["o"]}]}`); time.Sleep(10 * ms) },
		"a keep ends": func(r *rig) {
			r.play(`{"steps":[{"ms":10,"buttons":["o"]}],"end":"keep","keep_ms":500}`)
			r.wantRelease(509*ms, "")
			time.Sleep(ms)
		},
		"a guard":   func(r *rig) { r.Guard(pad.Guards{Blocked: pad.Cross}) },
		"the lease": func(r *rig) { r.beating.Store(false); r.Beat(r.now()); time.Sleep(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(r *rig) {
				r.play(holdCross)
				r.wantRelease(100*ms, "")
				letGo(r)
				r.wantRelease(0, wire.ReleasePending)
				r.wantRelease(799*ms, wire.ReleasePending)
				r.wantRelease(ms, wire.ReleaseUnconfirmed)
				r.acknowledge()
				r.wantRelease(0, wire.ReleaseConfirmed)
			})
		})
	}
}

func TestALateAnswerConfirmsNoLaterPress(t *testing.T) {
	test(t, func(r *rig) {
		r.release(1)
		r.play(holdCross)
		r.acknowledge()
		r.wantRelease(time.Second, "")
	})
}

func TestAReleaseWithNoLinkIsConfirmedByTheNext(t *testing.T) {
	test(t, func(r *rig) {
		r.Detach()
		r.release(1)
		r.acknowledge()
		r.wantRelease(time.Second, wire.ReleaseUnconfirmed)
		r.Attach(r, nil)
		r.wantRelease(0, wire.ReleaseUnconfirmed)
		r.acknowledge()
		r.wantRelease(0, wire.ReleaseConfirmed)
	})
}

func TestAReleaseThatAPressFollowsIsStillSeenThrough(t *testing.T) {
	test(t, func(r *rig) {
		confirmed := func() uint32 {
			r.wantRelease(time.Second, "")
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.status.Confirmed
		}
		r.release(1)
		r.play(holdCross)
		if epoch := confirmed(); epoch != 0 {
			t.Errorf("release %d is confirmed, with no answer from the console", epoch)
		}
		r.acknowledge()
		if epoch := confirmed(); epoch != 1 {
			t.Errorf("the console has answered, and release %d is confirmed", epoch)
		}
	})
}
