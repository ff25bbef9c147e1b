// Package front owns what can be known of a request before anyone is signed
// in: which client sent it, whether over TLS, and whether it was meant for this machine.
package front

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
)

// A Front knows the names that the page answers to and the proxies that it believes.
type Front struct {
	names   []string
	proxies []netip.Prefix
}

// New makes a Front for localhost, this machine's name and addresses, and hosts.
func New(hosts []string, proxies []netip.Prefix) *Front {
	f := &Front{names: []string{"localhost"}, proxies: proxies}
	if own, err := os.Hostname(); err == nil {
		short, _, _ := strings.Cut(own, ".")
		hosts = append([]string{own, short, short + ".local"}, hosts...)
	}
	for _, host := range hosts {
		f.names = append(f.names, bareHost(host))
	}
	return f
}

// bareHost drops what does not tell hosts apart: a scheme, a port, letter case and a final dot.
func bareHost(host string) string {
	host = strings.ToLower(strings.TrimSpace(host))
	if _, rest, found := strings.Cut(host, "://"); found {
		host = strings.TrimSuffix(rest, "/")
	}
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.TrimSuffix(strings.Trim(host, "[]"), ".")
}

func parseAddr(host string) netip.Addr {
	addr, _ := netip.ParseAddr(bareHost(host))
	return addr.Unmap().WithZone("")
}

func (f *Front) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(f.proxies, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// forwarded lists a header's entries, nearest proxy last. It is empty unless a trusted proxy sent the
// request.
func (f *Front) forwarded(r *http.Request, header string) []string {
	if !f.trusts(parseAddr(r.RemoteAddr)) {
		return nil
	}
	return strings.FieldsFunc(strings.Join(r.Header.Values(header), ","), func(c rune) bool { return c == ',' || c == ' ' })
}

// Client is the sender's address. It follows X-Forwarded-For only through trusted proxies, since the
// client may have written the rest itself.
func (f *Front) Client(r *http.Request) netip.Addr {
	client := parseAddr(r.RemoteAddr)
	for _, hop := range slices.Backward(f.forwarded(r, "X-Forwarded-For")) {
		addr := parseAddr(hop)
		if !f.trusts(client) || !addr.IsValid() {
			break
		}
		client = addr
	}
	return client
}

// Secure reports whether the browser's own connection is under TLS.
func (f *Front) Secure(r *http.Request) bool {
	schemes := f.forwarded(r, "X-Forwarded-Proto")
	return r.TLS != nil || len(schemes) > 0 && strings.EqualFold(schemes[0], "https")
}

// Host is the host that the browser asked for.
func (f *Front) Host(r *http.Request) string {
	if hosts := f.forwarded(r, "X-Forwarded-Host"); len(hosts) > 0 {
		return hosts[len(hosts)-1]
	}
	return r.Host
}

// KnowsHost reports whether the request was meant for this machine, and not for a stranger's name
// that points at it.
func (f *Front) KnowsHost(r *http.Request) bool {
	host := bareHost(f.Host(r))
	addr := parseAddr(host)
	switch {
	case host != "" && slices.Contains(f.names, host), addr.IsLoopback():
		return true
	case !addr.IsValid():
		return false
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && parseAddr(local.String()) == addr {
		return true
	}
	own, _ := net.InterfaceAddrs() // read each time, since a laptop's addresses change
	return slices.ContainsFunc(own, func(a net.Addr) bool {
		prefix, err := netip.ParsePrefix(a.String())
		return err == nil && prefix.Addr() == addr
	})
}

// SameOrigin reports whether the request is harmless or came from the page itself.
func (f *Front) SameOrigin(r *http.Request) bool {
	asked := *r
	asked.Host = f.Host(r)
	return new(http.CrossOriginProtection).Check(&asked) == nil
}
