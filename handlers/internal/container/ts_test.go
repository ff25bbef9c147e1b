package container

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/engine"
	"oriel/hands/video/nal"
	"oriel/hands/wire"
)

func TestTheFeedsTimesRunOnOverABreak(t *testing.T) {
	var stream bytes.Buffer
	ts, err := NewTS(&stream)
	write := func(at time.Duration) {
		err = errors.Join(err, ts.Write(engine.Piece{At: at, Picture: [][]byte{{0x65, 1}}}))
	}
	write(time.Hour)
	write(time.Hour + time.Second)
	ts.Break()
	write(0) // another session
	ts.Break()
	write(time.Minute)
	write(time.Minute + time.Second)
	_, _ = stream.Write(Filler())
	r := &mpegts.Reader{R: &stream}
	if err := errors.Join(err, r.Initialize()); err != nil {
		t.Fatal(err)
	}
	var got []int64
	nal.OnPicture(r, r.Tracks()[0], func(pts int64, _ [][]byte) error {
		got = append(got, pts/90-tsStart.Milliseconds())
		return nil
	})
	for r.Read() == nil {
	}
	if want := []int64{0, 1000, 66000, 131000, 132000}; !slices.Equal(got, want) {
		t.Errorf("the pictures are at %v, want %v", got, want)
	}
}

func TestAShortGapInTheFeedsSoundIsFilled(t *testing.T) {
	var stream bytes.Buffer
	ts, err := NewTS(&stream)
	err = errors.Join(err, ts.Write(engine.Piece{At: time.Minute, Picture: [][]byte{{0x65, 1}}}))
	for _, ms := range []int{-10, 0, 10, 54, 64, 5000, 5010} {
		err = errors.Join(err, ts.Write(engine.Piece{At: time.Minute + time.Duration(ms)*time.Millisecond, Sound: []byte{0xf4, 1}}))
	}
	r := &mpegts.Reader{R: &stream}
	if err := errors.Join(err, r.Initialize()); err != nil {
		t.Fatal(err)
	}
	var got string
	r.OnDataOpus(r.Tracks()[1], func(pts int64, packets [][]byte) error {
		got += fmt.Sprint(" ", pts/90-tsStart.Milliseconds())
		if string(packets[0]) == wire.Silence {
			got += "s"
		}
		return nil
	})
	for err == nil {
		err = r.Read()
	}
	if want := " 0 10 20s 30s 40s 50 60 5000 5010"; got != want {
		t.Errorf("the sound is at%s, want%s", got, want)
	}
}
