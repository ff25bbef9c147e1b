package store

// Notes are what Pippa has learned of one game.
type Notes struct {
	Folded    string `db:"folded" json:"-"`
	Title     string `db:"title" json:"title"`
	Text      string `db:"text" json:"text"`
	ChangedBy string `db:"changed_by" json:"changed_by,omitempty"`
	ChangedAt Time   `db:"changed_at" json:"changed_at,omitzero"`
}

// maxEmptied is how many games are remembered to have had their notes emptied.
const maxEmptied = 1000

// PutNotes stores a game's notes. Empty ones keep their row, so that emptying them is a change to be seen like any other.
func (t *Tx) PutNotes(n Notes) {
	if n.Text == "" {
		t.exec(`DELETE FROM notes WHERE folded IN (SELECT folded FROM notes WHERE text = '' ORDER BY changed_at DESC LIMIT -1 OFFSET ?)`, maxEmptied-1)
	}
	t.insert(`REPLACE INTO notes (folded, title, text, changed_by, changed_at)
		VALUES (:folded, :title, :text, :changed_by, :changed_at)`, n)
}

// Notes reads one game's notes.
func (r Reader) Notes(folded string) (Notes, bool, error) {
	return one[Notes](r, `SELECT * FROM notes WHERE folded = ?`, folded)
}

// AllNotes lists every game's notes, the last changed first.
func (r Reader) AllNotes() ([]Notes, error) {
	return all[Notes](r, `SELECT * FROM notes WHERE text <> '' ORDER BY changed_at DESC`)
}

// CountNotes counts the games that have notes.
func (r Reader) CountNotes() (int, error) {
	return value[int](r, `SELECT count(*) FROM notes WHERE text <> ''`)
}
