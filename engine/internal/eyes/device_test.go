package eyes

import (
	"bytes"
	"context"
	"image/color"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/internal/lan/lantest"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin/netns"
	"oriel/hands/video"
)

func TestLookKeepsShapeAndColour(t *testing.T) {
	t.Parallel()
	for graph, want := range map[string][2]int{
		"s=121x213,format=rgb24":                {122, 214},
		"s=360x288,setsar=16/15,format=yuyv422": {384, 288},
		"s=4000x100,format=yuvj422p":            {1920, 48},
	} {
		d := openEye(t, Source{Format: " LAVFI ", Input: "color=0x20C040:r=10:" + graph + "\n"}, patient)
		shot := look(t, d)
		if got := d.state().layout; [2]int{got.width, got.height} != want || !shows(t, shot, green) {
			t.Errorf("%s: %d×%d, want %v; right colour: %v", graph, got.width, got.height, want, shows(t, shot, green))
		}
		d.Close()
	}
}

func TestFileLoopsAtItsRealPace(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "12:30 거실.mp4")
	run(t, "ffmpeg", "-f", "lavfi", "-i", "color=0x20C040:s=160x90:r=60:d=0.5,format=rgb24", "-f", "lavfi", "-i", "sine=d=0.5",
		"-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709", path)
	began, ffmpeg := time.Now(), newSpy(t)
	r := record(t, ffmpeg.open(t, Source{Input: path}))
	need.Eventually(t, "the file has looped", func() bool { return r.Length() > 2*time.Second })
	if length, took := r.Length(), time.Since(began); length > took+time.Second {
		t.Errorf("%v played in %v", length, took)
	}
	if !shows(t, look(t, r.device), green) {
		t.Error("a BT.709 file changed colour")
	}
	if starts := strings.Count(ffmpeg.log(), path); starts != 1 {
		t.Errorf("the file was opened %d times", starts)
	}
}

func TestStillPictureIsAnEyeOnDiskAndAtASnapshotAddress(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "now.jpg")
	show := func(graph string) {
		run(t, "ffmpeg", "-f", "lavfi", "-i", graph, "-frames:v", "1", filepath.Join(dir, "next.jpg"))
		must(t, os.Rename(filepath.Join(dir, "next.jpg"), path))
	}
	show("color=red:s=160x120")
	onDisk := openEye(t, Source{Input: path}, patient)
	record(t, onDisk)
	onDisk.Close()

	camera := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer camera.Close()
	d := openEye(t, Source{Input: camera.URL + "/now.jpg?password=hunter"}, patient)
	r := record(t, d)
	show("color=blue:s=320x240")
	<-r.Done()
	wantError(t, r.Err(), "changed size")
	probe(t, r.path)
	if !shows(t, look(t, d), blue) {
		t.Error("the look shows an earlier snapshot")
	}
}

func TestPasswordOpensTheCameraAndGoesNowhereElse(t *testing.T) {
	t.Parallel()
	webcam, rtsp := startWebcam(t), startRTSP(t, rtspCamera{}).address
	for input, want := range map[string]color.RGBA{
		webcam.source().Input:                        red,
		webcam.URL + "/?user=dad&password=hunter'2":  red,
		"RTSP://dad:hunter%272@" + rtsp + "/stream1": blue,
	} {
		ffmpeg := newSpy(t)
		d := ffmpeg.open(t, Source{Input: input})
		if !shows(t, look(t, d), want) {
			t.Errorf("%s shows the wrong colour", input)
		}
		d.Close()
		d = ffmpeg.open(t, Source{Input: strings.Replace(input, "hunter", "hunter9", 1)})
		_, err := d.Look(t.Context(), video.View{})
		wantError(t, err, "check the user name and password")
		d.Close()
		if strings.Contains(ffmpeg.log(), "hunter") {
			t.Errorf("the password is in argv: %s", ffmpeg.log())
		}
	}
}

