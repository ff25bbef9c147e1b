package eyes

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"oriel/engine/internal/lan"
)

const networkProtocols = "pipe,http,https,httpproxy,tcp,tls,udp,rtp,srtp,srt,rist,crypto,data,rtmp,rtmps,rtmpt,rtmpts,ftp,sftp,mmsh,mmst"

func (s Source) address() (*url.URL, error) {
	if strings.ContainsFunc(s.input(), unicode.IsControl) {
		return nil, errors.New("its input has a line break or tab in it; put the address on one line")
	}
	address, err := parseURL(s.input())
	if err != nil {
		return nil, fmt.Errorf("its input %w", err)
	}
	return address, nil
}

func (s Source) networkOpening(ctx context.Context, pins *Pins, withSound bool) (opening, error) {
	address, err := s.address()
	if err != nil {
		return opening{}, err
	}
	var args []string
	// These arrive faster than they play. Pacing a live camera instead would make it lag.
	if hasExtension(address.Path, ".m3u8", ".mpd", ".mp4", ".mov", ".mkv", ".webm") {
		args = []string{"-re"}
	} else if strings.HasPrefix(address.Scheme, "http") {
		if o, ok, err := s.webOpening(ctx, pins, address); ok || err != nil {
			return o, err
		}
	}
	input, err := s.locate(ctx, address)
	if err != nil {
		return opening{}, err
	}
	options := [][2]string{{"analyzeduration", analyzeMicroseconds}}
	if strings.HasPrefix(address.Scheme, "rtsp") {
		// Over UDP a camera goes on sending long after its viewer has gone.
		options = append(options, [2]string{"rtsp_flags", "prefer_tcp"})
		if !withSound {
			options = append(options, [2]string{"allowed_media_types", "video"})
		}
	}
	if overTLS(address) {
		options = append(options, [2]string{"tls_verify", "0"}) // the tunnel checks the camera's certificate, and shows one of its own
	}
	if !mayHoldSecret(s.input()) && (!overTLS(address) || s.format() != "" && address.Scheme != "rtsps") {
		for _, option := range options {
			args = append(args, "-"+option[0], option[1])
		}
		return opening{args: slices.Concat(args, s.forced(), []string{"-i", input})}, nil
	}
	// A list of one keeps the password out of argv, and forgives an option that goes unused, as tls_verify
	// does with an older ffmpeg's rtsps, or after a redirect to http. It cannot force a format, so ffmpeg probes.
	list := "ffconcat version 1.0\nfile '" + strings.ReplaceAll(input, "'", `'\''`) + "'\n"
	for _, option := range options {
		list += "option " + option[0] + " " + option[1] + "\n"
	}
	args = append(args, "-f", "concat", "-safe", "0", "-auto_convert", "0", "-protocol_whitelist", networkProtocols,
		"-analyzeduration", analyzeMicroseconds, "-i", "pipe:0")
	return opening{args: args, feed: feeding(list)}, nil
}

// locate spells the input for ffmpeg, which knows schemes in lower case only, and on many systems no .local name.
// The tunnel finds such a name itself, and its pin goes by the name.
func (s Source) locate(ctx context.Context, address *url.URL) (string, error) {
	_, authority, rest := split(s.input())
	if host := address.Hostname(); lan.IsLocalName(host) && !overTLS(address) {
		found, err := lan.Resolve(ctx, host)
		if err != nil {
			return "", unreachable(host, err)
		}
		ip := found[0].String()
		if found[0].Is6() {
			ip = "[" + ip + "]"
		}
		at := strings.LastIndex(authority, "@") + 1
		authority = authority[:at] + strings.Replace(authority[at:], host, ip, 1)
	}
	return address.Scheme + "://" + authority + rest, nil
}
