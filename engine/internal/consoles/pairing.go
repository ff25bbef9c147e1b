package consoles

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

const (
	maxPairField  = 255
	passcodeTries = 3
	// busyWait is how long to retry a busy console. It can stay busy for well over a minute after a
	// client was cut off.
	busyWait = 2 * time.Minute
)

// A Pairing has been accepted by a console, and is not stored yet.
type Pairing struct {
	console *wire.Console
	name    string // the name that the owner typed, if any
}

// Pair checks the form as it was typed, and pairs. What a console has accepted must be kept, so a
// caller who leaves does not cancel it.
func (d Directory) Pair(ctx context.Context, form wire.Pair, typedName string) (Pairing, error) {
	name := text.Line(typedName)
	if err := cmp.Or(code.CheckLength("name", name, maxName), code.CheckLength("host", form.Host, maxPairField),
		code.CheckLength("account", form.Account, maxPairField), code.CheckLength("pin", form.PIN, maxPairField),
		checkName(d.Store, name, "")); err != nil {
		return Pairing{}, err
	}
	paired, err := d.Launcher.Pair(context.WithoutCancel(ctx), form)
	return Pairing{paired, name}, err
}

// Store keeps the pairing. If no name was typed, it keeps the console's earlier one or its nickname.
func (p Pairing) Store(tx *store.Tx) (name, detail string, _ error) {
	c := p.console
	nickname := text.Clip(text.Line(c.Nickname), maxName)
	known, err := nameOf(tx.Reader, c.HostID)
	name = cmp.Or(p.name, known, nickname, c.Model)
	if err := cmp.Or(err, checkName(tx.Reader, name, c.HostID)); err != nil {
		return "", "", err
	}
	tx.PutConsole(store.Console{
		Folded: text.Fold(name), Name: name, Address: c.Address, HostID: c.HostID, Model: c.Model,
		Nickname: nickname, RegistKey: c.RegistKey, RPKey: c.RPKey, PairedAt: store.Now(),
	})
	return name, fmt.Sprintf("Paired the %s at %s as “%s”.", c.Model, c.Address, name), nil
}

// FindToChange finds a paired console within a transaction.
func FindToChange(tx *store.Tx, typed string) (Found, error) {
	found, err := Directory{Store: tx.Reader}.Find(typed)
	if err == nil && found.Secrets == nil {
		err = code.Refusef(code.BadArgs, "The practice console is built in, and stays.")
	}
	return found, err
}

// Rename gives the console a name that no other has.
func (f Found) Rename(tx *store.Tx, typedName string) (detail string, _ error) {
	name, err := code.CheckLine("name", typedName, maxName)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(f.Among, func(other string) bool { return other != f.Name && text.Fold(other) == text.Fold(name) }) {
		return "", code.Refusef(code.BadArgs, "Another console has the name %s. Choose another.", text.Quote(name))
	}
	tx.RenameConsole(f.Secrets.HostID, text.Fold(name), name)
	return fmt.Sprintf("Renamed the console “%s” to “%s”.", f.Name, name), nil
}

// Forget removes the pairing and its keys.
func (f Found) Forget(tx *store.Tx) (detail string, _ error) {
	tx.DeleteConsole(text.Fold(f.Name))
	return "Forgot the console “" + f.Name + "”.", nil
}

// Dial makes the message that tells the hands to connect to a console.
func (d Directory) Dial(console Found, title, ffmpeg string, values settings.Values) wire.Open {
	height, fps := values.Stream()
	return wire.Open{
		Console: console.Secrets, Title: title, Search: d.Discovery, Height: height, FPS: fps, FFmpeg: ffmpeg,
		BusyWait: busyWait, PasscodeTries: passcodeTries, Record: d.PracticeRecord,
	}
}

// nameOf is the name under which a console is paired, or "" if it is not.
func nameOf(r store.Reader, hostID string) (string, error) {
	stored, err := r.Consoles()
	if i := slices.IndexFunc(stored, func(c store.Console) bool { return c.HostID == hostID }); i >= 0 {
		return stored[i].Name, nil
	}
	return "", err
}

// checkName refuses a name that is not free for a pairing. hostID is empty until the console has
// answered.
func checkName(r store.Reader, name, hostID string) error {
	if text.Fold(name) == Practice {
		return code.Refusef(code.BadArgs, "The name %s belongs to the built-in console. Choose another.", Practice)
	}
	stored, err := r.Consoles()
	if err != nil {
		return code.StoreFault(err)
	}
	i := slices.IndexFunc(stored, func(c store.Console) bool { return c.Folded == text.Fold(name) })
	switch {
	case i < 0 && len(stored) >= maxConsoles:
		return code.Refusef(code.TooMany, "%d consoles are paired already. Forget one first.", maxConsoles)
	case i >= 0 && hostID != "" && stored[i].HostID != hostID:
		return code.Refusef(code.BadArgs,
			"Another console is paired as %s. Choose another name, or forget that one first, and pair with a new PIN.",
			text.Quote(name))
	}
	return nil
}
