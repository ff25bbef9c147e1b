package store

// A Setting is a value that has been changed from its default at least once.
type Setting struct {
	Key       string `db:"key"`
	Value     string `db:"value"`
	ChangedBy string `db:"changed_by"`
	ChangedAt Time   `db:"changed_at"`
}

// PutSetting stores a setting.
func (t *Tx) PutSetting(s Setting) {
	t.insert(`REPLACE INTO settings (key, value, changed_by, changed_at)
		VALUES (:key, :value, :changed_by, :changed_at)`, s)
}

// Settings reads every stored setting.
func (r Reader) Settings() ([]Setting, error) { return all[Setting](r, `SELECT * FROM settings`) }

// PutFact stores one named value.
func (t *Tx) PutFact(key, value string) {
	t.exec(`REPLACE INTO facts (key, value) VALUES (?, ?)`, key, value)
}

// Fact reads one named value as it is stored. It is empty when there is none.
func (r Reader) Fact(key string) (string, error) {
	return value[string](r, `SELECT value FROM facts WHERE key = ?`, key)
}