func TestEyeThatCannotOpenSaysWhy(t *testing.T) {
	t.Parallel()
	for words, source := range map[string]Source{
		"has no input":      {},
		"does not exist":    {Input: filepath.Join(t.TempDir(), "video0"), Format: "v4l2"},
		"is a folder":       {Input: t.TempDir()},
		"it has no video":   {Input: "sine", Format: "lavfi"},
		"nonsense":          {Input: "0", Format: "nonsense"},
		"write / as %2F":    {Input: "rtsp://dad:12/hunter@127.0.0.1/"},
		"on one line":       {Input: "rtsp://dad:hunter@127.0.0.1/\nfile x"},
		"is not an address": {Input: "rtsp://dad:hunter@127.0.0.1:port/"},
	} {
		d := openEye(t, source, patient)
		_, err := d.Look(t.Context(), video.View{})
		wantError(t, err, words)
		d.Close()
	}
	d := Open(filepath.Join(t.TempDir(), "ffmpeg"), new(Pins), withSound)
	defer d.Close()
	_, err := d.Look(t.Context(), video.View{})
	wantError(t, err, "ffmpeg is not installed")
}

func TestLostCameraIsReportedAndPickedUpAgain(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"went away", "froze"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			camera, limits := startWebcam(t), patient
			limits.away = 500 * time.Millisecond
			lost := &camera.unplugged
			if fault == "froze" {
				lost, limits.freeze = &camera.frozen, 3*time.Second
			}
			d := openEye(t, camera.source(), limits)
			r := record(t, d)
			lost.Store(true)
			<-r.Done()
			told := fault
			if fault == "went away" && strings.Contains(r.Err().Error(), "does not open") { // a try to open it again came first
				told = "does not open"
			}
			wantError(t, r.Err(), told)
			probe(t, r.path)
			_, err := d.Look(t.Context(), video.View{})
			wantError(t, err, `Eye "door" has no picture`)

			camera.colour.Store(&blue)
			lost.Store(false)
			need.Eventually(t, "the camera is back", func() bool { return d.Trouble() == nil })
			if !shows(t, look(t, d), blue) {
				t.Error("the look shows a frame from before the loss")
			}
		})
	}
}

func TestRefusedPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	rtsp, webcam := startRTSP(t, rtspCamera{}), startWebcam(t)
	for input, tries := range map[string]*atomic.Int32{
		"rtsp://dad:hunter@" + rtsp.address:                            &rtsp.wrong,
		strings.Replace(webcam.source().Input, "hunter", "hunter9", 1): &webcam.wrong,
	} {
		d := openEye(t, Source{Input: input}, patient)
		<-d.released
		wantError(t, d.Trouble(), "check the user name and password")
		if tries.Load() != 1 {
			t.Errorf("%s was sent %d wrong passwords", d.source.Shown(), tries.Load())
		}
	}
}

func TestPictureNeverDependsOnTheSound(t *testing.T) {
	t.Parallel()
	limits := patient
	limits.sound = 500 * time.Millisecond
	for name, camera := range map[string]rtspCamera{
		"an unknown codec":     {sound: "G729X/8000", soundPackets: 1 << 30},
		"never sent":           {sound: "PCMA/8000"},
		"its setup is refused": {sound: "PCMA/8000", refusesSound: true},
		"it stops":             {sound: "PCMA/8000", soundPackets: 25},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := openEye(t, startRTSP(t, camera).source(), limits)
			if !shows(t, look(t, d), blue) {
				t.Error("it shows the wrong colour")
			}
			r := record(t, d)
			need.Eventually(t, "it records on", func() bool { return r.Length() > 2*time.Second })
			r.Stop()
			must(t, r.Err())
			probe(t, r.path)
		})
	}
	film := run(t, "ffmpeg", "-f", "lavfi", "-i", "color=s=64x64:d=1", "-f", "lavfi", "-i", "sine=d=1", "-c:a", "aac", "-f", "matroska", "-write_crc32", "0", "-")
	path := filepath.Join(t.TempDir(), "film.mkv")
	must(t, os.WriteFile(path, bytes.Replace(film, []byte("A_AAC"), []byte("A_XYZ"), 1), 0o600))
	look(t, openEye(t, Source{Input: path}, limits))
	d := openEye(t, Source{Format: "lavfi", Input: "color=s=64x64", Sound: "unplugged", SoundFormat: "lavfi"}, limits)
	look(t, d)
	wantError(t, d.SoundTrouble(), "its sound does not open")
}

