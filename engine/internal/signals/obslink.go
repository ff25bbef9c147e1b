package signals

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// From obs-websocket's protocol, version 5.
const (
	opHello      = 0
	opIdentify   = 1
	opIdentified = 2
	opEvent      = 5
	opRequest    = 6
	opResponse   = 7

	generalEvents  = 1 // the subscription that brings ExitStarted
	statusNotReady = 207

	closeWrongPassword websocket.StatusCode = 4009
	closeWrongVersion  websocket.StatusCode = 4010
	closeKicked        websocket.StatusCode = 4011
)

var (
	errNotOBS     = errors.New("not obs-websocket 5")
	errQuitting   = errors.New("OBS is quitting")
	errNoPassword = errors.New("a password is needed")
)

type obsMessage[T any] struct {
	Op   int `json:"op"`
	Data T   `json:"d"`
}

type obsHello struct {
	RPCVersion     int `json:"rpcVersion"`
	Authentication *struct {
		Challenge string `json:"challenge"`
		Salt      string `json:"salt"`
	} `json:"authentication"`
}

type obsIdentify struct {
	RPCVersion     int    `json:"rpcVersion"`
	Authentication string `json:"authentication,omitempty"`
	Events         int    `json:"eventSubscriptions"`
}

type obsRequest struct {
	Type string `json:"requestType"`
	ID   string `json:"requestId"`
}

type obsResponse struct {
	obsRequest
	Status struct {
		Result bool `json:"result"`
		Code   int  `json:"code"`
	} `json:"requestStatus"`
	Data struct {
		Active       *bool `json:"outputActive"` // a pointer, since missing is not false
		Reconnecting bool  `json:"outputReconnecting"`
	} `json:"responseData"`
}

// An obsLink is one identified connection. It carries one request at a time.
type obsLink struct {
	conn      *websocket.Conn
	asked     int
	responses chan obsResponse
	done      chan struct{}
	err       error // why it ended; set before done closes
}

func dialOBS(ctx context.Context, client *http.Client, address, password string) (*obsLink, error) {
	conn, response, err := websocket.Dial(ctx, address, //nolint:bodyclose // the library owns the body
		&websocket.DialOptions{HTTPClient: client, Subprotocols: []string{"obswebsocket.json"}})
	if err != nil && response != nil {
		return nil, errNotOBS
	}
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxAnswer)
	if err := identify(ctx, conn, password); err != nil {
		_ = conn.CloseNow()
		return nil, err
	}
	return &obsLink{conn: conn, responses: make(chan obsResponse, 1), done: make(chan struct{})}, nil
}

func identify(ctx context.Context, conn *websocket.Conn, password string) error {
	var hello obsMessage[obsHello]
	if err := receive(ctx, conn, &hello); err != nil {
		return err
	}
	if hello.Op != opHello || hello.Data.RPCVersion < 1 {
		return errNotOBS
	}
	reply := obsIdentify{RPCVersion: 1, Events: generalEvents}
	if a := hello.Data.Authentication; a != nil {
		if password == "" {
			return errNoPassword
		}
		reply.Authentication = digest(digest(password+a.Salt) + a.Challenge)
	}
	if err := wsjson.Write(ctx, conn, obsMessage[obsIdentify]{opIdentify, reply}); err != nil {
		return err
	}
	var identified obsMessage[struct{}]
	if err := receive(ctx, conn, &identified); err != nil {
		return err
	}
	if identified.Op != opIdentified {
		return errNotOBS
	}
	return nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// receive reads one message. wsjson.Read would wait seconds for a closing handshake after bad JSON.
func receive(ctx context.Context, conn *websocket.Conn, message any) error {
	_, data, err := conn.Read(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, message)
}

// listen is the link's only reader. It tells onEnd why the link ended before anyone else learns of it.
func (l *obsLink) listen(ctx context.Context, onEnd func(error)) {
	defer close(l.done)
	for {
		var message obsMessage[struct {
			obsResponse
			Event string `json:"eventType"`
		}]
		l.err = receive(ctx, l.conn, &message)
		if l.err == nil && message.Op == opEvent && message.Data.Event == "ExitStarted" {
			l.err = errQuitting
		}
		if l.err != nil {
			onEnd(l.err)
			return
		}
		if message.Op == opResponse {
			select {
			case l.responses <- message.Data.obsResponse:
			default: // more answers than questions
			}
		}
	}
}

func (l *obsLink) streamStatus(ctx context.Context) (obsResponse, error) {
	l.asked++
	request := obsRequest{"GetStreamStatus", strconv.Itoa(l.asked)}
	if err := wsjson.Write(ctx, l.conn, obsMessage[obsRequest]{opRequest, request}); err != nil {
		select { // the reader may still learn a better reason
		case <-l.done:
			return obsResponse{}, l.err
		case <-ctx.Done():
			return obsResponse{}, err
		}
	}
	for {
		select {
		case response := <-l.responses:
			if response.obsRequest == request {
				return response, nil
			}
		case <-l.done:
			return obsResponse{}, l.err
		case <-ctx.Done():
			return obsResponse{}, ctx.Err()
		}
	}
}

func (l *obsLink) close() {
	_ = l.conn.CloseNow()
	<-l.done
}
