package store

import (
	"cmp"
	"fmt"
	"time"

	"oriel/engine/kind"
)

// MaxThumbnails caps the thumbnails on disk; at up to 24 KB each they take at most 240 MB.
const MaxThumbnails = 10_000

// Whether the console acknowledged a letting go.
const (
	Confirmed   = "confirmed"
	Unconfirmed = "unconfirmed"
)

// Latency sums up the time from input to the first changed frame.
type Latency struct {
	Inputs     int     `db:"inputs" json:"inputs"`
	Unmeasured int     `db:"unmeasured" json:"unmeasured"`
	MedianMS   float64 `db:"median_ms" json:"median_ms"`
	P95MS      float64 `db:"p95_ms" json:"p95_ms"`
}

// A Session is the record of one play session. Its Latency is filled in when it is over.
type Session struct {
	ID        int64  `db:"id"`
	Console   string `db:"console"`
	Title     string `db:"title"`
	OpenedBy  string `db:"opened_by"`
	Grounds   string `db:"grounds"`
	Words     string `db:"words"`
	OpenedAt  Time   `db:"opened_at"`
	ExpiresAt Time   `db:"expires_at"`
	EndedAt   Time   `db:"ended_at"`
	EndedBy   string `db:"ended_by"`
	EndReason string `db:"end_reason"`
	EndDetail string `db:"end_detail"`
	Release   string `db:"release"` // It is empty until known, and then Confirmed or Unconfirmed.
	Game      string `db:"game"`    // It is "paused", "running" or "unsure" as last known, or empty if nothing was played.
	Latency
}

// EndedByCrash is the EndDetail of a session that a crash ended. Its EndedAt and Inputs are lower bounds.
const EndedByCrash = "Oriel stopped without closing it; this was written at the next start."

// Crashed reports whether a crash ended the session.
func (s Session) Crashed() bool { return s.EndDetail == EndedByCrash }

// Length is how long an ended session was open. After a crash it is rounded down.
func (s Session) Length() time.Duration {
	length := s.EndedAt.Sub(s.OpenedAt.Time)
	if s.Crashed() {
		return length.Truncate(time.Second)
	}
	return length
}

// AddSession starts a session's record and returns its id.
func (t *Tx) AddSession(s Session) int64 {
	return t.exec(`INSERT INTO sessions (console, title, opened_by, grounds, words, opened_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`,
		s.Console, s.Title, s.OpenedBy, s.Grounds, s.Words, s.OpenedAt, s.ExpiresAt)
}

// ExtendSession moves a session's expiry.
func (t *Tx) ExtendSession(id int64, expires Time) {
	t.exec(`UPDATE sessions SET expires_at = ? WHERE id = ?`, expires, id)
}

// stillOpenFact holds the id of the newest session, and the last time at which it was noted to be open.
const stillOpenFact = "session_still_open"

// SetStillOpen notes a time at which a session was open.
func (t *Tx) SetStillOpen(id int64, at Time) {
	t.PutFact(stillOpenFact, fmt.Sprint(id, at.UnixMilli()))
}

// LastKnownOpen is the latest time at which the record shows a session to be open.
func (r Reader) LastKnownOpen(s Session) (Time, error) {
	rows, _, err := r.ActivityPage(Filter{Session: s.ID}, 0, 1)
	noted, _, factErr := one[string](r, `SELECT value FROM facts WHERE key = ?`, stillOpenFact)
	last := s.OpenedAt
	if len(rows) > 0 {
		last = rows[0].At
	}
	var id, ms int64
	if n, _ := fmt.Sscan(noted, &id, &ms); n == 2 && id == s.ID && ms > last.UnixMilli() {
		last = At(time.UnixMilli(ms))
	}
	return last, cmp.Or(err, factErr)
}

// EndSession notes when and why a session ended.
func (t *Tx) EndSession(id int64, at Time, by, reason, detail string) {
	t.exec(`UPDATE sessions SET ended_at = ?, ended_by = ?, end_reason = ?, end_detail = ? WHERE id = ?`,
		at, by, reason, detail, id)
}

// SetGame notes whether a session's game is paused, so that its record can say so after a crash.
func (t *Tx) SetGame(id int64, state string) {
	t.exec(`UPDATE sessions SET game = ?1 WHERE id = ?2 AND game <> ?1`, state, id)
}

// SealSession completes the record once the hands are gone.
func (t *Tx) SealSession(id int64, release string, l Latency) {
	t.exec(`UPDATE sessions SET release = ?, inputs = ?, unmeasured = ?, median_ms = ?, p95_ms = ? WHERE id = ?`,
		release, l.Inputs, l.Unmeasured, l.MedianMS, l.P95MS, id)
}

// Session reads one record.
func (r Reader) Session(id int64) (Session, bool, error) {
	return one[Session](r, `SELECT * FROM sessions WHERE id = ?`, id)
}

