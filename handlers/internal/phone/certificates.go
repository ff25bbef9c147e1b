package phone

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

const (
	day           = 24 * time.Hour
	authorityLife = 20 * 365 * day
	serverLife    = 397 * day // Apple refuses more than 825
	renewBefore   = 30 * day

	authorityFile = "authority.pem"
	serverFile    = "server.pem"
	// onlyName is the one DNS name that the authority may sign for. Without any, it could sign for all.
	onlyName = "oriel.invalid"
)

// certificates holds an authority, which a phone trusts once, and the server's certificate, which
// follows the computer's addresses. The authority can vouch only for private addresses, so its key is
// of no use against any web site.
type certificates struct {
	dir       string
	authority *tls.Certificate

	mu     sync.Mutex
	server *tls.Certificate
}

func loadCertificates(dir string, addresses []netip.Addr) (*certificates, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	c, path := &certificates{dir: dir}, filepath.Join(dir, authorityFile)
	var err error
	c.authority, err = read(path)
	if errors.Is(err, fs.ErrNotExist) {
		c.authority, err = issue(authorityTemplate(), nil)
		if err == nil {
			err = write(path, c.authority)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used (%w). Delete it to have a new one made", path, err)
	}
	kept, err := read(filepath.Join(dir, serverFile))
	if err == nil && kept.Leaf.CheckSignatureFrom(c.authority.Leaf) == nil {
		c.server = kept
		return c, nil
	}
	return c, c.renew(addresses)
}

func (c *certificates) forHello(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	return c.covering([]netip.Addr{addressOf(hello.Conn.LocalAddr())}), nil
}

// covering returns the server's certificate. It renews that only if an address is missing or it
// expires soon, since a browser that has accepted it asks again after each change.
func (c *certificates) covering(addresses []netip.Addr) *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	leaf := c.server.Leaf
	lacking := slices.ContainsFunc(addresses, func(a netip.Addr) bool { return atHome(a) && leaf.VerifyHostname(a.String()) != nil })
	if lacking || time.Until(leaf.NotAfter) < renewBefore {
		if err := c.renew(addresses); err != nil {
			slog.Warn("the phone's certificate was not renewed or not saved", "err", err)
		}
	}
	return c.server
}

// renew issues a server certificate. It keeps the last few addresses, for a laptop that moves.
func (c *certificates) renew(addresses []netip.Addr) error {
	const maxOld = 16
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Oriel page"}, NotAfter: time.Now().Add(serverLife), KeyUsage: x509.KeyUsageDigitalSignature,
	}
	for _, a := range addresses {
		if atHome(a) {
			template.IPAddresses = append(template.IPAddresses, a.AsSlice())
		}
	}
	if c.server != nil {
		old := c.server.Leaf.IPAddresses
		for _, ip := range old[:min(len(old), maxOld)] {
			if !slices.ContainsFunc(template.IPAddresses, ip.Equal) {
				template.IPAddresses = append(template.IPAddresses, ip)
			}
		}
	}
	server, err := issue(template, c.authority)
	if err != nil {
		return err
	}
	c.server = server
	return write(filepath.Join(c.dir, serverFile), server)
}

func authorityTemplate() *x509.Certificate {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Oriel at home " + rand.Text()[:4]}, NotAfter: time.Now().Add(authorityLife),
		IsCA: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
		PermittedDNSDomains: []string{onlyName}, PermittedDNSDomainsCritical: true,
	}
	for _, p := range homeRanges {
		template.PermittedIPRanges = append(template.PermittedIPRanges, &net.IPNet{
			IP: p.Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), 32),
		})
	}
	return template
}

// issue makes a key and its certificate. With no signer, it signs itself.
func issue(template *x509.Certificate, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore = time.Now().Add(-day) // a phone's clock may be behind
	template.BasicConstraintsValid, template.ExtKeyUsage = true, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func read(path string) (*tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(path, path)
	return &pair, err
}

func write(path string, c *tls.Certificate) error {
	key, err := x509.MarshalPKCS8PrivateKey(c.PrivateKey)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	), 0o600)
}

func fingerprint(der []byte) string { return fmt.Sprintf("% X", sha256.Sum256(der)) }
