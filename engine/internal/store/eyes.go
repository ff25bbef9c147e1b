package store

// DeleteFacts removes every fact whose key starts so.
func (t *Tx) DeleteFacts(prefix string) {
	t.exec(`DELETE FROM facts WHERE instr(key, ?) = 1`, prefix)
}

// A Pin is the certificate that a camera's address must show.
type Pin struct {
	Address     string `db:"address"` // host:port
	Fingerprint string `db:"fingerprint"`
}

// PutPin adds a pin, or replaces the one of its address.
func (t *Tx) PutPin(p Pin) {
	t.insert(`REPLACE INTO pins (address, fingerprint) VALUES (:address, :fingerprint)`, p)
}

// Pins lists them all.
func (r Reader) Pins() ([]Pin, error) { return all[Pin](r, `SELECT * FROM pins`) }
