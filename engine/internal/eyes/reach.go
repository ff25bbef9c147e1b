package eyes

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"oriel/engine/internal/lan"
)

const connectLimit = 3 * time.Second

// tcpPorts has the schemes that a connection can test, with their usual ports.
var tcpPorts = map[string]string{
	"http": "80", "https": "443", "rtsp": "554", "rtsps": "322", "rtmp": "1935", "rtmps": "443", "rtmpts": "443", "tcp": "", "tls": "",
}

// Reachable checks that the input and any park_url are there, with the right certificates, and opens no
// camera. An input that only opening could test, such as AVFoundation's or one
// over UDP, passes.
func Reachable(ctx context.Context, pins *Pins, source Source) error {
	inputErr, parkErr := reachInput(ctx, pins, source), reachPark(ctx, pins, source)
	switch {
	case inputErr != nil && parkErr != nil:
		return sayf("eye %q cannot be opened: %w. Nor can it be parked: %w", source.Name, inputErr, parkErr)
	case inputErr != nil:
		return sayf("eye %q cannot be opened: %w", source.Name, inputErr)
	case parkErr != nil:
		return sayf("eye %q cannot be parked: %w", source.Name, parkErr)
	}
	return nil
}

func reachInput(ctx context.Context, pins *Pins, source Source) error {
	if source.networked() {
		address, err := source.address()
		if err != nil {
			return err
		}
		return connect(ctx, pins, source.input(), address)
	}
	if _, err := source.opening(ctx, pins, false); err != nil {
		return err
	}
	if source.onDisk() && unix.Access(source.path(), unix.R_OK) != nil {
		return fmt.Errorf("this user may not read %s; for a camera on Linux, add the user to the video group", source.Shown())
	}
	return nil
}

func reachPark(ctx context.Context, pins *Pins, source Source) error {
	if source.parkURL() == "" {
		return nil
	}
	address, err := source.parkAddress()
	if err != nil {
		return err
	}
	return connect(ctx, pins, source.parkURL(), address)
}

func connect(ctx context.Context, pins *Pins, via string, address *url.URL) (err error) {
	if _, overTCP := tcpPorts[address.Scheme]; !overTCP || address.Query().Has("listen") {
		return nil
	}
	host := hostPort(address)
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	var conn net.Conn
	if overTLS(address) {
		conn, err = pins.dial(ctx, via, host)
	} else {
		conn, err = lan.Dial(ctx, "tcp", host)
	}
	if err != nil {
		return unreachable(host, err)
	}
	_ = conn.Close() // a camera may have hung up first
	return nil
}

// unreachable words a failure to reach a camera, with its remedy.
func unreachable(host string, err error) error {
	var lookup *net.DNSError
	var network net.Error
	switch {
	case errors.As(err, new(Offer)):
		return err
	case errors.Is(err, syscall.EHOSTUNREACH):
		return fmt.Errorf("there is no route to %s; %s.%s", host, checkCamera, lan.GateAdvice())
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("%s refuses the connection; check the port, and that the camera has this service turned on", host)
	case errors.As(err, &lookup):
		return fmt.Errorf("the name %s is not known; check it, or use the camera's IP address", lookup.Name)
	case errors.As(err, &network) && network.Timeout():
		return fmt.Errorf("%s does not answer; %s", host, checkCamera)
	}
	return fmt.Errorf("%s cannot be reached (%w); %s", host, err, checkCamera)
}

const checkCamera = "check that the camera is on and has this address"
