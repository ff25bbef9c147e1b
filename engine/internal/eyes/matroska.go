package eyes

import (
	"bytes"
	"errors"
	"image"
	"io"

	"github.com/at-wat/ebml-go"
)

// The ffmpeg that holds a device writes Matroska: a header, and then one cluster for each
// uncompressed frame or run of sound. The ffmpeg that records a watch reads the same.
const (
	videoTrack = 1
	soundTrack = 2
)

var errStream = errors.New("ffmpeg sent a stream that Oriel cannot read")

// A layout is what a stream's header says.
type layout struct {
	header        []byte
	width, height int
	sound         bool

	connection int  // which opening of the device it came from, counted from 1
	untimed    bool // the source's own times cannot be trusted
}

// A packet is one frame, or one run of sound.
type packet struct {
	track uint64
	ms    int64 // the source's own time
	data  []byte
}

// readUntilStop reads a stream into v, up to the end of the first element whose field is tagged "stop".
func readUntilStop(r io.Reader, v any, options ...ebml.UnmarshalOption) error {
	switch err := ebml.Unmarshal(r, v, append(options, ebml.WithMaxLeafElementSize(2*maxSide*maxSide))...); {
	case errors.Is(err, ebml.ErrReadStopped):
		return nil
	case err == nil, errors.Is(err, io.ErrUnexpectedEOF):
		return io.EOF
	}
	return errStream
}

// readLayout reads a stream's header.
func readLayout(r io.Reader) (layout, error) {
	var header bytes.Buffer
	var stream struct {
		Segment struct {
			Tracks struct {
				TrackEntry []struct {
					Video struct{ PixelWidth, PixelHeight uint64 }
				}
			} `ebml:"Tracks,stop"`
		}
	}
	// A newer ffmpeg may describe its tracks with elements that the library does not know.
	if err := readUntilStop(io.TeeReader(r, &header), &stream, ebml.WithIgnoreUnknown(true)); err != nil {
		return layout{}, err
	}
	tracks := stream.Segment.Tracks.TrackEntry
	if len(tracks) == 0 {
		return layout{}, errStream
	}
	width, height := tracks[0].Video.PixelWidth, tracks[0].Video.PixelHeight
	if min(width, height) == 0 || max(width, height) > maxSide || (width|height)&1 != 0 {
		return layout{}, errStream
	}
	return layout{header: header.Bytes(), width: int(width), height: int(height), sound: len(tracks) > 1}, nil
}

// A cluster holds blocks, whose times count from its own.
type cluster struct {
	Timestamp   uint64
	SimpleBlock []ebml.Block
	BlockGroup  []struct{ Block ebml.Block }
}

// readCluster reads the packets of the next cluster.
func readCluster(r io.Reader) (packets []packet, err error) {
	var stream struct {
		Cluster cluster `ebml:"Cluster,stop"`
	}
	err = readUntilStop(r, &stream)
	blocks := stream.Cluster.SimpleBlock
	for _, group := range stream.Cluster.BlockGroup {
		blocks = append(blocks, group.Block)
	}
	for _, block := range blocks {
		for _, data := range block.Data {
			packets = append(packets, packet{block.TrackNumber, int64(stream.Cluster.Timestamp) + int64(block.Timecode), data})
		}
	}
	return packets, err
}

// write writes the packet as a cluster of its own.
func (p packet) write(w io.Writer) error {
	block := ebml.Block{TrackNumber: p.track, Keyframe: true, Data: [][]byte{p.data}}
	return ebml.Marshal(&struct{ Cluster cluster }{cluster{Timestamp: uint64(max(p.ms, 0)), SimpleBlock: []ebml.Block{block}}}, w)
}

// writeHeader follows the header with padding, which readers skip.
func (l layout) writeHeader(w io.Writer, padding int) error {
	if _, err := w.Write(l.header); err != nil {
		return err
	}
	return ebml.Marshal(&struct{ Void []byte }{make([]byte, padding)}, w)
}

// image shares the packet's memory.
func (l layout) image(p packet) (*image.YCbCr, error) {
	luma := l.width * l.height
	if len(p.data) != luma*3/2 {
		return nil, errStream
	}
	return &image.YCbCr{
		Y: p.data[:luma], Cb: p.data[luma : luma*5/4], Cr: p.data[luma*5/4:],
		YStride: l.width, CStride: l.width / 2,
		SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: image.Rect(0, 0, l.width, l.height),
	}, nil
}

// readFirstFrame reads a stream that has no sound.
func readFirstFrame(r io.Reader) (*image.YCbCr, error) {
	layout, err := readLayout(r)
	if err != nil {
		return nil, err
	}
	packets, err := readCluster(r)
	if len(packets) == 0 {
		return nil, errors.Join(errStream, err)
	}
	return layout.image(packets[0])
}
