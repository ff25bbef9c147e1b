package handlers

import (
	"context"
	"net/http"
	"time"
)

// requireFeedKey admits a request whose address has a feed key, and no other: a sign-in does not do.
// The request's context ends when the key is revoked or the page closes, and so does a write that is
// stuck.
func (p *Page) requireFeedKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Referrer-Policy", "no-referrer")
		ctx, leave, err := p.engine.AdmitViewer(r.Context(), p.front.Client(r).String(), asked(r, "key"))
		if err != nil {
			p.refuseViewer(w, err)
			return
		}
		defer leave()
		defer context.AfterFunc(p.alive, leave)()
		cut := make(chan struct{})
		keep := context.AfterFunc(ctx, func() {
			defer close(cut)
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // it fails only if the viewer has gone already
		})
		defer func() {
			if !keep() {
				<-cut
			}
		}()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// refuseViewer answers in plain text, since a page would repeat the address, and with it the key.
func (p *Page) refuseViewer(w http.ResponseWriter, err error) {
	why := p.explain(err)
	http.Error(w, why.Text, why.status())
}

// ownAddress is the page's address as this browser reaches it.
func (p *Page) ownAddress(r *http.Request) string {
	if p.front.Secure(r) {
		return "https://" + p.front.Host(r)
	}
	return "http://" + p.front.Host(r)
}
