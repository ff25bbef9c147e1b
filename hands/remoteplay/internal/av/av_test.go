package av

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/video/nal"
)

// picture has two slices, so a unit in the middle is short too.
func picture(size int) []byte {
	slice := append([]byte{0, 0, 0, 1, nal.TypeSlice}, bytes.Repeat([]byte("picture"), size/14+1)...)
	return slices.Concat(slice, slice)
}

func packets(index uint16, frame []byte) (all []Packet) {
	units, parity := Split(frame, 100)
	for i, unit := range units {
		all = append(all, Packet{Frame: index, Unit: i, Total: len(units), Parity: parity, Payload: unit})
	}
	return all
}

type recorder struct {
	Assembler
	log  []string
	last []byte
}

func record() *recorder {
	r := &recorder{}
	r.OnFrame = func(f Frame) { r.log, r.last = append(r.log, fmt.Sprint(f.Index)), f.Data }
	r.OnLoss = func(first, last uint16) { r.log = append(r.log, fmt.Sprintf("lost %d-%d", first, last)) }
	return r
}

func (r *recorder) add(at time.Time, packets ...Packet) {
	for _, p := range packets {
		r.Add(p, at)
	}
}

func (r *recorder) want(t *testing.T, at time.Time, log ...string) {
	t.Helper()
	r.Expire(at)
	if !slices.Equal(r.log, log) {
		t.Fatalf("got %q, want %q", r.log, log)
	}
}

func TestAnySourceCountOfUnitsGivesTheFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frame, r := picture(rapid.IntRange(0, 4000).Draw(t, "size")), record()
		all := rapid.Permutation(packets(1, frame)).Draw(t, "order")
		enough := all[:len(all)-all[0].Parity]
		r.add(time.Now(), slices.Concat(enough[1:], enough[1:])...)
		if r.last != nil {
			t.Fatal("duplicates made up for a missing unit")
		}
		r.add(time.Now(), enough[0])
		if !bytes.Equal(r.last, frame) {
			t.Fatalf("got %q", r.log)
		}
	})
}

func TestWaitsForStragglers(t *testing.T) {
	start, frame, r := time.Now(), picture(500), record()
	overtaken := packets(65535, frame)
	r.add(start, overtaken[0])
	r.add(start, packets(0, frame)...)
	r.want(t, start.Add(16*time.Millisecond-1))
	r.add(start, overtaken[1:]...)
	r.want(t, start, "65535", "0")

	r.log = nil
	r.add(start, packets(2, frame)...)
	r.want(t, start.Add(16*time.Millisecond-1))
	r.want(t, start.Add(16*time.Millisecond), "lost 1-1", "2")

	r.log = nil
	r.add(start, packets(3, frame)[0])
	r.want(t, start.Add(250*time.Millisecond-1))
	r.want(t, start.Add(250*time.Millisecond), "lost 3-3")
	r.add(start, packets(3, frame)...)
	r.add(start, packets(900, frame)...)
	r.want(t, start.Add(time.Hour), "lost 3-3", "lost 4-899", "900")
}

func TestFrameTooLargeForFEC(t *testing.T) {
	frame, r := picture(40000), record()
	r.add(time.Now(), packets(1, frame)...)
	damaged := packets(2, frame)
	for i := range damaged {
		damaged[i].Parity = 1
	}
	r.add(time.Now(), damaged[1:]...)
	r.want(t, time.Now(), "1", "lost 2-2")
	if !bytes.Equal(r.last, frame) {
		t.Error("the whole frame differs")
	}
}

// FuzzAssembler cuts its input into datagrams at each "||".
func FuzzAssembler(f *testing.F) {
	var seed [][]byte
	for _, p := range slices.Concat(packets(1, picture(150))[1:], packets(3, picture(10))) {
		seed = append(seed, p.Append(nil))
	}
	f.Add(bytes.Join(seed, []byte("||")))
	f.Fuzz(func(t *testing.T, input []byte) {
		r, now := record(), time.Now()
		for datagram := range bytes.SplitSeq(input, []byte("||")) {
			if p, err := Parse(datagram); err == nil {
				now = now.Add(5 * time.Millisecond)
				r.Add(p, now)
				r.Expire(now)
			}
		}
		r.Expire(now.Add(time.Second))
		if !r.Deadline().IsZero() || len(r.last) > maxUnits*1500 {
			t.Errorf("still waiting, or a frame of %d bytes", len(r.last))
		}
	})
}

func FuzzAnnexB(f *testing.F) {
	f.Add(picture(20))
	f.Add([]byte("\x00\x00\x01\x06a\x00\x00\x01\x65b\x00\x00\x01"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var joined []byte
		for _, nal := range NALs(stream) {
			joined = append(joined, nal...)
		}
		if !bytes.Equal(joined, stream) || IsKey(stream) && !bytes.Contains(stream, startCode) {
			t.Errorf("%x came back as %x", stream, joined)
		}
	})
}

// BenchmarkReceive is the client's work on one frame of 720p30 at 10 Mbit/s, the socket aside.
func BenchmarkReceive(b *testing.B) {
	sender, verifier := keys.Derive(nil, [16]byte{}, keys.FromConsole), takion.Verifier{Keys: keys.Derive(nil, [16]byte{}, keys.FromConsole)}
	units, parity := Split(picture(10_000_000/8/30), 1400)
	assembler, datagrams := Assembler{OnFrame: func(Frame) {}}, make([][]byte, len(units))
	b.ReportAllocs()
	for frame, position := uint16(0), uint64(0); b.Loop(); frame++ {
		b.StopTimer()
		for i, unit := range units {
			datagrams[i] = Packet{Frame: frame, Unit: i, Total: len(units), Parity: parity, Payload: unit}.Append(datagrams[i][:0])
			sender.Crypt(position, datagrams[i][headerSize:])
			takion.Sign(sender, position, datagrams[i])
			position += 1424
		}
		b.StartTimer()
		for _, datagram := range datagrams {
			at, err := verifier.Verify(datagram)
			if err != nil {
				b.Fatal(err)
			}
			if p, _ := Parse(datagram); assembler.Wants(p) {
				verifier.Crypt(at, p.Payload)
				assembler.Add(p, time.Time{})
			}
		}
	}
}
