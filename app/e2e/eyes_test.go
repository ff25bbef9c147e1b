package e2e

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
)

func TestEyesOpenOnlyByWordPressOrCard(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	o := startSpied(t, eyeSection("거실 Desk", camera.at("/video"), "")+tvEye)
	open := func(args, word string) rig.Call { return rig.Call{Action: "open_eyes", Args: args, Instruction: word} }
	const desk = `{"eye":" 거실  desk "}`

	o.want("eyes_closed", lookThrough("거실 Desk"), "ask_dad")
	if row := o.awaitRow("gate_refused", "eyes_closed", "거실 Desk"); row.Actor != rig.Label {
		t.Errorf("the refused look is stamped %q", row.Actor)
	}
	o.want("needs_word", open(desk, ""))
	o.want("word_not_found", open(desk, "Have a look"))
	o.want("word_not_for_this", open(desk, o.word("Play Lantern", "play")))
	word := o.word("거실 desk 좀 봐", "eyes", "minutes", "5")
	o.want("too_long", open(`{"eye":"tv","minutes":6}`, word))
	o.want("unknown_eye", open(`{"eye":"`+camera.URL+`/video"}`, word), "거실 Desk, tv")
	o.want("eye_not_in_word", open(`{"eye":"tv"}`, word), "is for 거실 Desk")
	o.want("word_not_for_this", rig.Call{Action: "start_watch", Args: desk, Instruction: word}, "allows looking")
	o.want("bad_args", open(`{"eye":"tv","minuts":5}`, word))
	if starts := o.ffmpegStarts(); starts != "" || camera.visits.Load() > 0 {
		t.Fatalf("a refused open started ffmpeg:\n%s", starts)
	}

	o.want("", open(desk, word))
	o.awaitRow("eyes_opened", "", "5 minutes", word)
	seen := o.awaitPicture("거실 desk")
	if looked := rig.Data[info.Looked](t, seen); looked.SecondsLeft > 300 || looked.Reminder != "" || middleGrey(t, seen)/10 != 6 {
		t.Errorf("the look is %+v, of grey %d", looked, middleGrey(t, seen))
	}
	o.want("eyes_closed", lookThrough("tv"))
	o.want("word_spent", open(`{"eye":"tv"}`, word))
	o.Do("set_setting", `{"key":"spoiler_guard","value":"on"}`)
	wantPhrases(t, o.awaitPicture("거실 Desk").Summary, "speak only of what has been on screen")
	o.Do("close_eyes", "")
	o.awaitRow("eyes_closed", "closed")

	o.Press("/eyes/open", "eye", "tv", "minutes", "2")
	o.awaitPicture("tv")
	o.awaitRow("eyes_opened", "", "tv", "by a press")
	if preview := o.Get("/picture?eye=tv"); !strings.HasPrefix(preview.Body, "\xff\xd8") {
		t.Errorf("the preview answered %d, and no JPEG", preview.Status)
	}

	o.Do("ask_dad", `{"eye":"거실 Desk","minutes":3}`)
	o.want("eyes_closed", lookThrough("거실 Desk"))
	o.ApproveNext()
	o.want("", rig.Call{Action: "await_dad"}, "Dad approved")
	o.awaitPicture("거실 Desk")
	o.awaitRow("eyes_opened", "", "3 minutes", "approving the request")
}

func TestAFileBesideTheConfigurationLoops(t *testing.T) {
	t.Parallel()
	o := startSpied(t, eyeSection("film", "./아빠's film.mp4", ""))
	o.Press("/eyes/open")
	o.want("eye_unavailable", lookThrough("film"), "does not exist")
	film := exec.Command(need.Program(t, "ffmpeg"), "-f", "lavfi", "-i", "color=white:s=160x90:d=0.5", filepath.Join(o.Dir, "아빠's film.mp4"))
	if out, err := film.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if grey := middleGrey(t, o.awaitPicture("film")); grey < 250 {
		t.Errorf("white is shown as %d", grey)
	}
	o.awaitRecorded(o.startWatch(), 1.5)
	o.want("", rig.Call{Action: "status"}, "recording film")
}

