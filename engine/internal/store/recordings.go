package store

// A Recording is a watch, a session of play, a draft replay or a published clip.
type Recording struct {
	ID        int64   `db:"id" json:"id,string"`
	Kind      string  `db:"kind" json:"kind"`    // "watch", "play", "draft" or "clip"
	Eye       string  `db:"eye" json:"eye"`      // or the game's title
	Session   int64   `db:"session_id" json:"-"` // of the kind "play"
	File      string  `db:"file" json:"file"`    // its name within its kind's folder
	MadeBy    string  `db:"made_by" json:"-"`
	Grounds   string  `db:"grounds" json:"-"`
	Words     string  `db:"words" json:"-"`
	StartedAt Time    `db:"started_at" json:"started_at"`
	EndedAt   Time    `db:"ended_at" json:"-"` // zero while it records
	EndReason string  `db:"end_reason" json:"-"`
	Seconds   float64 `db:"seconds" json:"seconds"`
}

// AddRecording stores a recording and returns its id.
func (t *Tx) AddRecording(r Recording) int64 {
	return t.insert(`INSERT INTO recordings (kind, eye, file, made_by, grounds, words,
			started_at, ended_at, end_reason, seconds, session_id)
		VALUES (:kind, :eye, :file, :made_by, :grounds, :words,
			:started_at, :ended_at, :end_reason, :seconds, :session_id)`, r)
}

// EndRecording notes when and why a watch ended.
func (t *Tx) EndRecording(id int64, at Time, reason string, seconds float64) {
	t.exec(`UPDATE recordings SET ended_at = ?, end_reason = ?, seconds = ? WHERE id = ?`, at, reason, seconds, id)
}

// SetRecordingKind turns a draft into a clip.
func (t *Tx) SetRecordingKind(id int64, kind string) {
	t.exec(`UPDATE recordings SET kind = ? WHERE id = ?`, kind, id)
}

// SetRecordingLength corrects how long it plays.
func (t *Tx) SetRecordingLength(id int64, seconds float64) {
	t.exec(`UPDATE recordings SET seconds = ? WHERE id = ?`, seconds, id)
}

// DeleteRecording removes a recording's row.
func (t *Tx) DeleteRecording(id int64) { t.exec(`DELETE FROM recordings WHERE id = ?`, id) }

// Recording reads one row.
func (r Reader) Recording(id int64) (Recording, bool, error) {
	return one[Recording](r, `SELECT * FROM recordings WHERE id = ?`, id)
}

// HasRecording reports whether a file is on the record as that kind.
func (r Reader) HasRecording(kind, file string) (bool, error) {
	return value[bool](r, `SELECT 1 FROM recordings WHERE kind = ? AND file = ?`, kind, file)
}

// RecordingPage pages the recordings, newest first.
func (r Reader) RecordingPage(before int64, limit int) ([]Recording, int64, error) {
	return keyed(r, `SELECT * FROM recordings WHERE id < ? ORDER BY id DESC LIMIT ?`,
		func(r Recording) int64 { return r.ID }, before, limit)
}

// SessionRecordings lists those of one session, oldest first.
func (r Reader) SessionRecordings(session int64) ([]Recording, error) {
	return all[Recording](r, `SELECT * FROM recordings WHERE session_id = ? ORDER BY id`, session)
}

// UnendedRecordings lists those that a crash cut short.
func (r Reader) UnendedRecordings() ([]Recording, error) {
	return all[Recording](r, `SELECT * FROM recordings WHERE ended_at = 0`)
}

// RecordingsEndedBy lists those that ended for a reason, newest first.
func (r Reader) RecordingsEndedBy(reason string) ([]Recording, error) {
	return all[Recording](r, `SELECT * FROM recordings WHERE end_reason = ? ORDER BY id DESC`, reason)
}

// RecordingsOfKind lists one kind.
func (r Reader) RecordingsOfKind(kind string) ([]Recording, error) {
	return all[Recording](r, `SELECT * FROM recordings WHERE kind = ?`, kind)
}

// CountRecordings counts the recordings of one kind.
func (r Reader) CountRecordings(kind string) (int, error) {
	return value[int](r, `SELECT count(*) FROM recordings WHERE kind = ?`, kind)
}

// SetEyeOpen notes that an eye is open, or no longer is.
func (t *Tx) SetEyeOpen(eye string, open bool) {
	if open {
		t.exec(`REPLACE INTO open_eyes (eye) VALUES (?)`, eye)
	} else {
		t.exec(`DELETE FROM open_eyes WHERE eye = ?`, eye)
	}
}

// OpenEyes lists the eyes noted as open.
func (r Reader) OpenEyes() ([]string, error) { return all[string](r, `SELECT eye FROM open_eyes`) }
