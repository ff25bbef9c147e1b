package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/engine/code"
	"oriel/engine/datadir"
	"oriel/handlers/upkeep"
)

// answerLimit is how long a running Oriel may take over a question that it answers from memory.
const answerLimit = 5 * time.Second

// A server is the Oriel that a command acts on.
type server struct {
	dir string
	url string // This is its door's address, or empty when none runs.
}

var errSilent = errors.New("an Oriel is running but does not answer")

// find looks for a running Oriel. One that holds its folder or its port without answering gives errSilent.
func (f *folder) find(ctx context.Context) (server, error) {
	dir, err := f.dir()
	if err != nil {
		return server{}, err
	}
	s := server{dir, config.DoorURL()}
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	where, askErr := s.do(ctx, upkeep.Where, upkeep.Request{})
	if askErr == nil && (f.named() == "" || sameFolder(where.Dir, dir)) {
		return server{where.Dir, s.url}, nil
	}
	held, err := datadir.Running(dir)
	switch {
	case held:
		return server{dir: dir}, fmt.Errorf("%w at %s, though it holds %s; if its door is elsewhere, set ORIEL_DOOR_URL", errSilent, s.url, dir)
	case f.named() == "" && !errors.Is(askErr, syscall.ECONNREFUSED):
		return server{dir: dir}, fmt.Errorf("%w at %s: %w", errSilent, s.url, askErr)
	}
	return server{dir: dir}, err
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// with runs do against the running Oriel or, when none runs, against one that takes the lock for that long.
func (f *folder) with(ctx context.Context, do func(server) error) error {
	s, err := f.find(ctx)
	if err != nil {
		return err
	} else if s.url != "" {
		return do(s)
	}
	c, err := f.load()
	if err != nil {
		return err
	}
	return withOwn(ctx, c.Engine, do)
}

// do makes one request. A refusal comes back as a *code.Refusal.
func (s server) do(ctx context.Context, op string, request upkeep.Request) (upkeep.Reply, error) {
	reply, rest, err := s.open(ctx, op, request)
	if err == nil {
		err = rest.Close()
	}
	return reply, err
}

// open is do for a request that stays open after its reply.
func (s server) open(ctx context.Context, op string, request upkeep.Request) (reply upkeep.Reply, rest io.ReadCloser, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, nil, err
	}
	resp, err := client.Send(ctx, http.MethodPost, s.url+upkeep.Prefix+op, nil, bytes.NewReader(body))
	if err != nil {
		return reply, nil, err
	}
	err = json.NewDecoder(resp.Body).Decode(&reply)
	switch {
	case reply.Code != "":
		err = &code.Refusal{Code: reply.Code, Reason: reply.Summary}
	case err != nil || resp.StatusCode != http.StatusOK:
		err = fmt.Errorf("what listens there is not Oriel's door (it answered %s)", resp.Status)
	default:
		return reply, resp.Body, nil
	}
	return reply, nil, errors.Join(err, resp.Body.Close())
}

// tell makes a request and prints its summary.
func tell(cmd *cobra.Command, s server, op string, request upkeep.Request) error {
	reply, err := s.do(cmd.Context(), op, request)
	if err == nil {
		say(cmd, "%s", reply.Summary)
	}
	return err
}

// asDad is tell with Dad's PIN.
func asDad(cmd *cobra.Command, s server, op string, request upkeep.Request) (err error) {
	request.PIN, err = askPIN()
	if err != nil {
		return err
	}
	return tell(cmd, s, op, request)
}
