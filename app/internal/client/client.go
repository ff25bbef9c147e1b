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
	longestCall = 4 * time.Minute // an open may wait three for Dad to type a passcode
	maxAnswer   = 4 << 20
)

// A Client calls the door as one actor. It is safe for concurrent use.
type Client struct {
	url    string
	caller door.Caller
	http   *http.Client
	// brief came with a call that the client made for itself, and is owed to its user.
	brief atomic.Pointer[json.RawMessage]
}

// New makes a client of the door at address. It does no I/O.
func New(address string, caller door.Caller) (*Client, error) {
	u, err := url.Parse(config.URL(address))
	if err != nil || u.Scheme != "http" || u.Host == "" {
		return nil, fmt.Errorf("the door's address, %q, should look like http://%s", address, config.DefaultDoor)
	}
	return &Client{url: "http://" + u.Host, caller: caller, http: Direct(0)}, nil
}

// URL is the door's.
func (c *Client) URL() string { return c.url }

// Direct makes an HTTP client that follows no redirect and uses no proxy, which the door would refuse.
func Direct(timeout time.Duration) *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 8},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       timeout,
	}
}

// A Call is an action and its envelope, less the actor. Its values go as they
// are, so that a mistake in one is the door's to refuse and leaves a receipt.
type Call struct {
	Action      string   `json:"-"`
	RequestID   string   `json:"request_id,omitempty"` // made up where one is needed
	Publish     any      `json:"publish,omitempty"`
	Instruction any      `json:"instruction,omitempty"`
	Heard       []string `json:"heard,omitempty"`
	Args        any      `json:"args,omitempty"`
	Attended    bool     `json:"-"` // its input must not outlive the caller's Presence
}

// Do makes one call. A refusal is an answer; an error means that none came.
func (c *Client) Do(ctx context.Context, call Call) (engine.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	if action, err := door.Find(call.Action); call.RequestID == "" && (err != nil || action.Once()) {
		call.RequestID = rand.Text()
	}
	response, err := c.post(ctx, "/actions/"+url.PathEscape(call.Action), call)
	if err != nil {
		return engine.Answer{}, err
	}
	defer response.Body.Close()
	return c.readAnswer(response)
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
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+path, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if call.Attended {
		request.Header.Set(door.PresenceHeader, "held")
	}
	// This unsent header lets net/http try again on a connection that a restart has closed. R5 makes that safe.
	request.Header["Idempotency-Key"] = nil
	response, err := c.http.Do(request)
	if errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("no Oriel is running at %s: start it with `oriel serve`, or set ORIEL_DOOR_URL to its door", c.url)
	} else if err != nil {
		return nil, fmt.Errorf("no answer came from Oriel: %w", err)
	}
	return response, nil
}

func (c *Client) readAnswer(response *http.Response) (answer engine.Answer, _ error) {
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return answer, fmt.Errorf("the answer from Oriel was cut short: %w", err)
	}
	if json.Unmarshal(text, &answer) != nil || answer.Outcome == "" {
		return engine.Answer{}, fmt.Errorf("%s answered %q, and is not Oriel's door; the door has its own port, by default %s", c.url, response.Status, config.DefaultDoor)
	}
	return answer, nil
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
