// Package consoles knows the consoles: their names, their secrets, and what
// state each is in when it is asked.
package consoles

import (
	"context"
	"errors"
	"net/netip"
	"os/exec"
	"slices"

	"oriel/engine/code"
	"oriel/engine/internal/child"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// Practice is the name of the built-in console.
const Practice = "practice"

// The states of a console.
const (
	Ready       = "ready"
	Playing     = "playing" // Oriel's own session holds it
	Asleep      = "asleep"
	Unreachable = "unreachable"
)

const (
	maxConsoles = 16
	maxName     = 40
)

// A Console is a console as anyone may see it.
type Console struct {
	Name     string     `json:"name"` // empty for one that a search found and that is not paired
	State    string     `json:"state,omitempty"`
	Paired   bool       `json:"paired"`
	Model    string     `json:"model"`
	Nickname string     `json:"nickname,omitempty"` // its own name for itself
	Address  string     `json:"address,omitempty"`
	System   string     `json:"system_version,omitempty"`
	Trouble  string     `json:"trouble,omitempty"` // why it could not be asked
	PairedAt store.Time `json:"-"`
	Busy     bool       `json:"-"` // it has just turned a connection away as in use
	hostID   string
}

// A Directory reads the paired consoles from the store, and asks them through the hands.
type Directory struct {
	Store     store.Reader
	Launcher  *child.Launcher
	Discovery []string // addresses to ask instead of broadcasting
	Busy      *Busy

	PracticeRecord string // a file in which the practice console notes what it receives
}

// Paired lists the practice console and the paired ones without asking them, so State is empty for
// those.
func (d Directory) Paired() ([]Console, error) {
	stored, err := d.Store.Consoles()
	list := []Console{{Name: Practice, State: Ready, Paired: true, Model: "built-in"}}
	for _, c := range stored {
		list = append(list, Console{
			Name: c.Name, Paired: true, Model: c.Model, Nickname: c.Nickname, Address: c.Address,
			PairedAt: c.PairedAt, Busy: d.Busy.is(c.Name), hostID: c.HostID,
		})
	}
	return list, err
}

// Probe runs a discovery through a command, to prove that it starts the hands.
func (d Directory) Probe(ctx context.Context, cmd *exec.Cmd) error {
	paired, err := d.Paired()
	if err != nil {
		return err
	}
	return d.Launcher.DiscoverThrough(ctx, cmd, d.known(paired))
}

// known makes a discovery of only the addresses that Oriel has been given, with no broadcast.
func (d Directory) known(list []Console) (ask wire.Discover) {
	for _, c := range list[1:] {
		ask.Addresses = append(ask.Addresses, c.Address)
	}
	ask.Addresses = append(ask.Addresses, d.Discovery...)
	return ask
}

// Ask asks each paired console for its state. With search it also lists the unpaired ones that answer.
func (d Directory) Ask(ctx context.Context, search bool) ([]Console, error) {
	list, err := d.Paired()
	if err != nil {
		return nil, err
	}
	for i := range list[1:] {
		list[1+i].State = Unreachable
	}
	ask := d.known(list)
	ask.Broadcast = search && len(d.Discovery) == 0
	if search || len(list) > 1 {
		list, err = d.survey(ctx, list, ask, search)
	}
	if err == nil && !search && len(d.Discovery) == 0 && slices.ContainsFunc(list, Console.mayHaveMoved) {
		list, err = d.survey(ctx, list, wire.Discover{Broadcast: true}, false)
	}
	if err != nil {
		return nil, err
	}
	return list, nil
}

// mayHaveMoved reports whether a broadcast might find the console. A stand-in on loopback never moves.
func (c Console) mayHaveMoved() bool {
	last, _ := netip.ParseAddr(c.Address)
	return c.State == Unreachable && !last.IsLoopback()
}

// survey notes in the list who answers one discovery. With search it adds those that are not paired.
func (d Directory) survey(ctx context.Context, list []Console, ask wire.Discover, search bool) ([]Console, error) {
	found, err := d.Launcher.Discover(ctx, ask)
	if r, ok := errors.AsType[*code.Refusal](err); ok && r.Code == "console_unreachable" && !search {
		// Trouble on the network is the consoles' state, and must not hide the practice console.
		for i := range list {
			if list[i].State == Unreachable {
				list[i].Trouble = r.Reason
			}
		}
		return list, nil
	}
	for _, f := range found {
		i := slices.IndexFunc(list, func(c Console) bool { return c.hostID != "" && c.hostID == f.HostID })
		if i < 0 {
			if !search || len(list) > 2*maxConsoles {
				continue
			}
			i, list = len(list), append(list, Console{
				Model: f.Model, Nickname: text.Clip(text.Line(f.Name), maxName), hostID: f.HostID,
			})
		}
		c := &list[i]
		c.Address, c.System, c.Trouble, c.State = f.Address, text.Clip(text.Line(f.SystemVersion), 16), "", Asleep
		if f.Awake {
			c.State = Ready
		}
	}
	return list, err
}

// Found is a console that was looked up by name.
type Found struct {
	Name    string        // as the owner gave it
	Secrets *wire.Console // nil for the practice console
	Among   []string      // the names of all consoles
}

// Find looks a console up by a name as it was typed. With a refusal, Name is what was typed.
func (d Directory) Find(typed string) (Found, error) {
	found := Found{Name: text.Line(typed), Among: []string{Practice}}
	stored, err := d.Store.Consoles()
	if err != nil {
		return found, code.StoreFault(err)
	}
	for _, c := range stored {
		found.Among = append(found.Among, c.Name)
		if c.Folded == text.Fold(typed) {
			found.Name = c.Name
			found.Secrets = &wire.Console{
				Address: c.Address, HostID: c.HostID, Model: c.Model, Nickname: c.Nickname, RegistKey: c.RegistKey, RPKey: c.RPKey,
			}
		}
	}
	switch {
	case text.Fold(typed) == Practice:
		found.Name = Practice
	case found.Name == "":
		return found, code.Refusef(code.BadArgs, "console is missing. There are: %s.", text.List(found.Among))
	case found.Secrets == nil:
		return found, code.Refusef(code.NotPaired, "No console is paired as %s. There are: %s.",
			text.Quote(typed), text.List(found.Among)).
			ToAgent("Only " + text.Owner + " can pair one.").ToOwner("Pair it under Consoles.")
	}
	return found, nil
}
