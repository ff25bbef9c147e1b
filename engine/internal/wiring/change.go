package wiring

import (
	"cmp"
	"fmt"
	"slices"

	"oriel/engine/code"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// A Change is a change that the owner makes within a transaction. Close must follow once that is
// over. Each method returns the text of the change's row, or "" if nothing differs.
type Change struct {
	*Wiring
	after []func()
}

// Close lets go of what the change held or displaced.
func (c *Change) Close() {
	for _, f := range c.after {
		f()
	}
}

// Signal puts a new source in line to take over: see gate.TakeOver.
func (c *Change) Signal(tx *store.Tx, which gate.Signal, typed signals.Config) (string, error) {
	if c.File.signal(which).Source != "" {
		return "", setInFile(which.Name())
	}
	page := *c.page.Load()
	config, err := c.signalOf(which, typed)
	if err != nil || config == *page.signal(which) {
		return "", err
	}
	next := &gate.Successor{Name: cmp.Or(config.Source, gate.PageSource)}
	next.Source, err = newSource(config)
	if err != nil {
		return "", badWiring(err)
	}
	*page.signal(which) = config
	c.save(tx, page)
	tx.OnCommit(func() {
		c.Gate.With(func(g *gate.Locked) {
			if displaced := g.Propose(which, next); displaced != nil {
				c.after = append(c.after, displaced.Close)
			}
		})
	})
	switch {
	case config.Source != "":
		return fmt.Sprintf("%s is set to follow %s.", which.Name(), signals.SourceName(config.Source)), nil
	case which == gate.OnAir:
		return "On Air is set to follow the switch on the Home page.", nil
	}
	return "The outside stop switch is removed.", nil
}

// Alerts sets where alerts go. With nil they go nowhere.
func (c *Change) Alerts(tx *store.Tx, typed *alerts.Config) (detail string, err error) {
	if c.File.Alerts.URL != "" {
		return "", setInFile("The alerts' address")
	}
	var config alerts.Config
	detail = "Removed the alerts' address."
	if typed != nil {
		config, err = c.alertsOf(*typed)
		detail = "Alerts are set to go out in the format " + config.Format + "."
	}
	page := *c.page.Load()
	if err != nil || config == page.Alerts {
		return "", err
	}
	page.Alerts = config
	c.save(tx, page)
	tx.OnCommit(func() { c.Sender.Use(config) })
	return detail, nil
}

// Eye adds an eye, changes the one named was, or with nil removes that one. An eye in use is refused.
func (c *Change) Eye(tx *store.Tx, was string, typed *eyes.Source) (string, error) {
	page := *c.page.Load()
	page.Eyes = slices.Clone(page.Eyes)
	at, now := page.eye(was), ""
	switch {
	case c.File.eye(was) >= 0:
		return "", setInFile("The eye " + text.Quote(was))
	case typed == nil && at < 0:
		return "", eyeIsGone(was)
	case typed == nil:
		page.Eyes = slices.Delete(page.Eyes, at, at+1)
	default:
		e, err := c.eyeOf(was, *typed)
		switch namesake := page.eye(e.Name); {
		case err != nil:
			return "", err
		case c.File.eye(e.Name) >= 0 || namesake >= 0 && namesake != at:
			return "", code.Refusef(code.BadArgs, "Another eye is named %s.", text.Quote(e.Name))
		case at >= 0 && page.Eyes[at] == e:
			return "", nil
		case at >= 0:
			page.Eyes[at] = e
		case len(c.inForce().Eyes) >= eyes.MaxEyes:
			return "", code.Refusef(code.TooMany, "There can be at most %d eyes.", eyes.MaxEyes)
		default:
			page.Eyes = append(page.Eyes, e)
		}
		now = text.Line(typed.Name)
	}
	if was != "" {
		was, _ = c.Eyes.Find(was) // it is in the plan, so it is found
		release, err := c.Eyes.Withhold(was)
		if err != nil {
			return "", err
		}
		c.after = append(c.after, release)
	}
	c.save(tx, page)
	tx.OnCommit(func() { c.Eyes.Configure(c.inForce().Eyes, was, now) })
	switch {
	case was == "":
		return "Added the eye " + text.Quote(now) + ".", nil
	case now == "":
		return "Removed the eye " + text.Quote(was) + ".", nil
	}
	return "Changed the eye " + text.Quote(was) + text.When(now != was, ", now named "+text.Quote(now)) + ".", nil
}

func setInFile(what string) *code.Refusal {
	return code.Refusef(code.BadArgs, "%s is set in oriel.toml, which wins.", what).
		ToOwner("To set it here, take it out of that file and restart Oriel.")
}