func TestEveryStopLetsGoOfTheCamera(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	var outside atomic.Bool
	wallSwitch := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"on":%t}`, outside.Load()) }))
	t.Cleanup(wallSwitch.Close)
	o := startSpied(t, eyeSection("desk", camera.at("/video"), "")+fmt.Sprintf("[stop_switch]\nsource = \"http\"\nurl = %q", wallSwitch.URL))
	post := func(path string) func() { return func() { o.PostSignedOut(path) } }
	for _, end := range []struct {
		name, reason string
		stop, undo   func()
	}{
		{"close_eyes", "closed", func() { o.Do("close_eyes", "") }, nil},
		{"/stop/eyes", "stop_pressed", post("/stop/eyes"), nil},
		{"/stop", "stop_pressed", post("/stop"), nil},
		{"the stop switch", "stop_switch", post("/stop/switch"), func() {
			o.want("stop_switch_on", rig.Call{Action: "open_eyes", Instruction: o.word("Look again", "eyes")})
			o.Press("/switch/off")
		}},
		{"the outside stop switch", "stop_switch", func() { outside.Store(true) }, func() { outside.Store(false) }},
		{"a shutdown", "engine_stopped", func() { o.Shutdown() }, o.Serve},
		// A silent camera gives ffmpeg nothing to write, so no broken pipe tells it that the engine is gone.
		{"SIGKILL", "engine_stopped", func() { camera.frozen.Store(true); o.Kill() }, o.Serve},
	} {
		o.Press("/eyes/open", "eye", "desk")
		o.awaitPicture("desk")
		if camera.viewers.Load() != 1 || len(o.ffmpegs()) != 1 {
			t.Fatalf("before %s the camera has %d viewers, and these ffmpeg run: %v", end.name, camera.viewers.Load(), o.ffmpegs())
		}
		end.stop()
		o.awaitNoFFmpeg()
		need.Eventually(t, "the camera is free after "+end.name, func() bool { return camera.viewers.Load() == 0 })
		if end.undo != nil {
			end.undo()
		}
		o.want("eyes_closed", lookThrough("desk"))
		rows := slices.DeleteFunc(o.Activity(), func(row info.Activity) bool { return !strings.HasPrefix(row.Kind, "eyes_") })
		if last := rows[len(rows)-1]; last.Kind != "eyes_closed" || last.Code != end.reason || len(rows)%2 != 0 {
			t.Errorf("after %s, the last of %d rows is %+v", end.name, len(rows), last)
		}
	}
}

func TestAnUnpluggedCameraIsNeverShownStaleAndComesBack(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	o := startSpied(t, eyeSection("desk", camera.at("/video"), ""))
	o.Press("/eyes/open", "eye", "desk")
	o.Press("/watch/start", "eye", "desk")
	o.awaitPicture("desk")

	camera.unplugged.Store(true)
	need.Eventually(t, "status names the trouble", func() bool { return o.Status().Eyes[0].Trouble != "" })
	if a := o.want("eye_unavailable", lookThrough("desk"), "has no picture"); a.Image != nil {
		t.Error("an old picture came with the refusal")
	}
	wantPhrases(t, o.Get("/").Body, "The recording has lost its camera")

	camera.grey.Store(205)
	camera.unplugged.Store(false)
	if grey := middleGrey(t, o.awaitPicture("desk")); grey/10 != 20 {
		t.Errorf("the first picture after its return has grey %d, want about 205", grey)
	}
	if eye := o.Status().Eyes[0]; eye.Recording == nil || eye.WatchLost != "" {
		t.Fatalf("after a short unplugging the eye is %+v", eye)
	}

	frozen := o.ffmpegs()[0] // the encoder, which is older than the reopened camera's
	if err := syscall.Kill(frozen, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	need.Eventually(t, "the recording is stalled", func() bool { eye := o.Status().Eyes[0]; return eye.Stalled || eye.Recording == nil })
	o.awaitRow("watch_ended", "eye_unavailable", "nothing reached its file")
	probeMovie(t, o.onlyVideo("recordings"))
	o.Shutdown()
	o.Serve()
	wantPhrases(t, o.Get("/").Body, "is no longer being recorded")
	o.Press("/watch/start", "eye", "desk")
	if lost := o.Status().Eyes[0].WatchLost; lost != "" {
		t.Errorf("a new watch leaves the alert %q", lost)
	}
}

func TestEachEyeClosesAlone(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	o := startSpied(t, eyeSection("거실 Desk", camera.at("/video"), "")+tvEye)
	wantOpen := func(desk, tv bool) {
		t.Helper()
		if eyes := o.Status().Eyes; eyes[0].Open != desk || eyes[1].Open != tv {
			t.Fatalf("the eyes are %+v", eyes)
		}
	}
	o.Press("/eyes/open", "eye", "거실 Desk")
	o.Press("/watch/start", "eye", "tv")
	o.awaitPicture("거실 Desk")
	o.Do("close_eyes", `{"eye":"거실 desk"}`)
	wantOpen(false, true)
	need.Eventually(t, "the camera is free", func() bool { return camera.viewers.Load() == 0 })

	o.Press("/eyes/open", "eye", "거실 Desk")
	o.PostSignedOut("/stop/eyes?eye=tv")
	o.awaitRow("watch_ended", "stop_pressed")
	wantOpen(true, false)
	o.Do("close_eyes", `{"eye":"dsek"}`)
	wantOpen(false, false)
}

func TestCameraPasswordsReachNothing(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	locked := strings.Replace(camera.at("/video"), "dad:", "mum:", 1)
	o := startSpied(t, eyeSection("good", camera.at("/video"), camera.at("/basic"))+
		eyeSection("locked", locked, strings.Replace(locked, "video", "digest", 1))+
		eyeSection("query", camera.URL+"/gone?user=dad&pwd="+cameraPassword, camera.URL+"/gone?pwd="+cameraPassword))
	for _, eye := range []string{"good", "locked", "query"} {
		o.Press("/eyes/open", "eye", eye)
	}
	o.awaitPicture("good")
	need.Eventually(t, "two eyes are in trouble", func() bool { eyes := o.Status().Eyes; return eyes[1].Trouble != "" && eyes[2].Trouble != "" })
	told := o.want("eye_unavailable", lookThrough("locked"), "check the user name and password").Summary +
		o.want("eye_unavailable", lookThrough("query"), "404").Summary +
		o.Post("/watch/start", "eye", "query").Body + o.allThatIsTold()
	doctor, _ := o.Run("", "doctor")
	wantPhrases(t, doctor, "dad:***@")
	parked := o.Do("park_cameras", "")
	if told += doctor + parked.Summary + string(parked.Data) + o.allThatIsTold(); strings.Contains(told, cameraPassword) {
		at := strings.Index(told, cameraPassword)
		t.Errorf("the password is told in: %q", told[max(0, at-200):at])
	}
	if files := o.videoFiles(); len(files) > 0 {
		t.Errorf("the watch that failed left %q", files)
	}
}

func TestParkingClosesFirstAndReportsEachCamera(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	video := camera.at("/video")
	o := startSpied(t, eyeSection("basic", video, camera.at("/basic"))+eyeSection("dead", video, camera.at("/dead"))+
		eyeSection("digest", video, camera.at("/digest?preset=2"))+eyeSection("fixed", video, ""))
	o.Press("/watch/start", "eye", "dead")

	answered := callAside(o.Oriel, rig.Call{Action: "park_cameras"})
	need.Eventually(t, "the live cameras are parked", func() bool { return camera.parked.Load() == 2 })
	o.want("eyes_closed", lookThrough("dead"))
	a := <-answered
	wantPhrases(t, a.Summary, "Closed the eyes.", "Parked basic.", "dead did not park.", "Parked digest.", "2 of 4", "fixed has no park address")
	cameras := rig.Data[info.Parked](t, a).Cameras
	if len(cameras) != 4 || !cameras[3].NoAddress || !cameras[0].Answered || cameras[1].Answered || !cameras[2].Answered {
		t.Fatalf("the report is %+v", cameras)
	}
	ended, gaveUp := o.awaitRow("watch_ended", "closed"), o.awaitRow("not_parked", "", "dead", "does not answer")
	if ended.ID > o.awaitRow("parked", "", "basic").ID || ended.ID > gaveUp.ID {
		t.Error("the eyes were closed only after a camera was called")
	}
	o.awaitNoFFmpeg()

	if r := o.PostSignedOut("/stop/park"); r.Status != http.StatusSeeOther || camera.parked.Load() != 4 {
		t.Errorf("signed out, Park answered %d, and %d calls came in all", r.Status, camera.parked.Load())
	}
	o.Shutdown()
	o.Serve()
	wantPhrases(t, o.Get("/").Body, "dead</bdi> may still face the room")
	o.Press("/eyes/dismiss", "eye", "dead", "alert", "not_parked")
	if eyes := o.Status().Eyes; eyes[0].NotParked != "" || eyes[1].NotParked != "" {
		t.Errorf("after the dismissal the eyes are %+v", eyes)
	}
}

func TestWithoutFFmpegEachOpenSaysHowToInstallIt(t *testing.T) {
	t.Parallel()
	console := quietConsole(t)
	o := spiedOriel{Oriel: rig.Start(t, rig.Options{TOML: tvEye, Env: []string{"PATH=" + t.TempDir()}}), t: t}
	o.Pair(console, "den")
	look, play := o.word("Have a look", "eyes", "record", "true"), o.word("Play Lantern", "play")
	for _, call := range []rig.Call{{Action: "open_eyes", Instruction: look}, {Action: "start_watch", Instruction: look}, openDen(play)} {
		o.want("ffmpeg_missing", call, "brew install ffmpeg", "apt install ffmpeg")
	}
	if words := o.Status().Words; len(words) != 2 || console.Counts().SessionRequests != 0 {
		t.Errorf("%d words are left, and the console saw %+v", len(words), console.Counts())
	}
	examine(t, o.Oriel, "").want("ffmpeg", "fail", "apt install ffmpeg")
}

func middleGrey(t *testing.T, a engine.Answer) int {
	t.Helper()
	picture, err := jpeg.Decode(bytes.NewReader(a.Image.Bytes))
	if err != nil {
		t.Fatal(err)
	}
	_, green, _, _ := picture.At(a.Image.Width/2, a.Image.Height/2).RGBA()
	return int(green >> 8)
}
