// Package client owns the Go side of a call to Pippa's door: the envelope,
// and letting go when a caller gives up on a sequence.
package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"

	"oriel/app/internal/config"
	"oriel/engine"
	"oriel/engine/code"
	"oriel/handlers/door"
)

const (
	longestCall = 4 * time.Minute // An open may wait three minutes for Dad to type a passcode.
	maxAnswer   = 4 << 20
)

// A Client calls the door as one actor. It is safe for concurrent use.
type Client struct {
	url    string
	caller door.Caller
	// The brief may come with a call that the client made for itself. It is kept for the next answer.
	brief atomic.Pointer[json.RawMessage]
}

// New makes a client of the door at address. It does no I/O.
func New(address string, caller door.Caller) (*Client, error) {
	u, err := url.Parse(config.URL(address))
	if err != nil || u.Scheme != "http" || u.Host == "" {
		return nil, fmt.Errorf("the door's address, %q, should look like http://%s", address, config.DefaultDoor)
	}
	return &Client{url: "http://" + u.Host, caller: caller}, nil
}

// URL is the door's address.
func (c *Client) URL() string { return c.url }

// Direct follows no redirect and uses no proxy, which the door would refuse.
var Direct = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 8},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Send makes a request of a running Oriel. Only ctx limits how long it takes.
func Send(ctx context.Context, method, url string, header http.Header, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	return Direct.Do(request)
}

// A Call is an action and its envelope, less the actor. Its values go as they
// are, so that a mistake in one is the door's to refuse and leaves a receipt.
type Call struct {
	Action      string   `json:"-"`
	RequestID   string   `json:"request_id,omitempty"` // Do makes one up where it is needed.
	Publish     any      `json:"publish,omitempty"`
	Instruction any      `json:"instruction,omitempty"`
	Heard       []string `json:"heard,omitempty"`
	Args        any      `json:"args,omitempty"`
	Attended    bool     `json:"-"` // Its input must not outlive the caller's Presence.
}

// Do makes one call. A refusal is an answer; an error means that none came.
func (c *Client) Do(ctx context.Context, call Call) (engine.Answer, error) {
	if action, err := door.Find(call.Action); call.RequestID == "" && (err != nil || action.Once()) {
		call.RequestID = rand.Text()
	}
	return c.exchange(ctx, longestCall, "/actions/"+url.PathEscape(call.Action), call)
}

// exchange posts a call and reads its answer, within a time limit.
func (c *Client) exchange(ctx context.Context, limit time.Duration, path string, call Call) (answer engine.Answer, _ error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	response, err := c.post(ctx, path, call)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return answer, fmt.Errorf("the answer from Oriel was cut short: %w", err)
	}
	if json.Unmarshal(text, &answer) != nil || answer.Outcome == "" {
		return engine.Answer{}, fmt.Errorf("%s answered %q, and is not Oriel's door; the door has its own port, by default %s",
			c.url, response.Status, config.DefaultDoor)
	}
	return answer, nil
}

func (c *Client) post(ctx context.Context, path string, call Call) (*http.Response, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(struct {
		Actor door.Caller `json:"actor"`
		Call
	}{c.caller, call}); err != nil {
		return nil, err
	}
	// An empty Idempotency-Key is not sent, but lets net/http try again on a connection that a restart
	// has closed. The request id keeps such a call from acting twice.
	header := http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": nil}
	if call.Attended {
		header.Set(door.PresenceHeader, "held")
	}
	response, err := Send(ctx, http.MethodPost, c.url+path, header, &body)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("no Oriel is running at %s: start it with `oriel serve`, or set ORIEL_DOOR_URL to its door", c.url)
	} else if err != nil {
		return nil, fmt.Errorf("no answer came from Oriel: %w", err)
	}
	return response, nil
}

// Must is Do for a caller with no use for a refusal, which comes back as a *code.Refusal.
// The answer's data is decoded into data, unless that is nil.
func (c *Client) Must(ctx context.Context, call Call, data any) (engine.Answer, error) {
	answer, err := c.Do(ctx, call)
	switch {
	case err != nil:
	case !answer.OK:
		err = &code.Refusal{Code: answer.Code, Reason: answer.Summary}
	case data != nil:
		err = json.Unmarshal(answer.Data, data)
	}
	return answer, err
}
