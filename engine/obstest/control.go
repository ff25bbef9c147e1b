package obstest

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// This client shares no code with Oriel's reader, so that it can judge it.

type status struct {
	Active       bool    `json:"outputActive"`
	Reconnecting bool    `json:"outputReconnecting"`
	Duration     float64 `json:"outputDuration"`
	Path         string  `json:"outputPath"`
	MediaState   string
	MediaCursor  float64
}

func (s status) flowing() bool { return s.Active && !s.Reconnecting }

func (o *OBS) awaitStatus(what string, wanted func(status) bool) {
	o.t.Helper()
	o.await(what, o.obs, func() bool {
		s, err := o.request("GetStreamStatus", "{}")
		return err == nil && wanted(s)
	})
}

func (o *OBS) must(kind, data string) {
	o.t.Helper()
	if _, err := o.request(kind, data); err != nil {
		o.t.Fatalf("%s: %v\n%s", kind, err, o.obs.said())
	}
}

func (o *OBS) request(kind, data string) (status, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var heard struct {
		D struct {
			Authentication struct{ Salt, Challenge string }
			RequestStatus  struct{ Code int }
			ResponseData   status
		}
	}
	say := func(format string, values ...any) error {
		if err := o.conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, format, values...)); err != nil {
			return err
		}
		return wsjson.Read(ctx, o.conn, &heard)
	}
	if o.conn == nil {
		conn, _, err := websocket.Dial(ctx, o.URL, nil) //nolint:bodyclose // the library owns the body
		if err != nil {
			return status{}, err
		}
		o.conn = conn
		o.t.Cleanup(func() { _ = conn.CloseNow() })
		o.check(wsjson.Read(ctx, conn, &heard))
		proof := o.Password
		for _, part := range []string{heard.D.Authentication.Salt, heard.D.Authentication.Challenge} {
			sum := sha256.Sum256([]byte(proof + part))
			proof = base64.StdEncoding.EncodeToString(sum[:])
		}
		o.check(say(`{"op": 1, "d": {"rpcVersion": 1, "eventSubscriptions": 0, "authentication": %q}}`, proof))
	}
	if err := say(`{"op": 6, "d": {"requestId": "1", "requestType": %q, "requestData": %s}}`, kind, data); err != nil {
		return status{}, err
	}
	const success = 100
	if code := heard.D.RequestStatus.Code; code != success {
		return status{}, fmt.Errorf("status %d", code)
	}
	return heard.D.ResponseData, nil
}
