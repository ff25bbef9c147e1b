package eyes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"oriel/engine/internal/lan"
	"oriel/engine/internal/store"
)

// maxPins bounds those that are made at first use. Beyond it each takes the owner's press.
const maxPins = 256

// Pins know which certificate each camera's address must show. A camera signs its own, so the
// first one is believed, and a machine that takes its address later cannot pass for it.
// They go by address, so renaming or removing an eye forgets nothing. The zero value has none.
type Pins struct {
	Keep func(store.Pin) // stores one that was made at first use; set before any use

	roots *x509.CertPool // nil is the system's

	mu     sync.Mutex
	pinned map[string]string
	offers map[string]Offer // by the input or park address that led to each
}

// An Offer is a certificate that was refused, and that the owner may accept.
type Offer struct {
	store.Pin
	Was string // the fingerprint that is pinned, if any
}

func (o Offer) Error() string {
	what := "a certificate that no authority vouches for"
	if o.Was != "" {
		what = "another certificate than before, and may be a machine that poses as the camera"
	}
	return o.Address + " shows " + what + ", so it was sent no password; if it is the camera's own, the owner can accept it on the Eyes page"
}

// tlsScheme finds an address that is reached over TLS, also inside a filter graph or another of ffmpeg's protocols.
var tlsScheme = regexp.MustCompile(`(?i)\b(https|rtsps|rtmpt?s|tls)\\*:`)

func overTLS(address *url.URL) bool { return tlsScheme.MatchString(address.Scheme + ":") }

// hostPort is an address's host and port, spelt one way.
func hostPort(address *url.URL) string {
	host := strings.ToLower(strings.TrimSuffix(address.Hostname(), "."))
	return net.JoinHostPort(host, strings.TrimLeft(cmp.Or(address.Port(), tcpPorts[address.Scheme]), "0"))
}

// dial connects to a host, to which the input or park address via has led. It hands the connection over only once
// the certificate has passed, so nothing can have been sent to one that fails.
func (p *Pins) dial(ctx context.Context, via, host string) (net.Conn, error) {
	plain, err := lan.Dial(ctx, "tcp", host)
	if err != nil {
		return nil, err
	}
	to := &url.URL{Host: host}
	config := &tls.Config{ServerName: to.Hostname(), InsecureSkipVerify: true} // check does it
	inHouse := lan.SignsItself(to.Hostname(), plain.RemoteAddr().(*net.TCPAddr).AddrPort().Addr())
	if inHouse { // cameras outlive their firmware
		config.MinVersion = tls.VersionTLS10
		for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
			config.CipherSuites = append(config.CipherSuites, suite.ID)
		}
	}
	conn := tls.Client(plain, config)
	if err = conn.HandshakeContext(ctx); err == nil {
		err = p.check(via, to, conn.ConnectionState().PeerCertificates, inHouse)
	}
	if err != nil {
		_ = plain.Close()
		return nil, err
	}
	return conn, nil
}

// check passes the pinned certificate, the first one of a host in the house, and one that an authority vouches for.
func (p *Pins) check(via string, to *url.URL, chain []*x509.Certificate, inHouse bool) error {
	shown := store.Pin{Address: hostPort(to), Fingerprint: fmt.Sprintf("% X", sha256.Sum256(chain[0].Raw))}
	was, first := p.firstUse(shown, inHouse)
	if first && p.Keep != nil {
		p.Keep(shown)
	}
	passes := was == shown.Fingerprint || p.vouchedFor(to.Hostname(), chain)
	p.mu.Lock()
	defer p.mu.Unlock()
	if passes {
		p.dropOffers(shown.Address)
		return nil
	}
	offer := Offer{shown, was}
	p.offers[via] = offer
	for other, earlier := range p.offers {
		if earlier.Address == shown.Address {
			p.offers[other] = offer
		}
	}
	return offer
}

func (p *Pins) dropOffers(address string) {
	maps.DeleteFunc(p.offers, func(_ string, o Offer) bool { return o.Address == address })
}

// firstUse returns an address's pin, which it makes now if there is none and it may.
func (p *Pins) firstUse(shown store.Pin, may bool) (fingerprint string, made bool) {
	p.lock()
	defer p.mu.Unlock()
	if made = may && p.pinned[shown.Address] == "" && len(p.pinned) < maxPins; made {
		p.pinned[shown.Address] = shown.Fingerprint
	}
	return p.pinned[shown.Address], made
}

func (p *Pins) vouchedFor(host string, chain []*x509.Certificate) bool {
	options := x509.VerifyOptions{DNSName: host, Roots: p.roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(options)
	return err == nil
}

func (p *Pins) lock() {
	p.mu.Lock()
	if p.pinned == nil {
		p.pinned, p.offers = map[string]string{}, map[string]Offer{}
	}
}

// Pin puts one in force that is stored already.
func (p *Pins) Pin(pin store.Pin) {
	p.lock()
	defer p.mu.Unlock()
	p.pinned[pin.Address] = pin.Fingerprint
	p.dropOffers(pin.Address)
}

// IsOffered reports whether that is the certificate which its address showed last, and was refused for.
func (p *Pins) IsOffered(pin store.Pin) bool {
	p.lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(p.offers)), func(o Offer) bool { return o.Pin == pin })
}

// Offers lists the certificates that an eye's addresses showed last, where those were refused.
func (p *Pins) Offers(source Source) (list []Offer) {
	p.lock()
	defer p.mu.Unlock()
	for _, via := range []string{source.input(), source.parkURL()} {
		if offer, found := p.offers[via]; found {
			list = append(list, offer)
		}
	}
	return slices.Compact(list)
}

// meetPark pins the certificate of a park address that has none, since its first use may be months away.
func (p *Pins) meetPark(ctx context.Context, source Source) {
	address, err := source.parkAddress()
	if err != nil || !overTLS(address) {
		return
	}
	if pinned, _ := p.firstUse(store.Pin{Address: hostPort(address)}, false); pinned == "" {
		_ = reachPark(ctx, p, source) // a failure shows when it is parked
	}
}
