package chiaki

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
)

// A Button presses a key with one write to the X server, so that a benchmark does not charge
// xdotool's work to chiaki.
type Button struct {
	Key    byte // the X key code to press; at first that of Return, which chiaki takes for Cross
	server net.Conn
	xtest  byte // the extension's opcode
}

// CrossButton connects to the client's display.
func (c *Client) CrossButton() (*Button, error) {
	server, err := net.Dial("unix", "@/tmp/.X11-unix/X"+c.display)
	if err != nil {
		return nil, err
	}
	b := &Button{Key: 36, server: server}
	if err := b.greet(); err != nil {
		server.Close()
		return nil, err
	}
	return b, nil
}

// greet opens a little-endian connection to X 11.0 with no credentials, and sends QueryExtension.
func (b *Button) greet() error {
	if _, err := io.WriteString(b.server, "l\x00\x0b\x00\x00\x00\x00\x00\x00\x00\x00\x00"+"\x62\x00\x04\x00\x05\x00\x00\x00XTEST\x00\x00\x00"); err != nil {
		return err
	}
	var setup [8]byte // success (1), unused and version (5), the words that follow (2)
	if _, err := io.ReadFull(b.server, setup[:]); err != nil {
		return err
	}
	rest := make([]byte, 4*int(binary.LittleEndian.Uint16(setup[6:]))+32)
	_, err := io.ReadFull(b.server, rest)
	reply := rest[len(rest)-32:]
	if err != nil || setup[0] != 1 || reply[8] != 1 {
		return errors.Join(errors.New("chiaki: the display gives no XTEST"), err)
	}
	b.xtest = reply[9]
	return nil
}

// Set sends XTEST's FakeInput, and returns without waiting for the effect.
func (b *Button) Set(down bool) error {
	const fakeInput, words, keyPress, keyRelease = 2, 9, 2, 3
	request := [4 * words]byte{b.xtest, fakeInput, words, 0, keyRelease, b.Key}
	if down {
		request[4] = keyPress
	}
	_, err := b.server.Write(request[:])
	return err
}

// Close leaves the display.
func (b *Button) Close() { b.server.Close() }