func TestSelfSignedCamerasInTheHouse(t *testing.T) {
	t.Parallel()
	webcam := startWebcam(t)
	secure := httptest.NewTLSServer(webcam)
	t.Cleanup(secure.Close)
	rtsps := startRTSP(t, rtspCamera{tls: secure.TLS})
	input := strings.Replace(secure.URL, "://", "://dad:"+password+"@", 1)
	if !shows(t, look(t, openEye(t, rtsps.source(), patient)), blue) || !shows(t, look(t, openEye(t, Source{Input: input}, patient)), red) {
		t.Error("a camera shows the wrong colour")
	}
	must(t, Park(t.Context(), new(Pins), Source{ParkURL: input}))
}

func TestSloppyMultipart(t *testing.T) {
	t.Parallel()
	const mixed = "multipart/x-mixed-replace"
	for name, framing := range map[string]framing{
		"another boundary": {mixed + ";boundary=--one", "--two\r\nContent-Type: image/jpeg\r\n\r\n%[2]s\r\n"},
		"no dashes or CR":  {mixed + "; boundary=frame", "frame\nContent-type:image/jpg\nContent-length:%d\n\n%s"},
		"a wrong length":   {mixed, "--frame\r\nContent-Length: 1%d\r\n\r\n%s\x00\x00\r\n\r\n"},
		"no framing":       {"application/octet-stream", "%[2]s"},
	} {
		camera := startWebcam(t)
		camera.framing.Store(&framing)
		d := openEye(t, camera.source(), patient)
		look(t, d)
		camera.colour.Store(&blue)
		need.Eventually(t, name+" shows blue", func() bool { return shows(t, look(t, d), blue) })
		if visits := camera.visits.Load(); visits != 1 {
			t.Errorf("%s: opened %d times", name, visits)
		}
		d.Close()
	}
}

func TestOtherStreamsOverHTTP(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run(t, "ffmpeg", "-f", "lavfi", "-i", "color=blue:s=160x120:d=2", "-f", "mp4", filepath.Join(dir, "film"))
	stream := run(t, "ffmpeg", "-i", filepath.Join(dir, "film"), "-c", "copy", "-f", "mpegts", "-")
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(dir)))
	routes.Handle("/moved", http.RedirectHandler("/live", http.StatusFound))
	routes.HandleFunc("/live", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(stream) })
	camera := httptest.NewServer(routes)
	defer camera.Close()
	for _, path := range []string{"/film", "/live", "/moved"} {
		d := openEye(t, Source{Input: camera.URL + path}, patient)
		need.Eventually(t, path+" gives a frame", func() bool { return !d.state().newest.IsZero() })
		d.Close()
	}
}

func TestCamerasByTheirLocalName(t *testing.T) {
	t.Parallel()
	need.Program(t, "ffmpeg")
	if !netns.Enter(t) {
		return
	}
	lantest.Announce(t, "camera.local", "127.0.0.1")
	for _, source := range []Source{startWebcam(t).source(), startRTSP(t, rtspCamera{}).source()} {
		source.Input = strings.Replace(source.Input, "127.0.0.1", "Camera.local", 1)
		must(t, Reachable(t.Context(), new(Pins), source))
		look(t, openEye(t, source, patient))
	}
}

