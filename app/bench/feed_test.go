//go:build bench

package bench

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/app/internal/rig"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/video/nal"
)

var drift = flag.Duration("drift", 30*time.Minute, "how long TestFeedDrift plays; it scales with -inputs")

// A stamped reader notes when each transport packet of video came, since a parser knows a frame's end only at the next frame.
type stamped struct {
	in   *bufio.Reader
	ends []time.Time // of each frame so far
}

func (s *stamped) Read(p []byte) (int, error) {
	const packetSize, picturePID, unitStart = 188, 256, 0x40
	n, err := io.ReadFull(s.in, p[:packetSize])
	if err == nil && int(p[1]&0x1F)<<8|int(p[2]) == picturePID {
		if p[1]&unitStart != 0 {
			s.ends = append(s.ends, time.Time{})
		}
		s.ends[len(s.ends)-1] = time.Now()
	}
	return n, err
}

func TestFeedDelay(t *testing.T) {
	c := startConsole(t, busy(t, q720p60))
	h := startHouse(t, c, q720p60, rig.Options{})
	feed := &stamped{in: bufio.NewReaderSize(rig.OpenFeed(t, h.FeedAddress()), 256<<10)}
	h.open()
	r := &mpegts.Reader{R: feed}
	must(t, r.Initialize())
	var lastSlices [][]byte
	nal.OnPicture(r, r.Tracks()[0], func(_ int64, units [][]byte) error {
		lastSlices = append(lastSlices, units[len(units)-1])
		return nil
	})
	for len(lastSlices) < 2**inputs+q720p60.fps {
		must(t, r.Read())
	}
	// The reader was there first, so its n-th frame is the console's. Its last bytes show whether that held.
	var took samples
	c.note(func() {
		for n := q720p60.fps; n < len(lastSlices); n++ {
			if !bytes.Contains(c.frames[n].Data, lastSlices[n][len(lastSlices[n])-8:]) {
				t.Errorf("the reader's frame %d is not the console's", n)
				return
			}
			took.add(feed.ends[n].Sub(c.frames[n].Sent))
		}
	})
	t.Log(took)
	report(t, row{"last packet to a feed reader at 720p60, median", "ms", took.median(), 0, byValue, 5})
}

func TestLateJoin(t *testing.T) {
	c := startConsole(t, standin.Config{Tone: true})
	h := startHouse(t, c, q720p60, rig.Options{})
	address := h.FeedAddress()
	h.open()
	join := func() float64 {
		var took samples
		for range 10 {
			time.Sleep(300 * time.Millisecond)
			asked, whole := time.Now(), false
			feed := rig.OpenFeed(t, address)
			r := &mpegts.Reader{R: feed}
			must(t, r.Initialize())
			nal.OnPicture(r, r.Tracks()[0], func(_ int64, units [][]byte) error {
				whole = h264.IsRandomAccess(units)
				return nil
			})
			for !whole {
				must(t, r.Read())
			}
			took.add(time.Since(asked))
			feed.Close()
		}
		t.Log(took)
		return took.median()
	}
	report(t, row{"a late viewer's first picture, median", "ms", join(), 0, byValue, 1000})
	c.IgnoreKeyFrameRequests(true)
	report(t, row{"a late viewer's first picture with no key frame, median", "ms", join(), 0, byValue, 4000})
}

// flashScript tells when each of the mark's flashes reached the screen, and how many frames a second did.
const flashScript = `
await until("the stream plays", () => document.querySelector("[data-streaming]"));
await pause(3000);
const video = document.querySelector("[data-streaming] video"), canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const Shown = [], began = performance.now();
let lit = true, frames = 0;
while (Shown.length < %d) {
  const frame = await new Promise((done) => video.requestVideoFrameCallback((_, frame) => done(frame)));
  const at = Date.now() + Math.max(frame.expectedDisplayTime - performance.now(), 0), was = lit;
  canvas.drawImage(video, 8, 8, 8, 8, 0, 0, 1, 1);
  lit = canvas.getImageData(0, 0, 1, 1).data[0] > 192; // a key frame is grey there
  if (frames++, lit && !was) Shown.push(at);
}
await tell({ Shown, Rate: (1000 * frames) / (performance.now() - began) });`

