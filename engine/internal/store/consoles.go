package store

// A Console is a paired console with its secrets.
type Console struct {
	Folded    string `db:"folded"`
	Name      string `db:"name"`
	Address   string `db:"address"`
	HostID    string `db:"host_id"`
	Model     string `db:"model"`
	Nickname  string `db:"nickname"`
	RegistKey []byte `db:"regist_key"`
	RPKey     []byte `db:"rp_key"`
	PairedAt  Time   `db:"paired_at"`
}

// PutConsole stores a pairing, in place of any with the same name or host id.
func (t *Tx) PutConsole(c Console) {
	t.insert(`REPLACE INTO consoles (folded, name, address, host_id, model, nickname, regist_key, rp_key, paired_at)
		VALUES (:folded, :name, :address, :host_id, :model, :nickname, :regist_key, :rp_key, :paired_at)`, c)
}

// MoveConsole stores the address at which a console was found again.
func (t *Tx) MoveConsole(hostID, address string) {
	t.exec(`UPDATE consoles SET address = ? WHERE host_id = ?`, address, hostID)
}

// RenameConsole stores a console's new name.
func (t *Tx) RenameConsole(hostID, folded, name string) {
	t.exec(`UPDATE consoles SET folded = ?, name = ? WHERE host_id = ?`, folded, name, hostID)
}

// DeleteConsole forgets a pairing.
func (t *Tx) DeleteConsole(folded string) { t.exec(`DELETE FROM consoles WHERE folded = ?`, folded) }

// Consoles lists the paired consoles by name.
func (r Reader) Consoles() ([]Console, error) {
	return all[Console](r, `SELECT * FROM consoles ORDER BY folded`)
}