func TestDeviceOpensOnlyWithItsKeysAndTakesSoundFromAnother(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "card")
	run(t, "ffmpeg", "-f", "lavfi", "-i", "color=blue:s=96x64:r=10:d=1", "-pix_fmt", "yuyv422", "-f", "rawvideo", path)
	source, err := Source{Input: path, Format: "rawvideo", Size: "96 X 64", Rate: "10fps", PixelFormat: "YUY2", Sound: "sine", SoundFormat: "lavfi"}.Tidy()
	must(t, err)
	d := openEye(t, source, patient)
	r := record(t, d)
	if !shows(t, look(t, d), blue) {
		t.Error("it shows the wrong colour")
	}
	r.Stop()
	if got := probe(t, r.path).codecs; got != "h264 yuv420p, aac" {
		t.Errorf("recorded %s", got)
	}
}

func TestKeysReachEachKindOfDevice(t *testing.T) {
	card := Source{Input: "/dev/null", Size: "1280x720", Rate: "60", PixelFormat: "mjpeg", Sound: "hw:1,0"}
	mac := Source{Input: "0:0", Format: "avfoundation", PixelFormat: "nv12", Sound: "USB Audio"}
	for want, c := range map[string]struct {
		source Source
		sound  bool
	}{
		"-f v4l2 -video_size 1280x720 -framerate 60 -input_format mjpeg -timestamps abs": {card, true},
		"-f avfoundation -framerate 30 -pixel_format nv12 -i 0:USB Audio":                {mac, true},
		"-f avfoundation -framerate 30 -pixel_format nv12 -i 0:none":                     {mac, false},
	} {
		opening, err := c.source.opening(t.Context(), new(Pins), c.sound)
		if got := strings.Join(opening.args, " "); err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
	if got := strings.Join(card.soundArgs("linux"), " "); !strings.HasSuffix(got, "-f alsa -isync 0 -i hw:1,0") {
		t.Errorf("the card's sound opens with %q", got)
	}
}

func TestSilentCameraTimesOut(t *testing.T) {
	t.Parallel()
	camera, limits := startWebcam(t), patient
	camera.frozen.Store(true)
	limits.open = 300 * time.Millisecond
	_, err := openEye(t, camera.source(), limits).Look(t.Context(), video.View{})
	wantError(t, err, "sent nothing within 0.3 s")
}

func TestFrameOlderThanASecondIsNotShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &Device{limits: standardLimits, deviceState: deviceState{newest: time.Now(), changed: make(chan struct{})}}
		time.Sleep(time.Second - time.Nanosecond)
		must(t, d.awaitFrame(t.Context(), time.Second))
		time.Sleep(time.Nanosecond)
		_, err := d.Look(t.Context(), video.View{})
		wantError(t, err, "has sent no picture for 8 s")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err = d.Look(ctx, video.View{})
		wantError(t, err, "no new picture in time")

		time.AfterFunc(time.Second/2, func() { d.update(func() { d.newest = time.Now() }) })
		must(t, d.awaitFrame(t.Context(), time.Second))
	})
}

func TestCloseEndsEvenStoppedProcesses(t *testing.T) {
	t.Parallel()
	ffmpeg := newSpy(t)
	d := ffmpeg.open(t, withSound)
	r := record(t, d)
	pids := []int{ffmpeg.pid(t, 0), ffmpeg.pid(t, 1)}
	for _, pid := range pids {
		group, err := syscall.Getpgid(pid)
		must(t, err)
		must(t, syscall.Kill(-group, syscall.SIGSTOP))
	}
	d.Close()
	for _, pid := range pids {
		if syscall.Kill(pid, 0) == nil {
			t.Errorf("ffmpeg %d outlived Close", pid)
		}
	}
	<-r.Done()
	must(t, r.Err())
	probe(t, r.path)
	_, err := d.Look(t.Context(), video.View{})
	wantError(t, err, "is closed")
}
