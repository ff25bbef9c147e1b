package remoteplay_test

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay"
	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/video/nal"
)

func isKey(u remoteplay.Unit) bool     { return u.Key }
func isDamaged(u remoteplay.Unit) bool { return u.Damaged }

// audit ends the stream and matches each unit with a frame that was sent. A
// unit must be flagged exactly when it is predicted, at some remove, from a frame that went missing.
func (r *rig) audit() (missing int) {
	r.t.Helper()
	r.conn.Close()
	r.Close()
	sent, right := r.sent, map[uint16]bool{}
	for i, u := range r.units {
		skipped := slices.IndexFunc(sent, func(f standin.SentFrame) bool { return bytes.HasSuffix(u.Data, f.Data) })
		if skipped < 0 {
			r.t.Fatalf("unit %d was never sent, or is out of order", i)
		}
		f := sent[skipped]
		broken := !f.Key && !right[f.Index-1-f.Skips]
		sent, missing, right[f.Index] = sent[skipped+1:], missing+skipped, !broken
		if u.Key != f.Key || u.Damaged != broken || len(u.Data) > len(f.Data) != f.Key {
			r.t.Fatalf("unit %d: key %v, damaged %v, %d bytes; want %v, %v, %d", i, u.Key, u.Damaged, len(u.Data), f.Key, broken, len(f.Data))
		}
	}
	return missing
}

// decode returns the first luma value of each picture, and fails on any complaint of ffmpeg's.
func decode(t *testing.T, units []remoteplay.Unit) []byte {
	var stream, complaints bytes.Buffer
	for _, u := range units {
		stream.Write(u.Data)
	}
	size := fmt.Sprintf("%dx%d", units[0].Width, units[0].Height)
	cmd := exec.Command(need.Program(t, "ffmpeg"), "-loglevel", "error", "-f", "h264", "-i", "pipe:0", "-fps_mode", "passthrough", "-f", "rawvideo", "pipe:1")
	cmd.Stdin, cmd.Stderr = &stream, &complaints
	raw, err := cmd.Output()
	each := units[0].Width * units[0].Height * 3 / 2
	if err != nil || complaints.Len() > 0 || len(raw) != len(units)*each {
		t.Fatalf("%d units of %s gave %d bytes: %v %s", len(units), size, len(raw), err, &complaints)
	}
	var luma []byte
	for picture := range slices.Chunk(raw, each) {
		luma = append(luma, picture[0])
	}
	return luma
}

func TestEveryQualityDecodes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config            standin.Config
		height, fps, want int
	}{
		{standin.Config{}, 360, 30, 360}, {standin.Config{}, 540, 60, 540}, {standin.Config{}, 720, 30, 720}, {standin.Config{}, 1080, 60, 1080},
		{standin.Config{Model: "PS4"}, 1080, 30, 720}, {standin.Config{Model: "PS4", Pro: true}, 1080, 30, 1080},
	} {
		t.Run(fmt.Sprintf("%s %dp%d", c.config.Model, c.height, c.fps), func(t *testing.T) {
			r := newRig(t, c.config)
			r.options.Height, r.options.FPS = c.height, c.fps
			r.dial().awaitMore(3)
			if missing, u := r.audit(), r.units[0]; missing > 0 || u.Height != c.want || u.Width != c.want*16/9 {
				t.Errorf("%d frames missing, at %dx%d", missing, u.Width, u.Height)
			}
			decode(t, r.units[:3])
		})
	}
}

