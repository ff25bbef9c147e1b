// Package signals reads one outside on/off signal: On Air or the stop switch,
// from OBS, Home Assistant or plain HTTP. The engine decides when to read and
// what a reading does.
//
// Only a clear answer is a reading. All else is an error, "unread", and never "off".
package signals

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// answerLimit is the longest that one reading may take, connecting included.
	answerLimit = 5 * time.Second
	maxAnswer   = 256 << 10
)

// Config is one signal's wiring. Its JSON is how one that was set on the page is stored.
type Config struct {
	Source string `json:"source"` // "obs", "home_assistant" or "http"
	URL    string `json:"url,omitempty"`
	Entity string `json:"entity,omitempty"` // Home Assistant's entity id
	Secret string `json:"secret,omitempty"` // OBS's password, or a bearer token
}

// A Source is safe for concurrent use.
type Source interface {
	// Read asks afresh. Any error means unread; its text is a sentence for the
	// owner, with the remedy, and holds no secret.
	Read(ctx context.Context) (on bool, err error)
	// Retry lets Read ask again. After a 401, a 403 or a kick from OBS, Read fails without asking
	// until then.
	Retry()
	// Close ends every read and connection.
	Close()
}

// New checks the configuration. It does no I/O.
func New(c Config) (Source, error) {
	c.URL = strings.TrimSpace(c.URL)
	switch c.Source {
	case "obs":
		return newOBS(c)
	case "home_assistant":
		return newHomeAssistant(c)
	case "http":
		return newPlain(c)
	}
	return nil, fmt.Errorf(`source %q is unknown: use "page", "obs", "home_assistant" or "http"`, c.Source)
}

// parseURL never quotes the URL, which may hold a password or a token.
func parseURL(text, example string, schemes ...string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
		return nil, errors.New("url must be an address that starts with " + strings.Join(schemes, ":// or ") +
			"://, such as " + example)
	}
	u.Fragment = ""
	return u, nil
}

// SourceName is a signal's source within a sentence.
func SourceName(source string) string {
	switch source {
	case "obs":
		return "OBS"
	case "home_assistant":
		return "Home Assistant"
	case "http":
		return "an HTTP address"
	}
	return "Oriel's Home page"
}
