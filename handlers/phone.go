package handlers

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"strings"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/handlers/internal/front"
	"oriel/handlers/internal/phone"
)

var phoneScreen = &screen{Name: "phone", Title: "Phone", Path: "/phone", Under: "settings", load: loadPhone}

type phoneData struct {
	On bool // the switch is on; View is still nil if the listener failed
	*phone.View
	Code    phone.Code
	Trouble string
}

func loadPhone(p *Page, _ *http.Request) (_ any, err error) {
	data := phoneData{On: p.engine.PhoneIsOn(), View: p.phone.View(), Trouble: p.engine.PhoneTrouble()}
	if data.View != nil && len(data.URLs) > 0 {
		data.Code, err = phone.NewCode(data.URLs[0])
	}
	return data, err
}

// startPhone goes back on the home network if the switch is on. A failure there must not keep Oriel
// from starting.
func (p *Page) startPhone(listen string) {
	p.phone = &phone.Site{Listen: listen, Dir: filepath.Join(p.engine.Dir(), "phone"), Handler: p}
	if !p.engine.PhoneIsOn() {
		return
	}
	if err := p.phone.On(func() error { return nil }); err != nil {
		slog.Warn("the phone cannot reach the page", "err", err)
		p.engine.NotePhoneTrouble(sentence(err))
	}
}

func sentence(err error) string { return strings.ToUpper(err.Error()[:1]) + err.Error()[1:] + "." }

func (p *Page) switchPhone(by engine.Actor, f form) (result engine.Result, err error) {
	switch f.word("value") {
	case info.On:
		err = p.phone.On(func() (err error) {
			result, err = p.engine.PhoneOn(by)
			return err
		})
	case info.Off:
		p.phone.Off(func() { result, err = p.engine.PhoneOff(by) })
	default:
		return result, badArgs("value takes on or off.")
	}
	if errors.Is(err, phone.ErrUnavailable) {
		return result, badArgs("%s", sentence(err))
	} else if err == nil {
		p.engine.NotePhoneTrouble("")
	}
	return result, err
}

// phoneAuthority is the certificate to install. It holds no key.
func (p *Page) phoneAuthority(w http.ResponseWriter, _ *http.Request) error {
	view := p.phone.View()
	if view == nil {
		return notFound("certificate")
	}
	w.Header().Set("Content-Type", "application/x-x509-ca-cert")
	_, _ = w.Write(view.Authority) // a browser that has left can ask again
	return nil
}

// noteDevice ticks the checklist for a signed-in browser on another device.
func (p *Page) noteDevice(r *http.Request) {
	if !front.FromThisComputer(r) && !p.front.Client(r).IsLoopback() {
		p.engine.NotePhoneVisit()
	}
}

// ServedAt tells the page where it listens, for the links in alerts.
func (p *Page) ServedAt(at *net.TCPAddr, secure bool) {
	p.engine.LinkAlertsTo(func() string { return p.bestAddress(at, secure) })
}

// bestAddress is the page's address that a phone is likeliest to reach.
func (p *Page) bestAddress(at *net.TCPAddr, secure bool) string {
	if p.publicName != "" {
		return p.publicName
	}
	if view := p.phone.View(); view != nil && len(view.URLs) > 0 {
		return view.URLs[0]
	}
	address := append(phone.Addresses(at), netip.AddrFrom4([4]byte{127, 0, 0, 1}))[0]
	host := netip.AddrPortFrom(address, at.AddrPort().Port()).String()
	if secure {
		return "https://" + host
	}
	return "http://" + host
}

// publicName is the page's address behind a proxy, or "".
func (o Options) publicName() string {
	switch {
	case len(o.Hosts) == 0 || len(o.TrustedProxies) == 0:
		return ""
	case strings.Contains(o.Hosts[0], "://"):
		return strings.TrimSuffix(o.Hosts[0], "/")
	}
	return "https://" + o.Hosts[0]
}
