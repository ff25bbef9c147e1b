package alerts

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"
	"time"

	"oriel/engine/internal/lan"
)

const postLimit = 10 * time.Second

// With no proxy and no redirect, an alert goes only where the owner pointed it.
var client = &http.Client{
	Transport:     &http.Transport{DialContext: lan.Dial, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post sends one message. Its errors quote neither the address nor the answer, since either may hold the secret.
func post(ctx context.Context, c Config, m message) error {
	ctx, cancel := context.WithTimeout(ctx, postLimit)
	defer cancel()
	header, body := m.encode(c.Format)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return failure(whyUnanswered(err))
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return failure(whyUnanswered(err))
	}
	_ = response.Body.Close() // Only the status matters.
	if response.StatusCode/100 != 2 {
		return failure(fmt.Sprintf("answered with status %d. %s", response.StatusCode, remedy(response.StatusCode)))
	}
	return nil
}

type failure string

func (f failure) Error() string { return "The alerts' address " + string(f) }

func remedy(status int) string {
	switch {
	case status/100 == 3:
		return "Oriel follows no redirect, so give the final address."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "Copy the address again, with its token or its user:password@."
	case status == http.StatusTooManyRequests:
		return "The service wants fewer messages for a while."
	case status/100 == 5:
		return "The service is in trouble."
	}
	return "Check the address, and that the format is the service's."
}

func whyUnanswered(err error) string {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &lookup):
		return "has a name that could not be looked up. Check it, and this computer's network."
	case errors.As(err, &certificate):
		return "has a certificate that this computer does not trust."
	case errors.Is(err, http.ErrSchemeMismatch):
		return "does not speak HTTPS. Start it with http://."
	case errors.Is(err, syscall.ECONNREFUSED):
		return "is not listening. Check its port, and that the service is running."
	case errors.Is(err, context.DeadlineExceeded):
		return "did not answer in time."
	}
	return "could not be reached. Check it, and this computer's network." + lan.GateAdvice()
}
