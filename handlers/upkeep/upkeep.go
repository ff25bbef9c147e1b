// Package upkeep owns the routes through which Oriel's own commands reach a
// running Oriel: the guard, the relay, the doctor. They share the door's
// loopback listener, are in no catalogue, and are private to one build. Those
// that write take Dad's PIN.
package upkeep

import (
	"context"
	"encoding/json"
	"net/http"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/datadir"
	"oriel/engine/info"
)

// Prefix is where the routes are mounted.
const Prefix = "/upkeep/"

// The operations.
const (
	Where           = "where"
	Stop            = "stop"
	Guard           = "guard"
	Deploy          = "deploy" // answers at once, then holds off openings until the caller hangs up
	Checkup         = "checkup"
	CheckConnection = "try"
	SetPIN          = "pin"
	RelayPlan       = "relay-plan"
	RelayInstall    = "relay-install"
	RelayUninstall  = "relay-uninstall"
	RelayCheck      = "relay-check"
)

const maxBody = 16 << 10

// A Request holds the fields of every operation.
type Request struct {
	PIN      string              `json:"pin,omitempty"`
	NewPIN   string              `json:"new_pin,omitempty"`
	Override string              `json:"override,omitempty"`
	Console  string              `json:"console,omitempty"`
	Passcode string              `json:"passcode,omitempty"` // the console's login passcode
	Relay    engine.RelayOptions `json:"relay,omitzero"`
}

// A Reply holds the results of every operation. Code is empty when it was done.
type Reply struct {
	Code       string                `json:"code,omitempty"`
	Summary    string                `json:"summary,omitempty"`
	Dir        string                `json:"dir,omitempty"`
	Checks     []info.Check          `json:"checks,omitempty"`
	Connection *info.ConnectionCheck `json:"connection,omitempty"`
	Release    string                `json:"release,omitempty"` // whether the console confirmed a stop's release
	Plan       *info.RelayPlan       `json:"plan,omitempty"`
	Session    *Session              `json:"session,omitempty"` // for a runner
}

type server struct {
	engine   *engine.Engine
	checking chan struct{} // one checkup at a time, since it reads the whole database
}

// New returns the routes. The caller puts the door's caller rule before them.
func New(e *engine.Engine) http.Handler {
	s := &server{e, make(chan struct{}, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+Prefix+Runner, s.runner)
	mux.HandleFunc("POST "+Prefix+"{op}", s.serve)
	return mux
}

func (s *server) serve(w http.ResponseWriter, r *http.Request) {
	var req Request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&req); err != nil {
		s.send(w, Reply{}, &code.Refusal{Code: code.BadArgs, Reason: "The request could not be read: " + err.Error()})
		return
	}
	if r.PathValue("op") == Deploy {
		s.deploy(w, r, req)
		return
	}
	reply, err := s.do(r.Context(), r.PathValue("op"), req)
	s.send(w, reply, err)
}

func (s *server) do(ctx context.Context, op string, req Request) (Reply, error) {
	e := s.engine
	switch op {
	case Where:
		return Reply{Dir: e.Dir()}, nil
	case Stop:
		stopped := e.StopAll(engine.Someone("command line"))
		return Reply{Summary: stopped.Summary, Release: stopped.Data.(info.Stopped).Release}, nil
	case Guard:
		return Reply{}, e.SafeToRestart()
	case Checkup:
		return s.checkup(ctx, req.Console)
	case RelayPlan:
		plan, err := e.PlanRelay(req.Relay)
		return Reply{Plan: &plan}, err
	case RelayCheck:
		return told(e.CheckRelay(ctx))
	}
	dad, err := s.engine.CheckPIN(engine.CommandLine, req.PIN)
	if err != nil {
		return Reply{}, err
	}
	switch op {
	case CheckConnection:
		return Reply{Connection: new(e.CheckConnection(ctx, dad, req.Console, req.Passcode))}, nil
	case SetPIN:
		return told(e.SetPIN(dad, req.NewPIN))
	case RelayInstall:
		return told(e.InstallRelay(ctx, dad, req.Relay))
	case RelayUninstall:
		return told(e.UninstallRelay(dad))
	}
	return Reply{}, code.Refusef(code.NotFound, "The running Oriel is another version, and does not know that command. Restart it.")
}

func (s *server) checkup(ctx context.Context, console string) (Reply, error) {
	select {
	case s.checking <- struct{}{}:
		defer func() { <-s.checking }()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
	return Reply{Checks: append(datadir.Check(ctx, s.engine.Dir()), s.engine.Checkup(ctx, console)...)}, nil
}

func (s *server) deploy(w http.ResponseWriter, r *http.Request, req Request) {
	by, release, err := engine.Someone("oriel guard"), func() {}, error(nil)
	if req.Override != "" {
		by, err = s.engine.CheckPIN(engine.CommandLine, req.PIN)
	}
	if err == nil {
		release, err = s.engine.HoldForDeploy(by, req.Override)
	}
	s.send(w, Reply{}, err)
	if err != nil {
		return
	}
	defer release()
	if http.NewResponseController(w).Flush() == nil {
		<-r.Context().Done()
	}
}

func told(result engine.Result, err error) (Reply, error) { return Reply{Summary: result.Summary}, err }

func (s *server) send(w http.ResponseWriter, reply Reply, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		status := http.StatusInternalServerError
		if code.IsRefusal(err) {
			status = http.StatusConflict
		}
		w.WriteHeader(status)
		why := s.engine.Explain(engine.Dad(), err)
		reply = Reply{Code: why.Code, Summary: why.Reason}
	}
	_ = json.NewEncoder(w).Encode(reply) // it fails only when the caller has left
}
