package wiring

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"oriel/engine/code"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/text"
)

const (
	maxField = 4096   // bytes
	none     = "none" // in place of a park_url, removes the stored one
)

func checkSizes(fields ...string) error {
	if slices.ContainsFunc(fields, func(f string) bool { return len(f) > maxField || !utf8.ValidString(f) }) {
		return code.Refusef(code.BadArgs, "A field takes text of at most %d bytes.", maxField)
	}
	return nil
}

// Signal is what a form amounts to. Where the file sets the signal, that is the file's.
func (w *Wiring) Signal(which gate.Signal, typed signals.Config) (signals.Config, error) {
	if file := *w.file.Signal(which); file.Source != "" {
		return file, nil
	}
	c := signals.Config{
		Source: strings.ToLower(strings.TrimSpace(typed.Source)), URL: strings.TrimSpace(typed.URL),
		Entity: strings.TrimSpace(typed.Entity), Secret: typed.Secret,
	}
	switch {
	case c.Source == gate.PageSource:
		return signals.Config{}, nil
	case c.Source == "" || c.Source == "obs" && which != gate.OnAir:
		return c, code.Refusef(code.BadArgs, "source takes %shome_assistant, http or page.", text.When(which == gate.OnAir, "obs, "))
	case c.Source != "home_assistant":
		c.Entity = ""
	}
	if stored := w.page.Load().Signal(which); stored.Source == c.Source && cmp.Or(c.URL, stored.URL) == stored.URL {
		c.URL, c.Secret = stored.URL, cmp.Or(c.Secret, stored.Secret)
	}
	return c, checkSizes(c.Source, c.URL, c.Entity, c.Secret)
}

// WithSignal is the page's plan after a form, and whether that differs.
func (w *Wiring) WithSignal(which gate.Signal, typed signals.Config) (page Plan, changed bool, err error) {
	if w.file.Signal(which).Source != "" {
		return page, false, setInFile(which.Name())
	}
	page = *w.page.Load()
	c, err := w.Signal(which, typed)
	changed = c != *page.Signal(which)
	*page.Signal(which) = c
	return page, changed, err
}

// Alerts is what a form amounts to. Where the file sets alerts, that is the file's.
func (w *Wiring) Alerts(typed alerts.Config) (alerts.Config, error) {
	if w.file.Alerts.URL != "" {
		return w.file.Alerts, nil
	}
	if stored := w.page.Load().Alerts; strings.TrimSpace(typed.URL) == "" {
		typed.URL, typed.Format = stored.URL, cmp.Or(typed.Format, stored.Format)
	}
	c, err := typed.Tidy()
	if err != nil {
		return c, badWiring(err)
	}
	return c, checkSizes(c.URL)
}

// WithAlerts is the page's plan after a form, or with nil after their removal, and whether that differs.
func (w *Wiring) WithAlerts(typed *alerts.Config) (page Plan, changed bool, err error) {
	if w.file.Alerts.URL != "" {
		return page, false, setInFile("The alerts' address")
	}
	var c alerts.Config
	if typed != nil {
		c, err = w.Alerts(*typed)
	}
	page = *w.page.Load()
	changed = c != page.Alerts
	page.Alerts = c
	return page, changed, err
}

// Eye is what a form amounts to. was names the eye that it changes, if any; where the file sets that one, it is the file's.
// A relative path starts in dir.
func (w *Wiring) Eye(was string, typed eyes.Source, dir string) (eyes.Source, error) {
	if i := w.file.eye(was); i >= 0 {
		return w.file.Eyes[i], nil
	}
	var stored eyes.Source
	if page := w.page.Load(); page.eye(was) >= 0 {
		stored = page.Eyes[page.eye(was)]
	} else if was != "" {
		return typed, eyeIsGone(was)
	}
	e := typed
	e.Name, e.Format = text.Line(e.Name), strings.ToLower(strings.TrimSpace(e.Format))
	e.Input, e.ParkURL = cmp.Or(filePath(strings.TrimSpace(e.Input), dir), stored.Input), cmp.Or(strings.TrimSpace(e.ParkURL), stored.ParkURL)
	if strings.EqualFold(e.ParkURL, none) {
		e.ParkURL = ""
	}
	if err := checkSizes(e.Input, e.Format, e.ParkURL, e.Size, e.Rate, e.PixelFormat, e.Sound, e.SoundFormat); err != nil {
		return e, err
	}
	switch {
	case !text.Visible(e.Name) || e.Input == "" || utf8.RuneCountInString(e.Name) > eyes.MaxName:
		return e, code.Refusef(code.BadArgs, "An eye needs an input, and a name of at most %d characters.", eyes.MaxName)
	case e.Input != stored.Input && strings.Contains(e.Input, "***"):
		return e, code.Refusef(code.BadArgs, "That input has *** in place of its password. Type the password too, or leave the input empty to keep it.")
	}
	e, err := e.Tidy()
	if err := cmp.Or(err, e.CheckPark()); err != nil {
		return e, badWiring(err)
	}
	return e, nil
}

// filePath resolves an input where it is a file. It may as well be a URL, a filter or a device's name.
func filePath(input, dir string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(input, "~/") {
		return filepath.Join(home, input[2:])
	}
	if strings.HasPrefix(input, "./") {
		return filepath.Join(dir, input)
	}
	return input
}

// WithEye is the page's plan after a form, or with nil after the eye's removal, and whether that differs.
func (w *Wiring) WithEye(was string, typed *eyes.Source, dir string) (page Plan, changed bool, err error) {
	page = *w.page.Load()
	page.Eyes = slices.Clone(page.Eyes)
	at := page.eye(was)
	switch {
	case w.file.eye(was) >= 0:
		return page, false, setInFile("The eye " + text.Quote(was))
	case typed == nil && at < 0:
		return page, false, eyeIsGone(was)
	case typed == nil:
		page.Eyes = slices.Delete(page.Eyes, at, at+1)
		return page, true, nil
	}
	e, err := w.Eye(was, *typed, dir)
	switch namesake := page.eye(e.Name); {
	case err != nil:
		return page, false, err
	case w.file.eye(e.Name) >= 0 || namesake >= 0 && namesake != at:
		return page, false, code.Refusef(code.BadArgs, "Another eye is named %s.", text.Quote(e.Name))
	case at >= 0:
		changed = page.Eyes[at] != e
		page.Eyes[at] = e
		return page, changed, nil
	case len(w.InForce().Eyes) >= eyes.MaxEyes:
		return page, false, code.Refusef(code.TooMany, "There can be at most %d eyes.", eyes.MaxEyes)
	}
	page.Eyes = append(page.Eyes, e)
	return page, true, nil
}

func setInFile(what string) *code.Refusal {
	return code.Refusef(code.BadArgs, "%s is set in oriel.toml, which wins.", what).ToOwner("To set it here, take it out of that file and restart Oriel.")
}

func eyeIsGone(name string) *code.Refusal {
	return code.Refusef(code.UnknownEye, "There is no eye %s any more.", text.Quote(name))
}
