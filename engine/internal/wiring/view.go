package wiring

import (
	"cmp"
	"net/url"
	"strings"

	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
)

// A View is the wiring in force, without its secrets.
type View struct {
	OnAir, StopSwitch Signal
	Alerts            Alerts
	Eyes              []Eye
}

// A Signal is where On Air or the stop switch is read.
type Signal struct {
	Source, Address, Entity string
	HasSecret, InFile       bool
}

// Alerts says where alerts go. Address is empty if they go nowhere.
type Alerts struct {
	Address, Format string
	InFile          bool
	Trouble         string // why the last one was not delivered
}

// An Eye is shown with its Input and ParkURL cut short, since they may hold secrets.
type Eye struct {
	eyes.Source
	InFile bool
}

// View shows the wiring.
func (w *Wiring) View() View {
	plan := w.inForce()
	signal := func(which gate.Signal) Signal {
		c := plan.signal(which)
		return Signal{cmp.Or(c.Source, gate.PageSource), shorten(c.URL), c.Entity, c.Secret != "", w.File.signal(which).Source != ""}
	}
	v := View{
		OnAir: signal(gate.OnAir), StopSwitch: signal(gate.OutsideSwitch),
		Alerts: Alerts{Address: shorten(plan.Alerts.URL), Format: plan.Alerts.Format, InFile: w.File.Alerts.URL != "",
			Trouble: w.Sender.Trouble()},
	}
	for _, e := range plan.Eyes {
		e.Input, e.ParkURL = e.Shown(), shorten(e.ParkURL)
		v.Eyes = append(v.Eyes, Eye{e, w.File.eye(e.Name) >= 0})
	}
	return v
}

// shorten keeps an address's scheme and host, since any other part may be a secret.
func shorten(address string) string {
	const more = "…"
	scheme, rest, found := strings.Cut(address, "://")
	if found {
		scheme += "://"
	} else {
		scheme, rest = "", address
	}
	u, err := url.Parse("//" + rest)
	switch {
	case err != nil || u.User == nil && strings.Contains(rest, "@"): // what reads as a host may be a user and a password
		return scheme + more
	case strings.TrimSuffix(rest, "/") != u.Host:
		return scheme + u.Host + "/" + more
	}
	return scheme + u.Host
}
