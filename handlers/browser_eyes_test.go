package handlers

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"oriel/engine"
	"oriel/hands/need"
)

func severalCameras(t *testing.T, chromium context.Context) {
	need.Program(t, "ffmpeg")
	var certificate atomic.Pointer[tls.Config]
	renew := func() {
		public, key, _ := ed25519.GenerateKey(rand.Reader)
		der := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, key))
		certificate.Store(&tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}})
	}
	renew()
	motor := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	motor.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return certificate.Load(), nil }}
	motor.StartTLS()
	t.Cleanup(motor.Close)

	h := newHouse(t)
	for _, eye := range []engine.Eye{{Name: "spare", Input: "color=black"}, {Name: "방", Input: "color=red", ParkURL: motor.URL}, {Name: "desk", Input: "color=blue"}} {
		eye.Format, eye.Input = "lavfi", eye.Input+":s=160x90:r=5"
		must(h.WireEye(engine.Dad(), "", &eye))
	}
	b := newTab(t, chromium, h).signedIn().visit("/").live()
	b.allow("400", "willReadFrequently")
	b.fill("#words", "방해하지 말고 봐")
	b.click("#allow-eyes")
	b.see(".notice.refused", "Which camera?")
	b.fill("#words", "Have a quick look at the desk")
	b.click("#allow-eyes")
	b.see(".messages .usable", "to look through desk for 60 min")
	b.fill("#words", "방을 녹화해")
	b.click(".allow [name=record]")
	b.click("#allow-eyes")
	b.see(".messages .usable", "to record 방")
	b.until(`!` + element(".allow [name=record]") + `.checked && ` + element(".allow [name=eye]") + `.value === ""`)

	must(h.StartWatch(engine.Dad(), engine.Open{Eye: "desk", Minutes: new(5)}))
	b.see(".eye-strip", "Pippa can see through desk")
	if !h.call("open_eyes", `{"eye":"desk"}`, "Have a quick look at the desk").OK {
		t.Fatal("the word did not open the desk")
	}
	b.until(`/can see through desk\s+· 5\d:\d\d left.*Recording desk\s+· [0-4]:\d\d left/s.test(` + element(".eye-strip") + `.textContent)`)
	b.inspect("cameras-now")

	must(h.OpenEyes(engine.Dad(), engine.Open{Eye: "방"}))
	b.visit("/eyes").live().until(`document.querySelectorAll(".picture[data-painted]").length === 2`)
	must(h.WireEye(engine.Dad(), "spare", nil))
	b.until(`[...document.querySelectorAll(".card.eye")].map((card) => {
		const [red, , blue] = card.querySelector("canvas")?.getContext("2d").getImageData(5, 5, 1, 1).data ?? [];
		return card.querySelector("h2").textContent + (red > 200 ? " red" : blue > 200 ? " blue" : "");
	}).join() === "방 red,desk blue"`)

	h.Park(engine.Dad())
	renew()
	b.click(`[action="/stop/park"] button`)
	b.see(".alerts", "desk may still face the room")
	b.see(`[action="/eyes/certificate"]`, "shows a new certificate")
	b.inspect("cameras-eyes")
	b.until(`window.confirm = () => true`)
	b.click(`[action="/eyes/certificate"] button`)
	b.gone(`[action="/eyes/certificate"]`)
	b.click(`[action="/stop/park"] button`)
	b.see("#notice", "Cameras parked: 1 of 2.")
}
