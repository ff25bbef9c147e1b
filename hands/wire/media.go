package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"time"
)

// Media has a path of its own: a private Unix socket, which the hands name in
// Event.Media. The engine writes a Want on it, and the hands write Packets.

// A Want is one byte, and stands until the next. The hands send nothing at zero.
type Want byte

const (
	WantMedia Want = 1 << iota
	WantCoded      // The engine also wants the pictures coded anew, with a key frame every half second.
	WantKey        // The hands are to ask the console for a key frame, once.
)

// A Track says what a Packet holds.
type Track byte

const (
	TrackPicture   Track = iota // The packet is one H.264 access unit in Annex B.
	TrackCoded                  // The packet is the same picture, coded anew.
	TrackSound                  // The packet is SoundSpan of Opus, in stereo.
	TrackGap                    // The packet is empty, and says that some before it were dropped.
	TrackTrouble                // The packet is what ffmpeg said when it could not code.
	TrackUndecoded              // The packet is empty, and says that the decoder makes no picture of what comes.
)

const (
	SoundSpan = 10 * time.Millisecond
	// Silence is SoundSpan of it.
	Silence = "\xf4\xff\xfe"

	// A packet is its track (1 byte), its time (8), the length of its data (4), and the data.
	packetHeaderSize = 13
	maxPacket        = 8 << 20
)

// A Packet is one piece of media.
type Packet struct {
	Track Track
	At    time.Duration // Picture and sound share one clock all through a session.
	Data  []byte
}

// WritePacket takes two writes.
func WritePacket(w io.Writer, p Packet) error {
	header := binary.BigEndian.AppendUint64([]byte{byte(p.Track)}, uint64(p.At))
	_, err := (&net.Buffers{binary.BigEndian.AppendUint32(header, uint32(len(p.Data))), p.Data}).WriteTo(w)
	return err
}

// ReadPacket returns a packet whose data is the caller's to keep.
func ReadPacket(r io.Reader) (Packet, error) {
	var header [packetHeaderSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return Packet{}, err
	}
	size := binary.BigEndian.Uint32(header[9:])
	if size > maxPacket {
		return Packet{}, fmt.Errorf("%w: a packet claims %d bytes", ErrGarbled, size)
	}
	p := Packet{Track(header[0]), time.Duration(binary.BigEndian.Uint64(header[1:])), make([]byte, size)}
	_, err := io.ReadFull(r, p.Data)
	return p, err
}
