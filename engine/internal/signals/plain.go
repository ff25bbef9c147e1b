package signals

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// plain reads any address that answers {"on": true} or {"on": false}.
type plain struct {
	web
	address      string
	withoutSlash string // the same as address, unless its path ends in a slash
}

func newPlain(c Config) (Source, error) {
	u, err := parseURL(c.URL, "http://127.0.0.1:9000/on-air", "http", "https")
	if err != nil {
		return nil, err
	}
	w, err := newWeb("The HTTP signal", u.Host, c.Secret)
	if err != nil {
		return nil, err
	}
	p := &plain{web: w, address: u.String()}
	if u.Path != "/" {
		u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), strings.TrimRight(u.RawPath, "/")
	}
	p.withoutSlash, p.read = u.String(), p.readOn
	return p, nil
}

func (p *plain) readOn(ctx context.Context) (bool, error) {
	var answer struct {
		On json.RawMessage `json:"on"`
	}
	status, err := p.get(ctx, p.address, &answer)
	// Some servers need a trailing slash and others do not know it, so it is dropped only when refused.
	if p.withoutSlash != p.address && (status == http.StatusNotFound || status/100 == 3) {
		_, err = p.get(ctx, p.withoutSlash, &answer)
	}
	if err != nil {
		return false, err
	}
	on := string(answer.On) == "true"
	if !on && string(answer.On) != "false" {
		return false, p.say(`must answer {"on": true} or {"on": false}, and did not. Check what it sends.`)
	}
	return on, nil
}
