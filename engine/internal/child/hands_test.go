package child

import (
	"bufio"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/wire"
)

// A pipedProcess is hands whose input the test reads, and who say nothing.
type pipedProcess struct {
	Process
	input *io.PipeWriter
}

func (p pipedProcess) Write(b []byte) (int, error) { return p.input.Write(b) }
func (p pipedProcess) Close() error                { return p.input.Close() }

func TestHeartbeatsAndReleasesOvertakeAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe, input := io.Pipe()
		h, gone := New(pipedProcess{input: input}), make(chan struct{})
		defer h.Close()
		close(gone)
		go h.write(nil)
		go h.supervise(true, nil, gone)
		for id := uint64(1); h.Send(wire.Request{Turn: &wire.Turn{ID: id}}) && h.Send(wire.Request{Look: &wire.Look{ID: id}}); id++ {
			synctest.Wait()
		}
		time.Sleep(wire.BeatEvery)
		synctest.Wait()
		if !h.Send(wire.Request{Release: &wire.Release{Epoch: 1}}) {
			t.Fatal("the flood left no room for a release")
		}
		var got [4]wire.Request
		in := bufio.NewReader(pipe)
		for i := range got {
			got[i], _ = wire.ReadRequest(in)
		}
		// The first turn was being written already.
		if got[0].Turn == nil || !got[1].Beat || got[2].Release == nil || got[3].Look == nil {
			t.Errorf("the hands read %+v", got)
		}
	})
}
