package wire

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"oriel/hands/cue"
)

// A message on the pipe: the length of its JSON and of its picture (4 bytes
// each, big-endian), the JSON, the picture.
const (
	headerSize = 8
	maxJSON    = 8 << 20  // the largest program, with its patches, takes two thirds of this
	maxPicture = 16 << 20 // 1080p noise at quality 100 takes a quarter of this
)

// ErrGarbled is the error for bytes that are no message of this build.
var ErrGarbled = errors.New("garbled message on the hands' pipe")

// WriteRequest sends one request in one Write.
func WriteRequest(w io.Writer, request Request) error {
	if request.Sent == 0 {
		request.Sent = BootClock()
	}
	return write(w, request, nil)
}

// ReadRequest returns io.EOF when the pipe ends between messages.
func ReadRequest(r *bufio.Reader) (Request, error) {
	var request Request
	if _, err := read(r, &request, 0); err != nil {
		return Request{}, err
	}
	if request.Input != nil && cue.Patches(request.Input.Program.Cues...) == nil && !request.Input.Program.Valid() {
		return Request{}, fmt.Errorf("%w: an input is past the limits of a sequence", ErrGarbled)
	}
	return request, nil
}

// WriteEvent sends one event in one Write.
func WriteEvent(w io.Writer, event Event) error {
	if event.Seen != nil {
		return write(w, event, event.Seen.JPEG)
	}
	return write(w, event, nil)
}

// ReadEvent returns io.EOF when the pipe ends between messages.
func ReadEvent(r *bufio.Reader) (Event, error) {
	var event Event
	picture, err := read(r, &event, maxPicture)
	if err != nil {
		return Event{}, err
	}
	if event.Seen != nil && len(picture) > 0 {
		event.Seen.JPEG = picture
	}
	return event, nil
}

func write(w io.Writer, message any, picture []byte) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if len(text) > maxJSON || len(picture) > maxPicture {
		return fmt.Errorf("a message of %d bytes is too large for the hands' pipe", len(text)+len(picture))
	}
	frame := make([]byte, 0, headerSize+len(text)+len(picture))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(text)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(picture)))
	_, err = w.Write(append(append(frame, text...), picture...))
	return err
}

func read(r *bufio.Reader, message any, pictureLimit uint32) (picture []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	textSize, pictureSize := binary.BigEndian.Uint32(header[:]), binary.BigEndian.Uint32(header[4:])
	if textSize > maxJSON || pictureSize > pictureLimit {
		return nil, fmt.Errorf("%w: it claims %d and %d bytes", ErrGarbled, textSize, pictureSize)
	}
	body := make([]byte, textSize+pictureSize)
	if _, err := io.ReadFull(r, body); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return nil, err
	}
	if json.Unmarshal(body[:textSize], message) != nil {
		return nil, ErrGarbled // the decoder's own error could quote a secret
	}
	return body[textSize:], nil
}
