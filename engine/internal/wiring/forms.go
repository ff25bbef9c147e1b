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
	maxField = 4096   // the most bytes in a field
	none     = "none" // typed as a park_url, this removes the stored one
)

func checkSizes(fields ...string) error {
	if slices.ContainsFunc(fields, func(f string) bool { return len(f) > maxField || !utf8.ValidString(f) }) {
		return code.Refusef(code.BadArgs, "A field takes text of at most %d bytes.", maxField)
	}
	return nil
}

// signalOf completes a form with what is stored. A signal that oriel.toml sets is returned as it is.
func (w *Wiring) signalOf(which gate.Signal, typed signals.Config) (signals.Config, error) {
	if file := *w.File.signal(which); file.Source != "" {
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
	if stored := w.page.Load().signal(which); stored.Source == c.Source && cmp.Or(c.URL, stored.URL) == stored.URL {
		c.URL, c.Secret = stored.URL, cmp.Or(c.Secret, stored.Secret)
	}
	return c, checkSizes(c.Source, c.URL, c.Entity, c.Secret)
}

// alertsOf completes a form with what is stored. Alerts that oriel.toml sets are returned as they are.
func (w *Wiring) alertsOf(typed alerts.Config) (alerts.Config, error) {
	if w.File.Alerts.URL != "" {
		return w.File.Alerts, nil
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

// eyeOf completes a form with what is stored of the eye named was, which is "" for a new one.
// An eye that oriel.toml sets is returned as it is.
func (w *Wiring) eyeOf(was string, typed eyes.Source) (eyes.Source, error) {
	if i := w.File.eye(was); i >= 0 {
		return w.File.Eyes[i], nil
	}
	var stored eyes.Source
	if page := w.page.Load(); page.eye(was) >= 0 {
		stored = page.Eyes[page.eye(was)]
	} else if was != "" {
		return typed, eyeIsGone(was)
	}
	e := typed
	e.Name, e.Format = text.Line(e.Name), strings.ToLower(strings.TrimSpace(e.Format))
	e.Input = cmp.Or(filePath(strings.TrimSpace(e.Input), w.Dir), stored.Input)
	e.ParkURL = cmp.Or(strings.TrimSpace(e.ParkURL), stored.ParkURL)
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
		return e, code.Refusef(code.BadArgs,
			"That input has *** in place of its password. Type the password too, or leave the input empty to keep it.")
	}
	e, err := e.Tidy()
	if err := cmp.Or(err, e.CheckPark()); err != nil {
		return e, badWiring(err)
	}
	return e, nil
}

// filePath resolves an input that is a path. A URL, a filter or a device's name is left as it is.
func filePath(input, dir string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(input, "~/") {
		return filepath.Join(home, input[2:])
	}
	if strings.HasPrefix(input, "./") {
		return filepath.Join(dir, input)
	}
	return input
}

func eyeIsGone(name string) *code.Refusal {
	return code.Refusef(code.UnknownEye, "There is no eye %s any more.", text.Quote(name))
}
