package engine

import (
	"strings"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// keepPin stores the first certificate that a camera's address has shown. A pin only narrows who
// gets the password, so it holds at once, and a store that is down keeps no camera from parking.
func (e *Engine) keepPin(pin store.Pin) {
	e.tightenAndWait(oriel, func(t *tightening) Result {
		t.Write(func(tx *store.Tx) { tx.PutPin(pin) })
		return t.log(kind.Wiring,
			"Pinned the first certificate of the camera at "+pin.Address+", with the SHA-256 fingerprint "+pin.Fingerprint+".")
	})
}

// AcceptCertificate is the owner's press that trusts a certificate which was refused, in place of any
// earlier one. It takes the fingerprint that he was shown, so that one which has come since is not
// accepted unseen.
func (e *Engine) AcceptCertificate(by Actor, address, fingerprint string) (Result, error) {
	seen := store.Pin{Address: strings.TrimSpace(address), Fingerprint: strings.ToUpper(strings.TrimSpace(fingerprint))}
	result, err := e.manage(by, func(tx *store.Tx) (Result, error) {
		if !e.eyes.Pins.IsOffered(seen) {
			return Result{}, code.Refusef(code.NotFound,
				"That is not the certificate which the camera showed last, so it was not accepted.").
				ToOwner("Test the eye, and look at Eyes again.")
		}
		tx.PutPin(seen)
		tx.OnCommit(func() { e.eyes.Pins.Pin(seen) })
		return by.log(tx, kind.Wiring, "Accepted a new certificate for the camera at "+seen.Address+
			", with the SHA-256 fingerprint "+seen.Fingerprint+"."), nil
	})
	return result, e.logRefusal(by, kind.Refused, "accepting a camera's certificate", err)
}
