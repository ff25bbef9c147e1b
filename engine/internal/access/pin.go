package access

import (
	"time"
	"unicode/utf8"

	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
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
	Strangers Tally // their other refusals
	guesses   throttle
}

// HasPIN reports whether a PIN has been set.
func (p *Proofs) HasPIN() (bool, error) {
	hash, err := p.Store.Fact(PINFact)
	return hash != "", err
}

// CheckPIN refuses all but the PIN. guessed says that a guess was tried, which slows that client down if it was wrong.
func (p *Proofs) CheckPIN(client, pin string) (guessed bool, err error) {
	hash, err := p.Store.Fact(PINFact)
	switch {
	case err != nil:
		return false, wording.StoreFault(err)
	case hash == "":
		return false, wording.NoPINYet()
	}
	if wait := p.guesses.Try(client, p.Clock()); wait > 0 {
		return false, wording.TooManyGuesses(wait.Truncate(time.Second) + time.Second)
	}
	pin = text.Clean(pin)
	if utf8.RuneCountInString(pin) > maxPIN || !matchPIN(hash, pin) {
		return true, wording.WrongPIN()
	}
	p.guesses.Right(client)
	return true, nil
}

// HashNewPIN checks a new PIN, and returns what is stored of it.
func HashNewPIN(typed string) (string, error) {
	pin := text.Clean(typed)
	if utf8.RuneCountInString(pin) < minPIN {
		return "", wording.PINTooShort(minPIN)
	}
	if err := wording.Within("The PIN", pin, maxPIN); err != nil {
		return "", err
	}
	return hashPIN(pin), nil
}
