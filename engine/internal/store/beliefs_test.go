package store

import "testing"

func TestABeliefBelongsToItsConsoleAndGame(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*Tx)
		want    string
	}{
		"the console is renamed":     {func(tx *Tx) { tx.RenameConsole("A1", "attic", "Attic") }, "menu"},
		"another console is played":  {func(tx *Tx) { tx.PutBelief("B2", "Ember", []byte("other")) }, "menu"},
		"the game is played again":   {func(tx *Tx) { tx.PutBelief("A1", "ember", []byte("map")) }, "map"},
		"another game is played":     {func(tx *Tx) { tx.PutBelief("A1", "Lantern", nil) }, ""},
		"the console is paired anew": {func(tx *Tx) { tx.PutConsole(pairing("den", "A1")) }, ""},
		"the console is forgotten, and its last session reports late": {func(tx *Tx) {
			tx.DeleteConsole("den")
			tx.PutBelief("A1", "Ember", []byte("late"))
		}, ""},
	} {
		db := must(Open(t.Context(), t.TempDir(), func() {}))
		err := db.Write(func(tx *Tx) error {
			tx.PutConsole(pairing("den", "A1"))
			tx.PutConsole(pairing("hall", "B2"))
			tx.PutBelief("A1", "Ember", []byte("menu"))
			c.between(tx)
			return nil
		})
		if got := string(must(db.Belief("A1", " EMBER "))); err != nil || got != c.want {
			t.Errorf("when %s, the belief is %q (%v); want %q", name, got, err, c.want)
		}
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	}
}

func pairing(name, hostID string) Console {
	return Console{Folded: name, Name: name, HostID: hostID, RegistKey: []byte{1}, RPKey: []byte{1}}
}
