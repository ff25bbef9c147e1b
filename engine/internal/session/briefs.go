package session

import "sync"

// maxConversations bounds each list of who has been told something. Past it, they are told again.
const maxConversations = 1000

// Briefs knows which conversations have had the session's brief.
type Briefs struct {
	mu    sync.Mutex
	given map[string]string // For each conversation, it has the id of the request that got the brief.
}

// Given reports whether a conversation has had it. A request that got it and is sent again has
// not, since its answer may have been lost.
func (b *Briefs) Given(conversation, requestID string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	first, given := b.given[conversation]
	return given && (first == "" || first != requestID)
}

// Give counts a conversation as briefed.
func (b *Briefs) Give(conversation, requestID string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.given == nil || len(b.given) >= maxConversations {
		b.given = map[string]string{}
	}
	b.given[conversation] = requestID
}