func TestPageDelay(t *testing.T) {
	if !besideChiaki(t) {
		return
	}
	for _, program := range []string{rig.Chromium, rig.Firefox} {
		c := startConsole(t, standin.Config{Tone: true})
		h := startHouse(t, c, q720p60, rig.Options{})
		h.open()
		browser := h.Browse(program, "/", fmt.Sprintf(flashScript, max(*inputs/16, 8)))
		var told struct {
			Shown []float64
			Rate  float64
		}
		browser.Next(&told)
		browser.Close()
		h.Shutdown()
		var took samples
		c.note(func() {
			for _, ms := range told.Shown {
				shown, sent := time.UnixMicro(int64(ms*1000)), time.Time{}
				for n, f := range c.frames[1:] {
					if f.Marked && !c.frames[n].Marked && f.Sent.Before(shown) {
						sent = f.Sent
					}
				}
				took.add(shown.Sub(sent))
			}
		})
		t.Logf("%s: %v, at %.0f frames a second", program, took, told.Rate)
		report(t, row{"last packet to the screen at 720p60 in " + program + ", median", "ms", took.median(), 0, byValue, 100})
	}
}

func TestFeedDrift(t *testing.T) {
	const judged = 20 * time.Second
	c := startConsole(t, standin.Config{Tone: true})
	h := startHouse(t, c, q720p60, rig.Options{})
	feed := rig.OpenFeed(t, h.FeedAddress())
	h.open()
	c.Impair(standin.Impairment{Loss: 0.02})
	file, err := os.Create(filepath.Join(t.TempDir(), "feed.ts"))
	must(t, err)
	defer file.Close()
	span := max(scaled(*drift), judged)
	time.AfterFunc(span, func() { feed.Close() })
	began := time.Now()
	if _, err := io.Copy(file, feed); time.Since(began) < span-time.Second {
		t.Fatalf("the feed ended early: %v", err)
	}
	offsets := rig.ToneAfterMark(t, file.Name())
	if len(offsets) < int(span.Seconds())/2 {
		t.Fatalf("only %d flashes had a beep", len(offsets))
	}
	var last samples
	for _, offset := range offsets[len(offsets)-int(judged.Seconds())/2:] {
		last.add(offset)
	}
	t.Log(last)
	report(t, row{fmt.Sprintf("sound against picture after %v with 2%% loss", span), "ms", math.Abs(last.median()), 0, byValue, 45})
}

// watchFeed reads the feed until the session ends.
func (h *house) watchFeed(address string) {
	feed := rig.OpenFeed(h.t, address)
	h.readers.Add(1)
	go func() {
		defer h.readers.Add(-1)
		_, _ = io.Copy(io.Discard, feed) // it ends with the session
	}()
}

func TestFeedCPU(t *testing.T) {
	c := startConsole(t, busy(t, q720p60))
	h := startHouse(t, c, q720p60, rig.Options{})
	bare := c.startBare(q720p60, discard, q720p60.frame()/2).cmd.Process.Pid
	h.open()
	// The decoder is left out: viewers give it no work, and its swings would hide theirs.
	own := func(pid int) []process {
		all := family(t, pid)
		return all[:min(len(all), 2)]
	}
	share := func(pid int) float64 {
		time.Sleep(time.Second)
		before, began := own(pid), time.Now()
		time.Sleep(max(scaled(12*time.Second), 3*time.Second))
		each, sum := coreShares(t, before, own(pid), time.Since(began))
		t.Log(each)
		return sum
	}
	decoding, alone := share(bare), share(h.PID())
	h.watchFeed(h.FeedAddress())
	h.playStream()
	h.watchPage()
	report(t, row{"CPU added by a feed reader and a page at 720p60", "%", share(h.PID()) - alone, decoding, byRatio, 0.25})
}

func TestDelayWithViewers(t *testing.T) {
	c := startConsole(t, busy(t, q720p60))
	h := startHouse(t, c, q720p60, rig.Options{})
	address, page := h.FeedAddress(), dial(t, h.Page)
	var input, stop [2]samples // without and with viewers, in turn
	for round := range max(*inputs/10, 4) {
		with := round % 2
		h.open()
		if with == 1 {
			for range 4 {
				h.watchFeed(address)
			}
			rig.OpenFeed(t, address) // and never read
		}
		time.Sleep(max(scaled(5*time.Second), time.Second)) // until the stuck one's buffers are full
		input[with] = slices.Concat(input[with], h.timeInputs(20))
		h.timeInput(0)
		pause(inputGap, q720p60)
		sent, err := page.post("/stop", "")
		must(t, err)
		stop[with].add(c.reached(pad.State{}).Sub(sent))
		page.answer(t)
	}
	t.Logf("inputs: %v\nwith viewers: %v\nstops: %v\nwith viewers: %v", input[0], input[1], stop[0], stop[1])
	report(t, row{"input with five viewers, one stuck, median", "ms", input[1].median(), input[0].median(), byRatio, 1.2})
	report(t, row{"Stop with five viewers, one stuck, median", "ms", stop[1].median(), stop[0].median(), byRatio, 1.2})
}
