package store

import "oriel/engine/internal/text"

// PutBelief keeps what the hands know of a game's pause, in place of what was kept for any game
// on that console. It keeps nothing for a console that has been forgotten.
func (t *Tx) PutBelief(hostID, title string, memory []byte) {
	t.exec(`REPLACE INTO beliefs SELECT host_id, ?, ? FROM consoles WHERE host_id = ?`, text.Fold(title), memory, hostID)
}

// Belief reads what PutBelief kept, which is nothing if another game was played there since.
func (r Reader) Belief(hostID, title string) ([]byte, error) {
	memory, _, err := one[[]byte](r, `SELECT memory FROM beliefs WHERE console = ? AND game = ?`, hostID, text.Fold(title))
	return memory, err
}
