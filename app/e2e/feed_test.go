package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"
	"github.com/coder/websocket"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/obstest"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/remoteplay/standin/netns"
	"oriel/hands/video/nal"
	"oriel/relay/relaytest"
)

// A studio is an Oriel with a feed key, and a stand-in that beeps and flashes each second.
type studio struct {
	*rig.Oriel
	t       *testing.T
	console *standin.Console
	address string

	mu   sync.Mutex
	sent []byte   // every picture that the console coded
	keys [][]byte // its key frames
}

func newStudio(t *testing.T, options rig.Options) *studio {
	need.Program(t, "ffmpeg")
	return studioOf(t, rig.Start(t, options))
}

func studioOf(t *testing.T, o *rig.Oriel) *studio {
	s := &studio{Oriel: o, t: t}
	s.console = standin.ForTest(t, standin.Config{Tone: true, SecondHeight: 540, Taps: standin.Taps{Frame: func(f standin.SentFrame) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sent = append(s.sent, f.Data...)
		if f.Key {
			s.keys = append(s.keys, s.sent[len(s.sent)-len(f.Data):])
		}
	}}})
	s.Pair(s.console, "den")
	s.Press("/settings/stream_quality", "value", "360p30")
	s.address = s.FeedAddress()
	return s
}

// awaitPicture waits for the decoder, which needs a key frame too if it has to start again.
func (s *studio) awaitPicture() {
	need.Eventually(s.t, "there is a picture", func() bool { return s.Call(rig.Call{Action: "look", Args: `{"width": 16}`}).Image != nil })
}

// A taking is what one viewer got.
type taking struct {
	file     string
	pictures [][][]byte
	times    []int64 // of the pictures, at 90 kHz
	sounds   int
}

// take reads a feed until it has had so many seconds of pictures.
func take(t *testing.T, feed io.Reader, seconds int64) (got taking) {
	t.Helper()
	var stream bytes.Buffer
	r := &mpegts.Reader{R: io.TeeReader(feed, &stream)}
	if err := r.Initialize(); err != nil || len(r.Tracks()) != 2 {
		t.Fatalf("the feed has no picture and sound: %v", err)
	}
	var times []int64
	nal.OnPicture(r, r.Tracks()[0], func(pts int64, units [][]byte) error {
		times, got.pictures = append(times, pts), append(got.pictures, units)
		return nil
	})
	r.OnDataOpus(r.Tracks()[1], func(int64, [][]byte) error { got.sounds++; return nil })
	for len(times) == 0 || times[len(times)-1]-times[0] < seconds*90000 || got.sounds == 0 {
		if err := r.Read(); err != nil {
			t.Fatalf("the feed ended after %d pictures: %v", len(times), err)
		}
	}
	if !h264.IsRandomAccess(got.pictures[0]) || !slices.IsSorted(times) {
		t.Errorf("the feed begins with no IDR picture, or its times go back: %v", times)
	}
	got.times = times
	got.file = filepath.Join(t.TempDir(), "feed.ts")
	if err := os.WriteFile(got.file, stream.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return got
}

// takeUnbroken takes a new feed, and another if a loaded machine made it skip.
func (s *studio) takeUnbroken(seconds int64) (got taking) {
	need.Eventually(s.t, "a viewer keeps up", func() bool {
		feed := rig.OpenFeed(s.t, s.address)
		defer feed.Close()
		got = take(s.t, feed, seconds)
		return got.times[len(got.times)-1]-got.times[0] < 60*90000
	})
	return got
}

func (s *studio) isConsolesOwn(picture [][]byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return bytes.Contains(s.sent, picture[len(picture)-1])
}

// hasOwnKeyFrame reports whether some MP4 holds one of the console's key frames, with all of its many slices.
func (s *studio) hasOwnKeyFrame(mp4 []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.keys, func(key []byte) bool {
		units := nal.Split(key)
		sample, _ := h264.AVCC(units).Marshal()
		return len(units) > h264.MaxNALUsPerAccessUnit && bytes.Contains(mp4, sample)
	})
}

