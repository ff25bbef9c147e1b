package access

import (
	"time"
	"unicode/utf8"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// The limits on a PIN's length, in characters.
const (
	minPIN = 6
	maxPIN = 200
)

// PINFact names the PIN's hash in the store.
const PINFact = "pin"

// Proofs checks PINs and keys against the store.
type Proofs struct {
	Store     store.Reader
	Clock     wire.Clock
	Viewers   Viewers
	SignIns   SignIns
	WrongKeys Tally
	Strangers Tally // counts strangers' refusals other than for a wrong key
	guesses   throttle
}

// HasPIN reports whether a PIN has been set.
func (p *Proofs) HasPIN() (bool, error) {
	hash, err := p.Store.Fact(PINFact)
	return hash != "", err
}

// CheckPIN refuses anything but the PIN. guessed is false if the PIN was not even compared, as when
// the client must still wait.
func (p *Proofs) CheckPIN(client, pin string) (guessed bool, err error) {
	hash, err := p.Store.Fact(PINFact)
	switch {
	case err != nil:
		return false, code.StoreFault(err)
	case hash == "":
		return false, code.Refusef(code.WrongPIN, "No PIN is set yet. Open the link that `oriel serve` printed.")
	}
	if wait := p.guesses.Try(client, p.Clock()); wait > 0 {
		wait = wait.Truncate(time.Second) + time.Second
		return false, code.Refusef(code.SlowDown, "Too many wrong PINs. Try again in %s. The stops still work.",
			text.Count(int(wait.Seconds()), "second")).With(wait)
	}
	pin = text.Clean(pin)
	if utf8.RuneCountInString(pin) > maxPIN || !matchPIN(hash, pin) {
		return true, code.Refusef(code.WrongPIN, "That is not the PIN.")
	}
	p.guesses.Right(client)
	return true, nil
}

// HashNewPIN checks a new PIN, and returns what is stored of it.
func HashNewPIN(typed string) (string, error) {
	pin := text.Clean(typed)
	if utf8.RuneCountInString(pin) < minPIN {
		return "", code.Refusef(code.BadArgs, "A PIN takes %d or more characters.", minPIN)
	}
	if err := code.CheckLength("The PIN", pin, maxPIN); err != nil {
		return "", err
	}
	return hashPIN(pin), nil
}
