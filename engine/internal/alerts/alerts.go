// Package alerts owns calling the owner: which alerts are due, how often, and
// how each service takes them. It is told which conditions stand, and decides nothing else.
package alerts

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
)

// A Kind is a cause for an alert. These are part of the public contract.
type Kind string

const (
	Request     Kind = "request"
	Silent      Kind = "agent_silent"
	Unconfirmed Kind = "release_unconfirmed"
	Ended       Kind = "session_ended"
	StoreFailed Kind = "store_failed"
	Test        Kind = "test"

	LeftRunning Kind = "game_left_running"
	LeftPaused  Kind = "game_left_paused"

	RecordingStopped Kind = "recording_stopped"
	RecordingResumed Kind = "recording_resumed"
)

const (
	burst = 10
	// refill keeps a flood of one kind to about 100 a day, which is within the services' allowances.
	refill       = 15 * time.Minute
	urgentRefill = time.Minute
	testRefill   = 10 * time.Second

	maxTries   = 6
	firstPause = 5 * time.Second // The second try waits this long, and each later one twice as long.
	lastChance = time.Second     // Posts that are under way at shutdown get this long.
)

// An Alert is a present condition for which the owner is needed.
type Alert struct {
	Kind Kind
	ID   int64  // It tells the alert from others of its kind.
	Path string // The screen at this path shows it.

	Title string // It is fixed and in ASCII, so that it can go in a header.
	Text  string // It may quote an agent.
}

// A Sender is safe for concurrent use. Its lock is never held over a post.
type Sender struct {
	post func(context.Context, Config, message) error
	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup

	mu      sync.Mutex
	config  Config
	page    func() string // It is nil until the page listens.
	kinds   map[Kind]*line
	trouble string
}

// A line is the queue of one kind. Each has its own, so that none can crowd out or hold up another.
type line struct {
	allowance *rate.Limiter
	told      map[int64]bool // The standing alerts with these ids have been posted.
	posting   bool
	failures  int // So many posts have failed in a row.
	notBefore time.Time
}

// New returns a Sender that has no address yet.
func New() *Sender {
	s := &Sender{post: post, kinds: map[Kind]*line{}}
	s.life, s.end = context.WithCancel(context.Background())
	for kind, every := range map[Kind]time.Duration{
		Request: refill, Silent: refill, Ended: refill, StoreFailed: refill, Unconfirmed: urgentRefill, Test: testRefill,
		RecordingStopped: refill, RecordingResumed: refill, LeftRunning: refill, LeftPaused: refill,
	} {
		s.kinds[kind] = &line{allowance: rate.NewLimiter(rate.Every(every), burst), told: map[int64]bool{}}
	}
	return s
}

// Use says where alerts go from now on. With no URL they go nowhere.
func (s *Sender) Use(c Config) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.config, s.trouble = c, ""
	for _, l := range s.kinds {
		l.notBefore = time.Time{}
	}
}

// LinkTo sets the function that gives the page's address. No alert is posted before it is set.
func (s *Sender) LinkTo(page func() string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.page = page
}

// Trouble says why the last post failed, if it did.
func (s *Sender) Trouble() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trouble
}

// Skip counts alerts as told.
func (s *Sender) Skip(old []Alert) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, a := range old {
		s.kinds[a.Kind].told[a.ID] = true
	}
}

// Observe takes every alert that stands now, and starts to post the new ones. It never waits.
// An alert over its kind's rate goes out later if it still stands then, and otherwise not at all.
func (s *Sender) Observe(now []Alert) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for kind, l := range s.kinds {
		told, untold := map[int64]bool{}, []Alert(nil)
		for _, a := range now {
			switch {
			case a.Kind != kind:
			case l.told[a.ID] || s.config.URL == "":
				told[a.ID] = true
			default:
				untold = append(untold, a)
			}
		}
		l.told = told
		if len(untold) == 0 && !l.posting {
			l.failures, l.notBefore = 0, time.Time{}
		}
		if len(untold) > 0 && s.page != nil && l.takeTurn() {
			config, page := s.config, s.page
			s.work.Go(func() { s.deliver(l, untold[0], config, page()) })
		}
	}
}

// takeTurn reports whether a post may begin. Another try of the same one costs no allowance.
func (l *line) takeTurn() bool {
	if l.posting || time.Now().Before(l.notBefore) {
		return false
	}
	l.posting = l.failures > 0 || l.allowance.Allow()
	return l.posting
}

func (s *Sender) deliver(l *line, a Alert, config Config, page string) {
	err := s.post(s.life, config, newMessage(a, page))
	if err != nil {
		slog.Warn("an alert was not delivered", "kind", a.Kind, "why", err)
	}
	s.note(config, err)
	s.mu.Lock()
	defer s.mu.Unlock()
	l.posting = false
	if err != nil && l.failures+1 < maxTries {
		l.notBefore = time.Now().Add(firstPause << l.failures)
		l.failures++
		return
	}
	l.told[a.ID], l.failures = true, 0
}

func (s *Sender) note(config Config, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case config != s.config:
	case err == nil:
		s.trouble = ""
	default:
		s.trouble = err.Error()
	}
}

// Try posts a test to an address, which need not be the one in use, and waits for its answer.
func (s *Sender) Try(ctx context.Context, config Config) error {
	s.mu.Lock()
	allowed, page := s.kinds[Test].allowance.Allow(), s.page
	s.mu.Unlock()
	if !allowed {
		return code.Refusef(code.SlowDown, "That was many tests. Send the next in ten seconds.")
	}
	var address string
	if page != nil {
		address = page()
	}
	test := Alert{Kind: Test, Path: "/", Title: "Oriel: a test", Text: "Alerts reach you here."}
	err := s.post(ctx, config, newMessage(test, address))
	s.note(config, err)
	if err != nil {
		return code.Refuse(code.BadArgs, err)
	}
	return nil
}

// Close gives the posts under way a moment, and ends them. Observe must not follow.
func (s *Sender) Close() {
	done := make(chan struct{})
	go func() {
		s.work.Wait()
		close(done)
	}()
	changes.Await(lastChance, done)
	s.end()
	<-done
}