func (s *studio) awaitViewer(there bool) {
	need.Eventually(s.t, fmt.Sprint("that the feed has a viewer is ", there), func() bool {
		return strings.Contains(s.Get("/").Body, " of the feed</span>") == there
	})
}

// wantInStep judges the median, with room for a loaded machine. The benchmark has the exact figure.
func wantInStep(t *testing.T, file string) {
	t.Helper()
	if !inStep(t, file) {
		t.Error("the picture and the tone are not both there, in step")
	}
}

func inStep(t *testing.T, file string) bool {
	t.Helper()
	offsets := rig.ToneAfterMark(t, file)
	t.Logf("the tone follows the mark by %v", offsets)
	slices.Sort(offsets)
	return len(offsets) >= 2 && offsets[len(offsets)/2].Abs() <= 100*time.Millisecond
}

func wantEnd(t *testing.T, feed io.Reader, when string) {
	t.Helper()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(io.Discard, feed)
	}()
	select {
	case <-ended:
	case <-time.After(40 * time.Second):
		t.Fatal("the feed goes on " + when)
	}
}

func TestFeed(t *testing.T) {
	t.Parallel()
	sideBySide(t, map[string]func(*testing.T){
		"the console's own stream, early and late, through the relay": func(t *testing.T) {
			s := newStudio(t, rig.Options{Flags: []string{"--log-level", "debug"}})
			s.InstallRelay(relaytest.Start(t))
			early := rig.OpenFeed(t, s.address)
			s.Solo("den", 5)
			first := take(t, early, 1)
			late := s.takeUnbroken(4)
			if !s.isConsolesOwn(first.pictures[0]) || !s.isConsolesOwn(late.pictures[len(late.pictures)-1]) {
				t.Error("the pictures were coded again")
			}
			wantInStep(t, late.file)
			s.Press("/stop")
			wantEnd(t, early, "after a stop")

			_, key, _ := strings.Cut(s.address, "key=")
			log, _ := os.ReadFile(filepath.Join(s.Dir, "oriel.log"))
			if kept := s.Output() + string(log) + s.Get("/activity.jsonl").Body + s.Get("/receipts.jsonl").Body; strings.Contains(kept, key) {
				t.Error("the key is on the record")
			}
		},
		"hands under another account than Oriel's": func(t *testing.T) {
			if os.Geteuid() != 0 {
				t.Skip("only root has two accounts to run under")
			}
			const nobody = "65534"
			sshd := relaytest.Start(t)
			o := rig.New(t, rig.Options{NoRace: true, Under: []string{need.Program(t, "setpriv"), "--reuid", nobody, "--regid", nobody, "--clear-groups"}})
			err := exec.Command("chown", "-R", nobody, filepath.Dir(o.Home), filepath.Dir(sshd.Home)).Run()
			if err = errors.Join(err, os.Chmod(filepath.Dir(rig.Binary(t)), 0o755)); err != nil {
				t.Fatal(err)
			}
			o.Serve()
			o.Press("/signin", "pin", rig.PIN)
			o.InstallRelay(sshd)
			s := studioOf(t, o)
			s.Solo("den", 5)
			s.awaitPicture()
			if said := o.Output(); strings.Contains(said, "no feed") {
				t.Fatal(said)
			}
			take(t, rig.OpenFeed(t, s.address), 0)
		},
		"the console's own slices, in the feed, the page and the recording": func(t *testing.T) {
			s := newStudio(t, rig.Options{})
			s.Press("/settings/record_play", "value", "on")
			feed := rig.OpenFeed(t, s.address)
			page, _, err := websocket.Dial(t.Context(), s.Page+"/stream/picture", &websocket.DialOptions{ //nolint:bodyclose // Dial does
				HTTPClient: s.Dad(), HTTPHeader: http.Header{"Origin": {s.Page}},
			})
			if err != nil {
				t.Fatal(err)
			}
			defer page.CloseNow() //nolint:errcheck // it may have ended
			page.SetReadLimit(-1)
			s.Solo("den", 5)
			_, _, _ = page.Read(t.Context()) // the media type
			_, played, _ := page.Read(t.Context())
			fed, _ := h264.AVCC(take(t, feed, 0).pictures[0]).Marshal()
			if !s.hasOwnKeyFrame(fed) || !s.hasOwnKeyFrame(played) {
				t.Errorf("the console's key frame is in the feed: %v, and in the page: %v", s.hasOwnKeyFrame(fed), s.hasOwnKeyFrame(played))
			}
			need.Eventually(t, "it is in the recording", func() bool { return s.hasOwnKeyFrame([]byte(s.Get("/recordings/1/video").Body)) })
		},
		"a reader that stops reading, and comes back": func(t *testing.T) {
			s := newStudio(t, rig.Options{})
			s.Solo("den", 5)
			same, next, none := rig.OpenFeed(t, s.address), rig.OpenFeed(t, s.address), rig.OpenFeed(t, s.address)
			wantPresent := func(feed io.ReadCloser, when string) {
				defer feed.Close()
				got := take(t, feed, 3)
				last := len(got.times) - 1
				if stale := got.times[last-1] - got.times[0]; stale > 2*90000 || !h264.IsRandomAccess(got.pictures[last]) {
					t.Errorf("%s it got %d ms of old pictures, or no key frame after them", when, stale/90)
				}
				// A player that waited the leap out would fall behind again, for ever.
				lines, _ := exec.Command(need.Program(t, "ffmpeg"), "-v", "quiet", "-nostdin", "-i", got.file, "-an", "-c", "copy", "-f", "framecrc", "-").Output()
				var end int64
				for line := range strings.Lines(string(lines)) {
					_, _ = fmt.Sscanf(line, "0, %d,", &end) // the others are comments
				}
				if end == 0 || end > 3*90000 {
					t.Errorf("%s ffmpeg keeps the gap, and ends at %d ms", when, end/90)
				}
			}
			s.awaitViewer(false)
			wantPresent(same, "in the same session")
			s.Press("/stop")
			awaitLeft(t, s.console)
			wantEnd(t, none, "for a reader that missed the stop")
			s.Solo("den", 5)
			wantPresent(next, "in the next session")

			for range engine.MaxViewers {
				rig.OpenFeed(t, s.address)
			}
			s.awaitViewer(false)
			s.takeUnbroken(1) // one of those that never read makes room
		},
		"a player that throws away what it probes, as OBS does": func(t *testing.T) {
			s := newStudio(t, rig.Options{})
			s.Solo("den", 5)
			s.awaitPicture()
			need.Eventually(t, "it has a key frame to show", func() bool {
				feed := rig.OpenFeed(t, s.address)
				defer feed.Close()
				frames, _ := exec.Command(need.Program(t, "ffprobe"), "-v", "quiet", "-fflags", "nobuffer", "-scan_all_pmts", "0",
					"-select_streams", "v", "-show_entries", "frame=key_frame", "-of", "csv", take(t, feed, 3).file).Output()
				return bytes.Contains(frames, []byte("frame,1"))
			})
		},
		"a console that ignores the request":    func(t *testing.T) { wantCoded(t, func(c *standin.Console) { c.IgnoreKeyFrameRequests(true) }) },
		"a console whose key frames are no IDR": func(t *testing.T) { wantCoded(t, func(c *standin.Console) { c.SetRepair(standin.RepairWithIntra) }) },
		"a redial, and then a revoked key": func(t *testing.T) {
			s := newStudio(t, rig.Options{})
			s.Solo("den", 5)
			feed := rig.OpenFeed(t, s.address)
			s.console.DropSession()
			need.Eventually(t, "the console is dialled again", func() bool { return s.console.Counts().SessionRequests > 1 && s.console.Connected() })
			take(t, feed, 5)
			s.Press("/faces/1/revoke")
			wantEnd(t, feed, "with a revoked key")
			if got := s.Get(strings.TrimPrefix(s.address, s.Page)); got.Status != http.StatusUnauthorized || s.Status().Play == nil {
				t.Errorf("the revoked key got %d, or play has ended", got.Status)
			}
		},
		"the practice console, coded only while someone watches": func(t *testing.T) {
			ffmpeg := need.Program(t, "ffmpeg")
			rig.NeedProcesses(t)
			o := rig.Start(t, rig.Options{})
			o.Solo("practice", 5)
			idle := len(rig.Family(o.PID()))
			feed := rig.OpenFeed(t, o.FeedAddress())
			said, _ := exec.Command(ffmpeg, "-nostdin", "-i", take(t, feed, 1).file, "-f", "null", "-").CombinedOutput()
			wantPhrases(t, string(said), "Video: h264", "1280x720", "Audio: opus", "stereo")
			feed.Close()
			need.Eventually(t, "the coders have gone", func() bool { return len(rig.Family(o.PID())) == idle })
		},
		"no ffmpeg, or one that cannot code": func(t *testing.T) {
			broken := standInProgram(t, "ffmpeg", `echo "Unknown encoder 'libx264'" >&2; exit 1`)
			for path, says := range map[string]string{t.TempDir(): "needs ffmpeg", filepath.Dir(broken): "Unknown encoder"} {
				o := rig.Start(t, rig.Options{Env: []string{"PATH=" + path}})
				o.Solo("practice", 5)
				got := o.Get(strings.TrimPrefix(o.FeedAddress(), o.Page))
				if got.Status != http.StatusConflict || !strings.Contains(got.Body, says) {
					t.Errorf("the feed answered %d: %.200s", got.Status, got.Body)
				}
				o.Do("look", "{}")
			}
		},
	})
}

