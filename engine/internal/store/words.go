package store

import (
	"encoding/json"

	"oriel/engine/internal/consent"
)

// A Word is one message from Dad.
type Word struct {
	ID      int64  `db:"id"`
	At      Time   `db:"at"`
	Actor   string `db:"actor"`
	Text    string `db:"text"`
	Folded  string `db:"folded"`
	SpentAt Time   `db:"spent_at"`
	SentAt  Time   `db:"sent_at"`
	HeardAt Time   `db:"heard_at"`
	Dropped string `db:"dropped"` // "", Withdrawn, NeverHeard or Sent
	consent.Allowance
}

// What became of a message that was neither used nor heard.
const (
	Withdrawn  = "withdrawn"
	NeverHeard = "never_heard"
	Sent       = "sent" // on an answer, and never confirmed
)

// DropWord notes that a message will never be used or heard.
func (t *Tx) DropWord(id int64, how string) {
	t.exec(`UPDATE words SET dropped = ? WHERE id = ?`, how, id)
}

// AddWord stores a message and returns its id.
func (t *Tx) AddWord(w Word) int64 {
	return t.insert(`INSERT INTO words (at, actor, text, folded, allows, minutes, console, title, whole_controller, eye, record)
		VALUES (:at, :actor, :text, :folded, :allows, :minutes, :console, :title, :whole_controller, :eye, :record)`, w)
}

// SpendWord notes that a message has opened something, and the minutes that it allowed by then.
func (t *Tx) SpendWord(id int64, at Time, minutes int) {
	t.exec(`UPDATE words SET spent_at = ?, minutes = ? WHERE id = ?`, at, minutes, id)
}

// SendWord notes that an answer has carried a piece of coaching.
func (t *Tx) SendWord(id int64, at Time) {
	t.exec(`UPDATE words SET sent_at = ? WHERE id = ? AND sent_at = 0`, at, id)
}

// HearWord notes that Pippa has heard a piece of coaching.
func (t *Tx) HearWord(id int64, at Time) {
	t.exec(`UPDATE words SET heard_at = ? WHERE id = ?`, at, id)
}

// LastSaid finds the newest message with this folded text.
func (r Reader) LastSaid(folded string) (Word, bool, error) {
	return one[Word](r, `SELECT * FROM words WHERE folded = ? ORDER BY id DESC LIMIT 1`, folded)
}

// RecentWords lists the newest messages, and those with these ids however old, newest first.
func (r Reader) RecentWords(limit int, also ...int64) ([]Word, error) {
	ids, _ := json.Marshal(also) // numbers always encode
	return all[Word](r, `SELECT * FROM words WHERE id IN (
			SELECT value FROM json_each(?) UNION SELECT * FROM (SELECT id FROM words ORDER BY id DESC LIMIT ?)
		) ORDER BY id DESC`, string(ids), limit)
}

// Unheard lists the coaching that Pippa has not heard, oldest first.
func (r Reader) Unheard() ([]Word, error) {
	return all[Word](r, `SELECT * FROM words WHERE allows = '' AND heard_at = 0 AND dropped = '' ORDER BY id`)
}
