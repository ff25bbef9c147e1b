package store

import (
	"database/sql/driver"
	"encoding/json"

	"oriel/engine/internal/trace"
)

// A Playbook is one game's saved cues and macros.
type Playbook struct {
	Folded    string `db:"folded"`
	Title     string `db:"title"`
	Cues      int    `db:"cues"`
	Macros    int    `db:"macros"`
	ChangedBy string `db:"changed_by"`
	ChangedAt Time   `db:"changed_at"`
	Book      string `db:"book"` // JSON
}

// PutPlaybook stores a game's playbook; an empty one is removed.
func (t *Tx) PutPlaybook(p Playbook) {
	if p.Cues+p.Macros == 0 {
		t.exec(`DELETE FROM playbooks WHERE folded = ?`, p.Folded)
		return
	}
	t.insert(`REPLACE INTO playbooks (folded, title, cues, macros, changed_by, changed_at, book)
		VALUES (:folded, :title, :cues, :macros, :changed_by, :changed_at, :book)`, p)
}

// Playbook reads one game's playbook.
func (r Reader) Playbook(folded string) (Playbook, bool, error) {
	return one[Playbook](r, `SELECT * FROM playbooks WHERE folded = ?`, folded)
}

// CountPlaybooks counts the games that have one.
func (r Reader) CountPlaybooks() (int, error) {
	return value[int](r, `SELECT count(*) FROM playbooks`)
}

// A Game is a title that has notes or a playbook.
type Game struct {
	Title     string `db:"title" json:"title"`
	Notes     bool   `db:"notes" json:"notes"`
	Cues      int    `db:"cues" json:"cues"`
	Macros    int    `db:"macros" json:"macros"`
	ChangedAt Time   `db:"changed_at" json:"changed_at"`
}

// Games lists them, the last changed first.
func (r Reader) Games() ([]Game, error) {
	return all[Game](r, `SELECT coalesce(p.title, n.title) AS title, n.folded IS NOT NULL AS notes,
			coalesce(p.cues, 0) AS cues, coalesce(p.macros, 0) AS macros,
			max(coalesce(p.changed_at, 0), coalesce(n.changed_at, 0)) AS changed_at
		FROM playbooks p FULL JOIN (SELECT * FROM notes WHERE text <> '') n USING (folded) ORDER BY 5 DESC, 1`)
}

// Fired is what an input's cues and reflexes did. It is stored as JSON, or as nothing.
type Fired struct{ trace.Report }

func (f Fired) Value() (driver.Value, error) {
	encoded, err := json.Marshal(f.Report)
	return string(encoded), err
}

func (f *Fired) Scan(stored any) error {
	if text, _ := stored.(string); text != "" {
		return json.Unmarshal([]byte(text), &f.Report)
	}
	return nil
}

// SetFired stores it with the input.
func (t *Tx) SetFired(input int64, fired Fired) {
	t.exec(`UPDATE inputs SET fired = ? WHERE id = ?`, fired, input)
}

// OwnersEntries lists the keys of a game's cues and macros that the owner was the last to write or remove.
func (r Reader) OwnersEntries(game string) ([]string, error) {
	return all[string](r, `SELECT entry FROM owners_entries WHERE game = ?`, game)
}

// SetOwners notes whether the owner was the last to write or remove an entry.
func (t *Tx) SetOwners(game, entry string, owners bool) {
	if owners {
		t.exec(`INSERT OR IGNORE INTO owners_entries (game, entry) VALUES (?, ?)`, game, entry)
	} else {
		t.exec(`DELETE FROM owners_entries WHERE game = ? AND entry = ?`, game, entry)
	}
}