func TestLiveSceneFollowsThePadAndChangesSize(t *testing.T) {
	t.Parallel()
	var saved bytes.Buffer
	r := connected(t, standin.Config{SecondHeight: 540, SaveVideo: &saved, Scene: func(img *image.YCbCr, s pad.State) {
		copy(img.Y, bytes.Repeat([]byte{50 + s.R2}, 32*img.YStride))
	}})
	r.awaitMore(1)
	r.conn.Send(pad.State{R2: 150})
	need.Eventually(t, "the press is sent", func() (shown bool) {
		r.locked(func() { shown = len(r.sent) > 0 && r.sent[len(r.sent)-1].Pad.R2 == 150 })
		return shown
	})
	r.SwitchResolution()
	at := r.await("the new size", 0, func(u remoteplay.Unit) bool { return u.Height == 540 })
	r.SetBlocked(true)
	r.awaitMore(3)
	if missing := r.audit(); missing > 0 || !bytes.HasPrefix(saved.Bytes(), slices.Concat(r.units[0].Data, r.units[1].Data)) {
		t.Errorf("%d frames missing, or the saved stream differs", missing)
	}
	for i, luma := range decode(t, r.units[:at]) {
		if want := 50 + int(r.sent[i].Pad.R2); max(int(luma)-want, want-int(luma)) > 8 {
			t.Errorf("picture %d has brightness %d, and was drawn with %d", i, luma, want)
		}
	}
	if last := r.sent[at-1]; last.Sent.Sub(last.Drawn) < 110*time.Millisecond {
		t.Errorf("a picture was sent %v after it was drawn, sooner than any console's", last.Sent.Sub(last.Drawn))
	}
	if after := decode(t, r.units[at:]); r.sent[at-1].Pad.R2 != 150 || after[len(after)-1] > 24 {
		t.Errorf("the press never showed, or blocked content is not black: %v", after)
	}
}

// The values are those of the captures.
func TestTheStandInCodesAsAConsoleDoes(t *testing.T) {
	t.Parallel()
	luck := rand.NewChaCha8([32]byte{})
	for name, config := range map[string]standin.Config{
		"still": {},
		"live":  {Lag: -1, Scene: func(img *image.YCbCr, _ pad.State) { _, _ = luck.Read(img.Y) }}, // it cannot fail
	} {
		t.Run(name, func(t *testing.T) {
			const frames = 30
			r := newRig(t, config)
			r.options.FPS = 30
			r.dial()
			r.awaitMore(frames)
			r.audit()
			var cuts, size int
			for _, f := range r.sent[:frames] {
				for kind, slice := range av.NALs(f.Data) {
					if cuts, size = cuts+1, size+len(slice); kind > nal.TypeIDR || len(slice) > 1800 {
						t.Fatalf("frame %d has a unit of type %d and %d bytes", f.Index, kind, len(slice))
					}
				}
			}
			if key := bytes.Count(r.sent[0].Data, []byte{0, 0, 1}); key <= 50 || size/cuts < 1100 || size < 2_000_000/8*3/4 {
				t.Errorf("a second has %d bytes in %d slices, of which the key frame has %d", size, cuts, key)
			}
			trace := exec.Command(need.Program(t, "ffmpeg"), strings.Fields("-f h264 -i pipe:0 -c copy -bsf:v trace_headers -f null -")...)
			trace.Stdin = bytes.NewReader(r.units[0].Data)
			said, _ := trace.CombinedOutput()
			for field, want := range map[string]int{
				"profile_idc": 77, "entropy_coding_mode_flag": 1, "max_num_ref_frames": 9, "max_num_reorder_frames": 0,
				"video_full_range_flag": 0, "matrix_coefficients": 1, "timing_info_present_flag": 1,
			} {
				if !regexp.MustCompile(fmt.Sprintf(` %s +[01]+ = %d\n`, field, want)).Match(said) {
					t.Errorf("%s is not %d", field, want)
				}
			}
		})
	}
}

// Error correction cannot span such a frame, and the socket must hold all of it.
func TestAFrameOfOver256UnitsArrives(t *testing.T) {
	t.Parallel()
	r := newRig(t, standin.Config{})
	r.options.Height, r.options.FPS = 1080, 30
	r.dial().awaitMore(1)
	r.audit()
	if units, _ := av.Split(r.units[0].Data, 1400); len(units) <= 256 {
		t.Errorf("the key frame is only %d units", len(units))
	}
}

