// Package handlers owns Dad's page. A handler finds out who pressed, calls one
// engine method and renders; the rules are the engine's.
//
// Routes come in three rings (see routes.go). The stops answer anyone, from
// memory. Sign-in and static files answer a known Host and the page's own
// origin. All else also takes Dad's sign-in or, for two routes, a face's key.
package handlers

import (
	"context"
	"crypto/rand"
	"html/template"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/singleflight"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/internal/front"
	"oriel/handlers/internal/live"
	"oriel/handlers/internal/phone"
	"oriel/handlers/internal/view"
)

// Options say how the page is reached.
type Options struct {
	Hosts          []string       // names beyond localhost and this machine's own name and addresses
	TrustedProxies []netip.Prefix // whose X-Forwarded-For, -Host and -Proto are believed
	PhoneListen    string         // the page's address on the home network, or "" for none
}

// A Page is Dad's page.
type Page struct {
	engine    *engine.Engine
	records   info.Log // unlike engine.Log(), it does not wait for rows that are still owed
	front     *front.Front
	intake    *front.Intake
	templates *template.Template
	router    *chi.Mux
	signIns   *signIns
	presses   presses
	survey    survey
	hub       *live.Hub
	phone     *phone.Site

	looks   singleflight.Group // shared by the viewers of one picture
	players atomic.Int32       // counts the sockets of the stream

	publicName string // the page's address behind a proxy
	setupToken string

	alive   context.Context
	halt    context.CancelFunc
	drawing sync.WaitGroup
}

// New starts the page. Close ends it.
func New(e *engine.Engine, o Options) (*Page, error) {
	templates, err := view.Parse()
	if err != nil {
		return nil, err
	}
	p := &Page{
		engine: e, records: e.Log(), front: front.New(o.Hosts, o.TrustedProxies), intake: front.NewIntake(), templates: templates,
		signIns: newSignIns(e.SignIns()), hub: live.NewHub(slices.Collect(maps.Keys(topics))), setupToken: rand.Text(),
		publicName: o.publicName(),
	}
	p.router = p.routes()
	p.alive, p.halt = context.WithCancel(context.Background())
	p.drawing.Go(p.draw)
	p.startPhone(o.PhoneListen)
	return p, nil
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; " +
	"manifest-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	r, done := p.intake.Admit(r)
	defer done()
	p.router.ServeHTTP(w, r)
}

// Close ends the event streams, which http.Server.Shutdown would wait for. The stops go on answering.
func (p *Page) Close() {
	p.halt()
	p.drawing.Wait()
	p.hub.Close()
	p.phone.Close()
}
