package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
)

// onlyVideo is the path of the one file in a folder.
func (o spiedOriel) onlyVideo(folder string) string {
	o.t.Helper()
	files := slices.DeleteFunc(o.videoFiles(), func(file string) bool { return filepath.Dir(file) != folder })
	if len(files) != 1 {
		o.t.Fatalf("%s holds %q, want one file", folder, files)
	}
	return filepath.Join(o.Dir, files[0])
}

// download fetches a recording as Dad does, and returns what ffprobe finds in it.
func (o spiedOriel) download(id string) probedMovie {
	o.t.Helper()
	r, path := o.Get("/recordings/"+id+"/video?download"), filepath.Join(o.t.TempDir(), "download.mp4")
	if err := os.WriteFile(path, []byte(r.Body), 0o600); err != nil || r.Status != http.StatusOK {
		o.t.Fatalf("the download answered %d: %v", r.Status, err)
	}
	return probeMovie(o.t, path)
}

func (o spiedOriel) startWatch() (id string) {
	o.t.Helper()
	return o.want("", rig.Call{Action: "start_watch", Instruction: o.word("Record it", "eyes", "record", "true")}).ID
}

func (o spiedOriel) awaitRecorded(id string, seconds float64) {
	o.t.Helper()
	need.Eventually(o.t, fmt.Sprintf("%g s are recorded", seconds), func() bool {
		missing := seconds - o.download(id).seconds
		time.Sleep(time.Duration(missing * float64(time.Second)))
		return missing <= 0
	})
}

func TestAWatchRecordsSoundAndExcludesPlayAndRestarts(t *testing.T) {
	t.Parallel()
	o := startSpied(t, tvEye)
	play := rig.Call{Action: "open_play", Args: `{"console":"practice","title":"Lantern"}`, Instruction: o.word("Play Lantern", "play")}
	o.want("needs_word", rig.Call{Action: "start_watch"})
	id := o.startWatch()
	o.awaitPicture("tv")

	o.want("watch_recording", play, "tv")
	if solo := o.Post("/solo", "console", "practice", "title", "Lantern"); solo.OK() || len(o.Received()) > 0 {
		t.Errorf("Solo during a watch answered %d", solo.Status)
	}
	marker := filepath.Join(o.Home, "restarted")
	out, status := o.Run("", "guard", "--", "touch", marker)
	if _, err := os.Stat(marker); status != 3 || err == nil || !strings.Contains(out, "recording tv") {
		t.Errorf("the guard ended with %d: %s", status, out)
	}
	if r := o.Post("/recordings/" + id + "/delete"); r.OK() {
		t.Error("a watch was deleted while it recorded")
	}

	o.awaitRecorded(id, 2)
	o.Do("stop_watch", "")
	o.awaitNoFFmpeg()
	o.want("eyes_closed", lookThrough("tv"))
	if movie := o.download(id); movie.codecs != "h264 aac" || movie.seconds < 2 {
		t.Errorf("the recording is %+v", movie)
	}
	if out, status := o.Run("", "guard"); status != 0 {
		t.Errorf("after the watch the guard ended with %d: %s", status, out)
	}

	o.want("", play)
	o.want("already_open", rig.Call{Action: "start_watch", Instruction: o.word("Record this too", "eyes", "record", "true")}, "during play")
	o.Do("close_play", "")
	o.Press("/recordings/" + id + "/delete")
	if files := o.videoFiles(); len(files) > 0 {
		t.Errorf("after the deletion there is %q", files)
	}

	// An eye that was opened on its own outlasts a watch.
	o.Press("/eyes/open", "eye", "tv")
	o.Do("ask_dad", `{"eye":"tv","record":true}`)
	o.ApproveNext()
	o.PostSignedOut("/stop/recording")
	o.awaitRow("watch_ended", "stop_pressed")
	o.awaitPicture("tv")
	o.Press("/watch/start", "eye", "tv")
}

func TestAKilledWatchLosesAtMostASecond(t *testing.T) {
	t.Parallel()
	o := startSpied(t, tvEye)
	// On a starved machine the camera itself falls behind. A loss that is built in shows every time.
	for range 4 {
		id, began := o.startWatch(), time.Now()
		time.Sleep(3 * time.Second)
		ran := time.Since(began).Seconds()
		o.Kill()
		o.awaitNoFFmpeg()
		o.Serve()
		o.awaitRow("watch_ended", "engine_stopped")
		if eye := o.Status().Eyes[0]; eye.Open || eye.Recording != nil || eye.WatchLost == "" {
			t.Fatalf("after the restart the eye is %+v", eye)
		}
		movie := o.download(id)
		o.Press("/recordings/" + id + "/delete")
		if t.Logf("%+v is kept, of %.2f s since start_watch answered", movie, ran); movie.codecs == "h264 aac" && movie.seconds >= ran-1 {
			return
		}
	}
	t.Error("more than a second was lost")
}