func TestLanternStreams(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Video: standin.Lantern})
	r.awaitMore(3)
	r.conn.RequestKeyFrame()
	at := r.await("a second key frame", 1, isKey)
	r.audit()
	if decode(t, r.units[at:]); len(r.units[at].Data) < 2000 || r.Finished() {
		t.Errorf("a key frame of %d bytes; finished: %v", len(r.units[at].Data), r.Finished())
	}
}

func TestCountersWrapWithThePictureUnbroken(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{KeyPosition: 1<<32 - 30000, FrameIndex: 1<<16 - 10})
	r.awaitMore(20)
	r.AdvanceKeyPosition(1 << 35)
	r.awaitMore(1<<35/(1<<28) + 20)
	if missing := r.audit(); missing > 0 || r.Counts().KeyFrameRequests > 0 || r.sent[9].Index != 0 {
		t.Errorf("%d frames missing, %d key frames asked for", missing, r.Counts().KeyFrameRequests)
	}
}

func TestBadNetworkNeverPassesOffADamagedPicture(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{Seed: 5})
	r.awaitMore(1)
	r.Impair(standin.Impairment{Loss: 0.05, Reorder: 0.05, Duplicate: 0.05})
	r.awaitMore(240)
	r.await("a repair", r.await("damage", 1, isDamaged), func(u remoteplay.Unit) bool { return !u.Damaged })
	// One frame in five loses a source unit, and one in twenty more than its parity covers.
	if missing := r.audit(); missing == 0 || missing > len(r.units)/7 {
		t.Errorf("%d frames missing beside %d whole", missing, len(r.units))
	}
}

func TestKeyFrameIsAskedForUntilItComes(t *testing.T) {
	t.Parallel()
	r := connected(t, standin.Config{})
	r.awaitMore(1)
	r.IgnoreKeyFrameRequests(true)
	r.LoseFrames(6)
	at := r.await("damage", 0, isDamaged)
	need.Eventually(t, "the request is repeated", func() bool { return r.Counts().KeyFrameRequests >= 2 })
	if !r.conn.Health().Damaged {
		t.Error("Health does not show the damage")
	}
	r.IgnoreKeyFrameRequests(false)
	r.await("a key frame", at, isKey)
	if r.conn.Health().Damaged || r.audit() != 6 {
		t.Errorf("damaged: %v; %d frames missing", r.conn.Health().Damaged, r.audit())
	}
}

func TestVideoStartsAtAKeyFrame(t *testing.T) {
	t.Parallel()
	r := newRig(t, standin.Config{})
	r.LoseFrames(1)
	r.dial().awaitMore(2)
	if r.audit() < 2 || !r.units[0].Key {
		t.Error("the first unit came too early")
	}
}

func TestStalledVideoAndOneLoneFrame(t *testing.T) {
	t.Parallel()
	r := newRig(t, standin.Config{})
	r.StallVideo(true)
	heard := r.dial().conn.Health().LastHeard
	need.Eventually(t, "the console is still heard", func() bool { return r.conn.Health().LastHeard.After(heard) })
	if last := r.conn.Health().LastVideo; !last.IsZero() {
		t.Errorf("video at %v during a stall", last)
	}
	r.SendOneFrame()
	r.await("the lone frame", 0, isKey)
	if units := r.received(); len(units) != 1 || !r.conn.Health().LastVideo.Equal(units[0].Arrived) {
		t.Errorf("%d units, and health %+v", len(units), r.conn.Health())
	}
}

func TestBlockedContent(t *testing.T) {
	t.Parallel()
	r := newRig(t, standin.Config{})
	r.SetBlocked(true)
	r.dial()
	for _, blocked := range []bool{true, false, true} {
		r.SetBlocked(blocked)
		need.Eventually(t, fmt.Sprint("blocked is ", blocked), func() bool { return r.conn.Health().Blocked == blocked })
	}
}
