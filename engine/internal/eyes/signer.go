package eyes

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"time"
)

// A signer makes the certificates that a tunnel shows to its ffmpeg. Only that process trusts it, and its key stays in memory.
// It is needed because ffmpeg 9 checks the parts of a playlist even when it is told not to.
type signer struct {
	key       *ecdsa.PrivateKey
	authority *x509.Certificate
	file      string // of the authority; empty where none can be written, which costs only such playlists
}

func newSigner() (*signer, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	s := &signer{key: key, authority: dated("Oriel's tunnel")}
	s.authority.IsCA, s.authority.BasicConstraintsValid, s.authority.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, s.authority, s.authority, key.Public(), key)
	if err != nil {
		return nil, err
	}
	if file, err := os.CreateTemp("", "oriel-tunnel-*.pem"); err == nil {
		s.file = file.Name()
		_ = pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: der})
		_ = file.Close()
	}
	return s, nil
}

func (s *signer) close() { _ = os.Remove(s.file) }

func (s *signer) certify(host string) (*tls.Certificate, error) {
	template := dated("Oriel's camera")
	template.DNSNames = []string{host}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, s.authority, s.key.Public(), s.key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: s.key}, err
}

// dated is good for longer than any eye stays open, even if the clock is set meanwhile.
func dated(name string) *x509.Certificate {
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(1, 0, 0)}
}