func TestAReplayIsADraftUntilDadsWordOrPress(t *testing.T) {
	t.Parallel()
	o := startSpied(t, tvEye)
	replay := func(args, word string) rig.Call {
		return rig.Call{Action: "save_replay", Args: args, Instruction: word}
	}
	wantClip := func(a engine.Answer, outcome, folder string, seconds float64) {
		t.Helper()
		saved := rig.Data[info.Saved](t, a)
		movie := probeMovie(t, saved.Path)
		t.Logf("%g s were asked for, and ffprobe finds %+v", seconds, movie)
		if a.Outcome != outcome || saved.Path != o.onlyVideo(folder) || movie.codecs != "h264 aac" ||
			math.Abs(movie.seconds-seconds) > 1 || math.Abs(movie.seconds-saved.Seconds) > 0.5 {
			t.Errorf("the answer is %s with %+v", a.Outcome, saved)
		}
		if a.Image == nil || len(saved.MomentsMS) != 6 || math.Abs(float64(saved.MomentsMS[5])/1000-saved.Seconds) > 0.5 {
			t.Errorf("the answer shows the moments %v: %s", saved.MomentsMS, a.Summary)
		}
	}
	o.want("no_watch", replay("", ""))
	watch := o.startWatch()
	o.want("bad_args", replay(`{"seconds":4}`, ""), "5 to 300")
	o.want("word_not_for_this", replay("", o.word("Nice jump", "")))
	o.Do("set_setting", `{"key":"replay_default_seconds","value":"5"}`)
	o.awaitRecorded(watch, 9)

	first := replay("", "")
	first.RequestID = "first"
	draft := o.want("", first)
	if again := o.want("", first); !again.Replayed || again.ID != draft.ID {
		t.Errorf("the same request again gave %+v", again)
	}
	wantClip(draft, "draft", "drafts", 5)

	o.want("word_not_for_this", replay("", o.word("Have a look", "eyes")))
	word := o.word("Clip that", "eyes", "record", "true")
	wantClip(o.want("", replay(`{"seconds":7}`, word)), "done", "clips", 7)
	o.awaitRow("replay", "", "Published", word)
	o.want("word_spent", replay("", word))

	o.Press("/recordings/" + draft.ID + "/publish")
	o.Press("/replay", "seconds", "5")
	var folders []string
	for _, file := range o.videoFiles() {
		folders = append(folders, filepath.Dir(file))
	}
	if !slices.Equal(folders, []string{"clips", "clips", "clips", "recordings"}) || math.Abs(o.download(draft.ID).seconds-5) > 1 {
		t.Errorf("after both presses the files are %q", o.videoFiles())
	}
	o.awaitRecorded(watch, o.download(watch).seconds+1)
}

