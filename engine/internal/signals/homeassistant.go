package signals

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
)

var entityID = regexp.MustCompile(`^[a-z0-9_]+\.[a-z0-9_]+$`)

// bareHome matches an address without http:// whose port shows that it is Home Assistant's.
var bareHome = regexp.MustCompile(`^[^/@]+:8123(/|$)`)

// homeAssistant reads one entity through the REST API's GET /api/states/<entity_id>.
type homeAssistant struct {
	web
	entity string
	// A path in the address may be where a proxy has put Home Assistant, but is more often just the
	// page that the browser showed. Both are tried, and found keeps the one that answered.
	underPath, atRoot string
	found             atomic.Pointer[string]
}

func newHomeAssistant(c Config) (Source, error) {
	if bareHome.MatchString(c.URL) {
		c.URL = "http://" + c.URL
	}
	u, err := parseURL(c.URL, "http://homeassistant.local:8123", "http", "https")
	if err != nil {
		return nil, err
	}
	entity := strings.ToLower(strings.TrimSpace(c.Entity))
	if !entityID.MatchString(entity) {
		return nil, errors.New("entity must be a Home Assistant entity id, such as input_boolean.oriel_stop")
	}
	w, err := newWeb("Home Assistant", u.Host, c.Secret)
	if err != nil {
		return nil, err
	}
	if w.token == "" {
		return nil, errors.New("secret must be a long-lived access token, made in your Home Assistant profile under Security")
	}
	// People paste a page, the API's root or the entity's own address.
	base, _, _ := strings.Cut(strings.TrimRight(u.Path, "/")+"/", "/api/states/")
	base = strings.TrimSuffix(strings.TrimSuffix(base, "/"), "/api")
	h := &homeAssistant{web: w, entity: entity}
	u.Path, u.RawQuery = base+"/api/states/"+entity, ""
	h.underPath = u.String()
	u.Path = "/api/states/" + entity
	h.atRoot, h.read = u.String(), h.readEntity
	return h, nil
}

type entityState struct {
	State string `json:"state"`
}

func (h *homeAssistant) ask(ctx context.Context) (answer entityState, status int, err error) {
	address := h.underPath
	if found := h.found.Load(); found != nil {
		address = *found
	}
	status, err = h.get(ctx, address, &answer)
	// Home Assistant answers a path under one of its pages with that page, or with a 404.
	wrongPlace := err != nil && (status == http.StatusOK || status == http.StatusNotFound || status/100 == 3)
	if wrongPlace && h.found.Load() == nil && address != h.atRoot {
		address = h.atRoot
		status, err = h.get(ctx, address, &answer)
	}
	if err == nil && answer.State != "" {
		h.found.Store(&address)
	}
	return answer, status, err
}

func (h *homeAssistant) readEntity(ctx context.Context) (bool, error) {
	answer, status, err := h.ask(ctx)
	if status == http.StatusNotFound {
		return false, h.say("does not know %s. Check the entity and the address under Settings, Wiring.", h.entity)
	}
	if err != nil {
		return false, err
	}
	switch answer.State {
	case "on", "off":
		return answer.State == "on", nil
	case "unavailable", "unknown":
		return false, h.say("says that %s is %s. Check that device.", h.entity, answer.State)
	}
	return false, h.say("says that %s is neither on nor off. "+
		"Name a switch, an input_boolean or a binary_sensor under Settings, Wiring.", h.entity)
}
