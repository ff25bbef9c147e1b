package wire

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A message on the pipe: the length of its JSON and of its picture (4 bytes
// each, big-endian), the JSON, the picture.
const (
	headerSize = 8
	maxJSON    = 8 << 20  // The largest program, with its patches, takes two thirds of this.
	maxPicture = 16 << 20 // Noise at 1080p and quality 100 takes a quarter of this.
)

// ErrGarbled is the error for bytes that are no message of this build.
var ErrGarbled = errors.New("garbled message on the hands' pipe")

// ErrUnfit is the error for one message that cannot cross the pipe, which itself stays sound.
var ErrUnfit = errors.New("it does not fit the hands' pipe")

// WriteRequest sends one request in one Write.
func WriteRequest(w io.Writer, request Request) error {
	if request.Sent == 0 {
		request.Sent = BootClock()
	}
	return write(w, request, nil)
}

// ReadRequest returns io.EOF when the pipe ends between messages. With ErrUnfit, the request holds
// enough for Refusal, and the next one can be read.
func ReadRequest(r *bufio.Reader) (request Request, err error) {
	text, _, err := read(r, 0)
	if err != nil {
		return Request{}, err
	}
	if json.Unmarshal(text, &request) == nil {
		return request, nil
	}
	var ids struct{ Turn, Look struct{ ID uint64 } }
	switch err := json.Unmarshal(text, &ids); {
	case err == nil && ids.Turn.ID != 0:
		return Request{Turn: &Turn{ID: ids.Turn.ID}}, ErrUnfit
	case err == nil && ids.Look.ID != 0:
		return Request{Look: &Look{ID: ids.Look.ID}}, ErrUnfit
	}
	return Request{}, ErrGarbled // The decoder's own error could quote a secret.
}

// Refusal is the answer to a turn or a look that cannot be taken. Other requests have none.
func (r Request) Refusal(why error) Event {
	failure := &Failure{Code: "bad_args", Reason: "The hands cannot take this, because " + why.Error() + "."}
	switch {
	case r.Turn != nil:
		return Event{Outcome: &Outcome{ID: r.Turn.ID, Failure: failure}}
	case r.Look != nil:
		return Event{Seen: &Seen{ID: r.Look.ID, Failure: failure}}
	}
	return Event{}
}

// WriteEvent sends one event in one Write. If it does not fit, what remains of it is sent in its
// place.
func WriteEvent(w io.Writer, event Event) error {
	var picture []byte
	if seen := event.seen(); seen != nil {
		picture = seen.JPEG
	}
	err := write(w, event, picture)
	if errors.Is(err, ErrUnfit) {
		return write(w, event.remains(err), nil)
	}
	return err
}

// remains is an event without its picture and its readings, which alone can be unfit. Whoever
// waits for it still gets an answer.
func (e Event) remains(why error) Event {
	if seen := e.seen(); seen != nil {
		reason := "The answer cannot be sent, because " + why.Error() + "."
		*seen = Seen{ID: seen.ID, Failure: &Failure{Code: "bad_args", Reason: reason}}
	}
	if e.Ran != nil {
		e.Ran.Cues = nil
	}
	e.Fired, e.Live = nil, nil
	return e
}

func (e Event) seen() *Seen {
	if e.Outcome != nil {
		return e.Outcome.Seen
	}
	return e.Seen
}

// ReadEvent returns io.EOF when the pipe ends between messages.
func ReadEvent(r *bufio.Reader) (event Event, err error) {
	text, picture, err := read(r, maxPicture)
	if err != nil {
		return Event{}, err
	}
	if json.Unmarshal(text, &event) != nil {
		return Event{}, ErrGarbled
	}
	if seen := event.seen(); seen != nil && len(picture) > 0 {
		seen.JPEG = picture
	}
	return event, nil
}

func write(w io.Writer, message any, picture []byte) error {
	text, err := json.Marshal(message)
	if err != nil {
		return ErrUnfit
	}
	if len(text) > maxJSON || len(picture) > maxPicture {
		return fmt.Errorf("%w: it takes %d MB. Ask for less at once", ErrUnfit, (len(text)+len(picture))>>20)
	}
	frame := make([]byte, 0, headerSize+len(text)+len(picture))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(text)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(picture)))
	_, err = w.Write(append(append(frame, text...), picture...))
	return err
}

func read(r *bufio.Reader, pictureLimit uint32) (text, picture []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, nil, err
	}
	textSize, pictureSize := binary.BigEndian.Uint32(header[:]), binary.BigEndian.Uint32(header[4:])
	if textSize > maxJSON || pictureSize > pictureLimit {
		return nil, nil, fmt.Errorf("%w: it claims %d and %d bytes", ErrGarbled, textSize, pictureSize)
	}
	body := make([]byte, textSize+pictureSize)
	if _, err := io.ReadFull(r, body); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return nil, nil, err
	}
	return body[:textSize], body[textSize:], nil
}
