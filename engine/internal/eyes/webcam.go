package eyes

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"oriel/engine/internal/lan"
)

// maxJPEG is well above an 8K picture's size.
const maxJPEG = 32 << 20

// cameraClient uses no proxy and follows no redirect: either would take the
// password elsewhere, and a camera's sign-in page would pass for success.
func cameraClient(pins *Pins, via string) *http.Client {
	dialTLS := func(ctx context.Context, _, host string) (net.Conn, error) { return pins.dial(ctx, via, host) }
	return &http.Client{
		Transport:     &http.Transport{DialContext: lan.Dial, DialTLSContext: dialTLS, DisableKeepAlives: true, DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// get asks first without the password: a camera that takes digest must never be sent it in the clear.
func get(ctx context.Context, pins *Pins, via string, address url.URL) (*http.Response, error) {
	user, client := address.User, cameraClient(pins, via)
	defer client.CloseIdleConnections() // which also gives up a handshake that hangs
	address.User = nil
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20") // as in preset=Face wall
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errors.New("it is not an address")
	}
	answer, err := client.Do(request)
	if err == nil && answer.StatusCode == http.StatusUnauthorized && user != nil {
		_ = answer.Body.Close()
		if err := authorize(request, answer.Header, user); err != nil {
			return nil, err
		}
		answer, err = client.Do(request)
	}
	if err != nil {
		return nil, errors.Unwrap(err) // the outer error quotes the URL
	}
	return answer, nil
}

func refuses(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// webOpening fetches an HTTP camera here, since ffmpeg gives up on multipart that bends
// the rules. It is not ok for what ffmpeg should fetch itself, such as a playlist or a redirect.
func (s Source) webOpening(ctx context.Context, pins *Pins, address *url.URL) (o opening, ok bool, err error) {
	answer, err := get(ctx, pins, s.input(), *address)
	_, unknownName := errors.AsType[*net.DNSError](err)
	_, refused := errors.AsType[Offer](err)
	if network, failed := errors.AsType[*net.OpError](err); unknownName || refused || failed && network.Op == "dial" {
		return opening{}, false, unreachable(address.Host, err)
	} else if err != nil {
		return opening{}, false, nil // ffmpeg takes HTTP that Go does not
	}
	defer func() {
		if !ok {
			_ = answer.Body.Close()
		}
	}()
	kind := strings.ToLower(answer.Header.Get("Content-Type"))
	switch status := answer.StatusCode; {
	case refuses(status):
		return opening{}, false, fmt.Errorf("%w (%d)", ErrRefused, status)
	case status >= 400:
		return opening{}, false, fmt.Errorf("%s answered %d %s; check its input", s.Shown(), status, http.StatusText(status))
	case status >= 300 || strings.Contains(kind, "mpegurl") || strings.Contains(kind, "dash"):
		return opening{}, false, nil
	}
	body := bufio.NewReader(answer.Body)
	start, _ := body.Peek(8)
	o.feed = func(w io.Writer) { _, _ = io.Copy(w, body) }
	o.close, o.piped = func() { _ = answer.Body.Close() }, true
	start = bytes.TrimSpace(start)
	switch {
	case strings.HasPrefix(kind, "multipart") || bytes.HasPrefix(start, []byte("--")) || bytes.HasPrefix(start, jpegStart):
		o.args = strings.Fields("-probesize 32 -analyzeduration 1 -f mpjpeg -i pipe:0")
		o.feed = func(w io.Writer) { reframe(w, body) }
	case bytes.HasPrefix(start, []byte("#EXTM3U")) || answer.ContentLength >= 0 && answer.Header.Get("Accept-Ranges") == "bytes":
		return opening{}, false, nil // a playlist, or a file in which ffmpeg may need to seek
	default:
		o.args = slices.Concat(s.forced(), []string{"-analyzeduration", analyzeMicroseconds, "-protocol_whitelist", "pipe", "-i", "pipe:0"})
	}
	return o, true, nil
}

var jpegStart = []byte{0xFF, 0xD8, 0xFF}

// reframe finds the pictures by their own markers, whatever lies between them, and writes multipart as it should be.
func reframe(w io.Writer, r io.Reader) {
	pictures := bufio.NewScanner(r)
	pictures.Buffer(make([]byte, 256<<10), maxJPEG)
	pictures.Split(new(jpegSplitter).split)
	for pictures.Scan() {
		if _, err := fmt.Fprintf(w, "--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n", len(pictures.Bytes()), pictures.Bytes()); err != nil {
			return
		}
	}
}

// A jpegSplitter remembers how far into a picture it has read.
type jpegSplitter struct{ at int }

func (j *jpegSplitter) split(data []byte, _ bool) (advance int, picture []byte, err error) {
	start := bytes.Index(data, jpegStart)
	if start < 0 {
		return max(0, len(data)-len(jpegStart)), nil, nil
	}
	data = data[start:]
	for j.at = max(j.at, 2); j.at+1 < len(data); {
		marker := data[j.at+1]
		switch {
		case data[j.at] != 0xFF || marker < 0xC0 || marker == 0xFF || marker >= 0xD0 && marker <= 0xD7:
			j.at++
		case marker == 0xD9 || marker == 0xD8: // its end, or the next one's start where a camera leaves that out
			end := j.at + 2*int(marker-0xD8)
			j.at = 0
			return start + end, data[:end], nil
		case j.at+3 >= len(data):
			return start, nil, nil
		default: // a segment with a length, which may hold a whole thumbnail
			j.at += 2 + int(data[j.at+2])<<8 + int(data[j.at+3])
		}
	}
	return start, nil, nil
}