func TestACrashLeavesNoHalfMadeFilesAndTakesNoneOfDads(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	o := startSpied(t, eyeSection("desk", camera.at("/video"), ""))
	o.startWatch()
	draft := o.Do("save_replay", "")
	plant := func(path string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	crashDuring := func(call rig.Call, halfMade string) {
		t.Helper()
		go o.Try(call) //nolint:errcheck // it is never answered
		need.Eventually(t, "there is a file "+halfMade, func() bool { return strings.Contains(strings.Join(o.videoFiles(), " "), halfMade) })
		o.Kill()
	}
	plant(filepath.Join(o.Dir, "clips", "from before the backup was restored.mp4"))
	kept := o.videoFiles()

	plant(o.spy + ".hold")
	crashDuring(rig.Call{Action: "save_replay"}, "drafts/.pending-")
	plant(filepath.Join(o.Dir, "drafts", ".clip-1234"))
	// As a crash leaves it when Publish has linked the clip and not yet committed.
	file := rig.Data[info.Saved](t, draft).File
	for _, left := range []string{"drafts/.pending-" + file, "clips/.pending-" + file, "clips/" + file} {
		plant(filepath.Join(o.Dir, left))
	}
	o.Serve()
	camera.frozen.Store(true)
	crashDuring(rig.Call{Action: "start_watch", Instruction: o.word("Record it again", "eyes", "record", "true")}, "recordings/.pending-")
	o.Serve()

	if files := o.videoFiles(); !slices.Equal(files, kept) {
		t.Errorf("after the crashes there is %q, want %q", files, kept)
	}
	o.download(draft.ID)
	o.awaitNoFFmpeg()
}

func TestAStopCancelsAWatchThatIsStarting(t *testing.T) {
	t.Parallel()
	camera := startNetCamera(t)
	camera.frozen.Store(true)
	o := startSpied(t, eyeSection("desk", camera.at("/video"), ""))
	for _, stop := range []string{"/stop", "/stop/play"} { // the second only voids the word
		answer := callAside(o.Oriel, rig.Call{Action: "start_watch", Instruction: o.word("Record it", "eyes", "record", "true")})
		need.Eventually(t, "the camera is being opened", func() bool { return camera.viewers.Load() == 1 })
		o.want("eyes_closed", lookThrough("desk"))
		o.PostSignedOut(stop)
		if a := <-answer; a.Code != "stopped" || len(o.videoFiles()) > 0 {
			t.Errorf("after %s the answer is %+v, with the files %q", stop, a, o.videoFiles())
		}
		o.awaitNoFFmpeg()
		need.Eventually(t, "the camera is let go", func() bool { return camera.viewers.Load() == 0 })
	}
}

func TestAFolderOnAMissingDiskIsNamedAndCostsNoWord(t *testing.T) {
	t.Parallel()
	o, disk := startSpied(t, tvEye), filepath.Join(t.TempDir(), "disk")
	if err := os.Symlink(disk, filepath.Join(o.Dir, "recordings")); err != nil {
		t.Fatal(err)
	}
	start := rig.Call{Action: "start_watch", Instruction: o.word("Record it", "eyes", "record", "true")}
	o.want("folder_unusable", start, "recordings")
	examine(t, o.Oriel, "").want("free space", "fail", "mounted")
	if err := os.Mkdir(disk, 0o700); err != nil {
		t.Fatal(err)
	}
	o.want("", start)
	probeMovie(t, o.onlyVideo("recordings"))
}

func TestRecordingStopsAtTheFreeSpaceFloor(t *testing.T) {
	t.Parallel()
	const roomMB = 1024 // more than other programs write or free meanwhile
	dir := t.TempDir()
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil {
		t.Fatal(err)
	}
	freeMB := int(disk.Bavail * uint64(disk.Bsize) >> 20)
	fallocate, err := exec.LookPath("fallocate")
	if err != nil || freeMB < 4*roomMB {
		need.Lacking(t, "this needs fallocate and 4 GB of free space")
	}
	o := startSpied(t, tvEye+"[recording]\nfree_space_floor_mb = "+strconv.Itoa(freeMB-roomMB))
	id := o.startWatch()
	ballast := filepath.Join(dir, "ballast")
	if out, err := exec.Command(fallocate, "-l", strconv.Itoa(2*roomMB)+"M", ballast).CombinedOutput(); err != nil {
		need.Lacking(t, "this disk cannot reserve space: "+string(out))
	}
	o.awaitRow("watch_ended", "no_space", "nearly full", "delete some recordings")
	o.awaitNoFFmpeg()
	o.download(id)
	again := rig.Call{Action: "start_watch", Instruction: o.word("Record some more", "eyes", "record", "true")}
	o.want("no_space", again, "must stay free")
	examine(t, o.Oriel, "").want("free space", "warn", "free_space_floor_mb")

	if err := os.Remove(ballast); err != nil {
		t.Fatal(err)
	}
	o.want("", again)
}

func TestEyesAndWatchesExpire(t *testing.T) {
	camera := startNetCamera(t)
	o := startSpied(t, eyeSection("desk", camera.at("/video"), "")+tvEye)
	o.Press("/eyes/open", "eye", "desk", "minutes", "1")
	o.Press("/watch/start", "eye", "tv", "minutes", "1")
	eyes := o.Status().Eyes
	t.Parallel() // only now, so that the minute passes while other tests run

	time.Sleep(time.Until(eyes[1].Recording.ExpiresAt.Time))
	o.awaitNoFFmpeg() // with no call to prompt it
	gaze, watch := o.awaitRow("eyes_closed", "expired"), o.awaitRow("watch_ended", "expired")
	if early := 100 * time.Millisecond; gaze.At.Add(early).Before(eyes[0].Opened.ExpiresAt.Time) || watch.At.Add(early).Before(eyes[1].Recording.ExpiresAt.Time) {
		t.Errorf("they ended at %v and %v, before their time", gaze.At, watch.At)
	}
	o.want("eyes_closed", lookThrough("desk"))
	o.want("eyes_closed", lookThrough("tv"))
	probeMovie(t, o.onlyVideo("recordings"))
}

// videoFiles lists all that is in the folders for recordings, relative to the data folder.
func (o spiedOriel) videoFiles() (files []string) {
	for _, folder := range []string{"clips", "drafts", "recordings"} {
		found, _ := fs.Glob(os.DirFS(o.Dir), folder+"/*") // the pattern is sound
		files = append(files, found...)
	}
	return files
}

// A probedMovie is what ffprobe finds, having decoded all of a file.
type probedMovie struct {
	codecs  string
	seconds float64
}

func probeMovie(t *testing.T, path string) probedMovie {
	t.Helper()
	var complaint bytes.Buffer
	var report struct {
		Streams []struct {
			Codec   string  `json:"codec_name"`
			Seconds float64 `json:"duration,string"`
			Frames  int     `json:"nb_read_frames,string"`
		}
	}
	probe := exec.Command(need.Program(t, "ffprobe"), "-v", "error", "-count_frames", "-show_streams", "-of", "json", path)
	probe.Stderr = &complaint
	out, err := probe.Output()
	if err != nil || complaint.Len() > 0 || json.Unmarshal(out, &report) != nil || len(report.Streams) == 0 {
		t.Fatalf("%s does not play: %v\n%s", path, err, &complaint)
	}
	var codecs []string
	for _, stream := range report.Streams {
		if stream.Frames > 0 {
			codecs = append(codecs, stream.Codec)
		}
	}
	return probedMovie{strings.Join(codecs, " "), report.Streams[0].Seconds}
}
