package signals

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"
)

// web fetches JSON with an optional bearer token.
type web struct {
	*peer
	token string
}

func newWeb(kind, host, secret string) (web, error) {
	token := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(secret), "Bearer "))
	if strings.ContainsFunc(token, unicode.IsControl) {
		return web{}, errors.New("secret must be a token on one line")
	}
	return web{newPeer(kind, host), token}, nil
}

// get decodes a 200 answer into answer. The status is 0 when there was none.
func (w web) get(ctx context.Context, address string, answer any) (status int, err error) {
	status, body, err := w.fetch(ctx, address)
	switch {
	case status == http.StatusUnauthorized:
		// Home Assistant counts each of these toward a lasting ban of this machine.
		err = w.stayAway(w.say("refused the token (401), so Oriel has stopped asking. "+
			"Give a valid one under Settings, Wiring."), time.Time{})
	case status == http.StatusForbidden:
		err = w.stayAway(w.say("has forbidden or banned this machine (403), so Oriel has stopped asking. "+
			"Allow it there (Home Assistant keeps ip_bans.yaml), then retry."), time.Time{})
	case err != nil:
		err = w.explain(err, "Start it, or check its address under Settings, Wiring.")
	case status/100 == 3:
		err = w.say("answered with a redirect (%d), which Oriel does not follow. Give the final address under Settings, Wiring.",
			status)
	case status != http.StatusOK:
		err = w.say("answered with status %d. Check that it is working, and check its address under Settings, Wiring.", status)
	case len(body) > maxAnswer:
		err = w.say("answered with more than %d KiB. Check its address under Settings, Wiring.", maxAnswer>>10)
	case json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), answer) != nil:
		err = w.say("did not answer with the JSON that Oriel expects. Check its address under Settings, Wiring.")
	}
	return status, err
}

func (w web) fetch(ctx context.Context, address string) (status int, body []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Cache-Control", "no-cache")
	if w.token != "" {
		request.Header.Set("Authorization", "Bearer "+w.token)
	}
	response, err := w.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	return response.StatusCode, body, err
}