// LastSession reads the newest record that does not have this title.
func (r Reader) LastSession(notTitled string) (Session, bool, error) {
	return one[Session](r, `SELECT * FROM sessions WHERE title <> ? ORDER BY id DESC LIMIT 1`, notTitled)
}

// UnsealedSessions lists the records that a crash left incomplete.
func (r Reader) UnsealedSessions() ([]Session, error) {
	return all[Session](r, `SELECT * FROM sessions WHERE release = '' ORDER BY id`)
}

// SessionPage pages the sessions, newest first.
func (r Reader) SessionPage(before int64, limit int) ([]Session, int64, error) {
	return keyed(r, `SELECT * FROM sessions WHERE id < ? ORDER BY id DESC LIMIT ?`,
		func(s Session) int64 { return s.ID }, before, limit)
}

// An Input is one sequence in a session's timeline.
type Input struct {
	ID        int64    `db:"id"` // An input shares its id with its activity row.
	At        Time     `db:"at"`
	Actor     string   `db:"actor"`
	Detail    string   `db:"detail"`
	Receipt   int64    `db:"receipt"`
	LatencyMS *float64 `db:"latency_ms"`  // It is nil when unmeasured.
	LookAgeMS *float64 `db:"look_age_ms"` // Its thumbnail's frame was this old. It is nil without a thumbnail.
	Fired     Fired    `db:"fired"`
	Takeover  bool     `db:"takeover"` // The owner drove, so only the row's own fields are set.
}

// AddInput marks an activity row as an input of a session.
func (t *Tx) AddInput(id, session int64) {
	t.exec(`INSERT INTO inputs (id, session) VALUES (?, ?)`, id, session)
}

// EndInput puts how far an input's steps got in its row and receipt.
func (t *Tx) EndInput(input int64, detail, summary string) {
	t.exec(`UPDATE activity SET detail = ?1 WHERE id = ?2 AND detail <> ?1`, detail, input)
	t.exec(`UPDATE receipts SET summary = ? WHERE id = (SELECT receipt FROM activity WHERE id = ?)`, summary, input)
}

// SetLatency stores an input's measured latency.
func (t *Tx) SetLatency(input int64, ms float64) {
	t.exec(`UPDATE inputs SET latency_ms = ? WHERE id = ?`, ms, input)
}

// InputPage pages a session's inputs, newest first.
func (r Reader) InputPage(session, before int64, limit int) ([]Input, int64, error) {
	return keyed(r, `SELECT i.id, a.at, a.actor, a.detail, a.receipt, i.latency_ms, i.fired, t.age_ms AS look_age_ms
		FROM inputs i JOIN activity a ON a.id = i.id LEFT JOIN thumbnails t ON t.input = i.id
		WHERE i.session = ? AND i.id < ? ORDER BY i.id DESC LIMIT ?`,
		func(i Input) int64 { return i.ID }, before, limit, session)
}

// TimelinePage is InputPage with the owner's takeovers among the inputs.
func (r Reader) TimelinePage(session, before int64, limit int) ([]Input, int64, error) {
	return keyed(r, `SELECT a.id, a.at, a.actor, a.detail, a.receipt, i.latency_ms, i.fired, t.age_ms AS look_age_ms,
		i.id IS NULL AS takeover
		FROM activity a INDEXED BY activity_by_session LEFT JOIN inputs i ON i.id = a.id LEFT JOIN thumbnails t ON t.input = a.id
		WHERE a.session > 0 AND a.session = ? AND (i.id IS NOT NULL OR a.kind = ?) AND a.id < ? ORDER BY a.id DESC LIMIT ?`,
		func(i Input) int64 { return i.ID }, before, limit, session, kind.Takeover)
}

// Latencies lists the latency of each input of a session in order, nil where unmeasured.
func (r Reader) Latencies(session int64) ([]*float64, error) {
	// In a slice of pointers, sqlx would scan NULL into the float itself.
	rows, err := all[struct{ MS *float64 }](r, `SELECT latency_ms AS ms FROM inputs WHERE session = ? ORDER BY id`, session)
	latencies := make([]*float64, len(rows))
	for i, row := range rows {
		latencies[i] = row.MS
	}
	return latencies, err
}

// AddThumbnail keeps what Pippa saw after an input, and drops the oldest past the cap.
func (t *Tx) AddThumbnail(input int64, ageMS float64, jpeg []byte) {
	t.exec(`INSERT OR IGNORE INTO thumbnails (input, age_ms, jpeg) VALUES (?, ?, ?)`, input, ageMS, jpeg)
	t.exec(`DELETE FROM thumbnails WHERE id <= (SELECT max(id) FROM thumbnails) - ?`, MaxThumbnails)
}

// Thumbnail reads an input's thumbnail.
func (r Reader) Thumbnail(input int64) ([]byte, bool, error) {
	return one[[]byte](r, `SELECT jpeg FROM thumbnails WHERE input = ?`, input)
}
