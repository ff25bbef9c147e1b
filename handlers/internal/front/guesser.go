package front

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
)

// proxyHeaders show that a request was passed on, even by a proxy that is not trusted.
var proxyHeaders = []string{"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "Forwarded", "X-Real-Ip", "Via"}

// FromThisComputer reports whether the browser itself runs where Oriel does.
func FromThisComputer(r *http.Request) bool {
	if slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header.Get(name) != "" }) {
		return false
	}
	peer := parseAddr(r.RemoteAddr)
	own, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return peer.IsLoopback() || known && peer.IsValid() && peer == parseAddr(own.String())
}

// Guesser names a client on the network for the PIN throttle. One IPv6 host can take any address in
// its /64.
func (f *Front) Guesser(r *http.Request) string {
	client := f.Client(r)
	if client.Is6() && !client.IsLoopback() {
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}
