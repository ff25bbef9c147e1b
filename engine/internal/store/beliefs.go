package store

import "oriel/engine/internal/text"

// A Belief is what the hands last knew of a game's pause.
type Belief struct {
	State  string `db:"state"`
	Memory []byte `db:"memory"` // Only the hands read it.
}

// PutBelief keeps a belief in place of that of any game on the console. It keeps nothing for a
// console that is not paired.
func (t *Tx) PutBelief(hostID, title string, b Belief) {
	t.exec(`REPLACE INTO beliefs SELECT host_id, ?, ?, ? FROM consoles WHERE host_id = ?`,
		text.Fold(title), b.State, b.Memory, hostID)
}

// DropOtherBelief forgets a console's belief unless it is of this game.
func (t *Tx) DropOtherBelief(hostID, title string) {
	t.exec(`DELETE FROM beliefs WHERE console = ? AND game <> ?`, hostID, text.Fold(title))
}

// Belief reads what PutBelief kept, or the zero Belief.
func (r Reader) Belief(hostID, title string) (Belief, error) {
	b, _, err := one[Belief](r, `SELECT state, memory FROM beliefs WHERE console = ? AND game = ?`, hostID, text.Fold(title))
	return b, err
}
