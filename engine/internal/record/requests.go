package record

import (
	"context"
	"encoding/json"

	"oriel/engine/code"
	"oriel/engine/internal/store"
)

type requestKey struct{ scope, id string }

type request struct {
	done   chan struct{}
	digest string
	answer *Answer // nil when the id was not used up
}

// claim returns a request if the call's id is new. Otherwise it returns the id's first answer.
func (r *Record) claim(ctx context.Context, c *Serving) (*request, Answer, error) {
	key, mine := requestKey{c.Scope, c.RequestID}, &request{done: make(chan struct{}), digest: c.digest}
	for {
		holder, _ := r.requests.LoadOrStore(key, mine)
		ahead := holder.(*request)
		if ahead == mine {
			break
		}
		select {
		case <-ahead.done:
		case <-ctx.Done():
			return nil, Answer{},
				code.Refusef(code.Stopped, "The caller left while the first call with this request_id was still running.")
		}
		if ahead.answer != nil && ahead.digest != mine.digest {
			return nil, Answer{}, requestIDReused()
		} else if ahead.answer != nil {
			return nil, *ahead.answer, nil
		}
	}
	used, found, err := r.Request(key.scope, key.id)
	if err == nil && !found {
		return mine, Answer{}, nil
	}
	r.requests.Delete(key)
	close(mine.done)
	var first Answer
	switch {
	case err != nil:
		return nil, first, code.StoreFault(err)
	case used.Digest != mine.digest:
		return nil, first, requestIDReused()
	}
	err = json.Unmarshal([]byte(used.Answer), &first)
	return nil, first, err
}

// unclaim ends a request. If the call went on after its commit, it stores the final answer.
func (r *Record) unclaim(c *Serving, mine *request, a Answer) {
	defer close(mine.done)
	key, stored, final := requestKey{c.Scope, c.RequestID}, c.stored.Load(), a.stored()
	if stored != nil && a.Outcome != "" {
		mine.answer = &a
	}
	if mine.answer == nil || final == *stored {
		r.requests.Delete(key)
		return
	}
	r.Queue(func(tx *store.Tx) {
		tx.SetAnswer(c.receipt.Load(), final)
		tx.OnCommit(func() { r.requests.Delete(key) })
	})
}

func requestIDReused() *code.Refusal {
	return code.Refusef(code.RequestIDReused, "That request_id was used for a different call. Give each new call a new one.")
}