func wantCoded(t *testing.T, spoil func(*standin.Console)) {
	s := newStudio(t, rig.Options{})
	early := rig.OpenFeed(t, s.address)
	s.Solo("den", 5)
	take(t, early, 0)
	go io.Copy(io.Discard, early) //nolint:errcheck // it only keeps the viewer up to date
	s.awaitPicture()
	spoil(s.console)
	var late taking
	need.Eventually(t, "no key frame of the console's is still on its way", func() bool {
		late = s.takeUnbroken(6)
		return !s.isConsolesOwn(late.pictures[0])
	})
	wantInStep(t, late.file)
}

func TestOBSRecordsTheFeedAndPicksItUpAgain(t *testing.T) {
	t.Parallel()
	if !netns.Enter(t) {
		return
	}
	s := newStudio(t, rig.Options{NoRace: true})
	s.Press("/settings/stream_quality", "value", "360p60") // a flash shows up to a frame late at the console, and again in OBS
	host, _, _ := strings.Cut(strings.TrimPrefix(s.Page, "http://"), ":")
	obs := obstest.Start(t, host)
	obs.AddMediaSource(s.address)
	s.Solo("den", 5)
	obs.AwaitMedia(500)
	// OBS skips frames when it is short of CPU.
	recordsInStep := func() bool { return inStep(t, obs.Record(4500)) }
	need.Eventually(t, "a first recording has the picture and the tone in step", recordsInStep)
	s.Press("/stop")
	s.Shutdown()
	s.Serve()
	s.Solo("den", 5)
	obs.AwaitMedia(1000)
	s.console.DropSession()
	need.Eventually(t, "the console is dialled again", func() bool { return s.console.Counts().SessionRequests > 2 && s.console.Connected() })
	need.Eventually(t, "so has one after the redial", recordsInStep)

	// On another scene OBS hangs up, asks again, and then reads no more.
	obs.ShowMedia(false)
	s.awaitViewer(false)
	s.awaitViewer(true)
	s.awaitViewer(false)
	time.Sleep(5 * time.Second)
	obs.ShowMedia(true)
	played, at := 0.0, -1.0
	need.Eventually(t, "OBS leaps to the present", func() bool {
		before := at
		if at = obs.MediaAt(); before > 0 && at-before < 5000 {
			played += at - before
		}
		return before > 0 && at-before >= 5000
	})
	if played > 3000 {
		t.Errorf("it first played %.0f ms of the past", played)
	}
}
