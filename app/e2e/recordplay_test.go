package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
)

func recordingStudio(t *testing.T, floorMB int) *studio {
	s := newStudio(t, rig.Options{TOML: fmt.Sprintf("[recording]\nfree_space_floor_mb = %d\n", floorMB)})
	s.Press("/settings/record_play", "value", "on")
	return s
}

func (s *studio) awaitRecordingRows(n int) info.Activity {
	s.t.Helper()
	need.Eventually(s.t, "the recording has its row", func() bool { return len(rowsOfKind(s.Oriel, kind.Recording)) == n })
	return rowsOfKind(s.Oriel, kind.Recording)[n-1]
}

func (s *studio) download(path string) string {
	file := filepath.Join(s.t.TempDir(), "video.mp4")
	if err := os.WriteFile(file, []byte(s.Get(path).Body), 0o600); err != nil {
		s.t.Fatal(err)
	}
	return file
}

func TestRecordPlay(t *testing.T) {
	t.Parallel()
	need.RealTime(t)
	sideBySide(t, map[string]func(*testing.T){
		"the report jumps to an input, also after a crash": func(t *testing.T) {
			s := recordingStudio(t, 0)
			session := s.Solo("den", 5)
			s.awaitRecordingRows(1)
			s.console.LoseSound(30)
			time.Sleep(3 * time.Second)
			s.Do("play", `{"session": %q, "steps": [{"ms": 2000, "buttons": ["cross"]}]}`, session)
			s.Kill()
			s.Serve()
			jump := regexp.MustCompile(`href="(/recordings/1/video)#t=([\d.]+)"`).FindStringSubmatch(s.Get("/sessions/" + session).Body)
			if jump == nil {
				t.Fatal("the report has no link into the recording")
			}
			if seconds, _ := strconv.ParseFloat(jump[2], 64); seconds < 2.5 {
				t.Errorf("the input came 3 s or more into the recording, and its link goes to %s s", jump[2])
			}
			wantInStep(t, s.download(jump[1]))
		},
		"a replay is a draft until a word for it": func(t *testing.T) {
			s := recordingStudio(t, 0)
			s.Solo("den", 5)
			s.awaitRecordingRows(1)
			s.awaitPicture()
			s.console.IgnoreKeyFrameRequests(true)
			time.Sleep(9 * time.Second)
			var answer engine.Answer
			var draft info.Saved
			need.Eventually(t, "a cut has its length, from key frames of Oriel's own", func() bool {
				answer = s.Do("save_replay", `{"seconds": 5}`)
				draft = rig.Data[info.Saved](t, answer)
				return draft.Seconds > 4 && draft.Seconds < 6
			})
			if draft.Kind != "draft" || answer.Image == nil {
				t.Errorf("she got %+v, with the picture %t", draft, answer.Image != nil)
			}
			wantInStep(t, draft.Path)

			s.Press("/words", "text", "Play Lantern again", "allows", "play")
			s.Press("/words", "text", "Clip that", "allows", "eyes")
			if a := s.Call(rig.Call{Action: "save_replay", Args: "{}", Instruction: "Play Lantern again"}); a.Code != code.WordNotForThis {
				t.Errorf("a word for play got %s: %s", a.Outcome, a.Summary)
			}
			if clip := rig.Data[info.Saved](t, s.Call(rig.Call{Action: "save_replay", Args: "{}", Instruction: "Clip that"})); clip.Kind != "clip" ||
				probeMovie(t, clip.Path).codecs != "h264 aac" {
				t.Errorf("his word made %+v, or its sound is no AAC", clip)
			}
			s.Press("/settings/record_play", "value", "off")
			need.Eventually(t, "nothing is recorded", func() bool { return s.Call(rig.Call{Action: "save_replay", Args: "{}"}).Code == code.NoWatch })
		},
		"a clip crosses a change of size, ends on a still screen, and Stop recording ends it": func(t *testing.T) {
			s := recordingStudio(t, 0)
			session := s.Solo("den", 5)
			s.awaitRecordingRows(1)
			s.console.SwitchResolution()
			need.Eventually(t, "both sizes are recorded", func() bool {
				sizes, _ := exec.Command(need.Program(t, "ffprobe"), "-v", "error", "-show_entries", "frame=height", "-of", "csv", s.download("/recordings/1/video")).Output()
				return strings.Contains(string(sizes), "360") && strings.Count(string(sizes), "540") > 20
			})
			s.console.StallVideo(true)
			s.Do("stop_watch", "")
			time.Sleep(2 * time.Second)
			answer := s.Do("save_replay", `{"seconds": 300}`)
			draft := rig.Data[info.Saved](t, answer)
			if len(draft.MomentsMS) != 6 || draft.Seconds < float64(draft.MomentsMS[5])/1000+1 {
				t.Errorf("she got %+v: %s", draft, answer.Summary)
			}
			s.Press("/recordings/" + answer.ID + "/publish")
			if clip := probeMovie(t, filepath.Join(s.Dir, "clips", draft.File)); clip.codecs != "h264 aac" || math.Abs(clip.seconds-draft.Seconds) > 0.1 {
				t.Errorf("the draft of %g s became %+v", draft.Seconds, clip)
			}

			wantPhrases(t, s.Get("/").Body, "Recording this session")
			s.PostSignedOut("/stop/recording")
			need.Eventually(t, "its file is finished", func() bool { return strings.Contains(s.Get("/recordings/1").Body, "Why it ended") })
			s.Do("play", `{"session": %q, "steps": [{"ms": 20, "buttons": ["cross"]}]}`, session)
			if row := s.awaitRecordingRows(2); row.Code != "stop_pressed" || strings.Contains(s.Get("/").Body, "Recording this session") {
				t.Errorf("the page still shows a recording, or the row is %+v", row)
			}
		},
		"a full disk stops the recording alone": func(t *testing.T) {
			s := recordingStudio(t, 1<<30)
			session := s.Solo("den", 5)
			if row := s.awaitRecordingRows(1); row.Code != code.NoSpace {
				t.Errorf("the row is %+v", row)
			}
			s.Do("play", `{"session": %q, "steps": [{"ms": 20, "buttons": ["cross"]}]}`, session)
			wantPhrases(t, s.Get("/").Body, "Not recording", "the disk is nearly full")
		},
		"it leaves room for the log, even with no floor, and resumes when there is more": func(t *testing.T) {
			s, disk, session := recordOnSmallDisk(t)
			if a := s.Call(rig.Call{Action: "save_replay", Args: "{}"}); a.Code != code.NoSpace {
				t.Errorf("her draft would take the recording's room, and got %s: %s", a.Outcome, a.Summary)
			}
			s.Press("/replay", "draft", "on")
			disk.resize(24)
			s.wantOnlyTheRecordingStopped(session)
			disk.resize(128)
			wantPhrases(t, s.awaitRecordingRows(3).Detail, "recorded again")
			need.Eventually(t, "the page says so", func() bool { return strings.Contains(s.Get("/eyes").Body, "Recording again") })
			probeMovie(t, s.download("/recordings/3/video"))
		},
		"something else fills the disk": func(t *testing.T) {
			s, disk, session := recordOnSmallDisk(t)
			disk.resize(8)
			free := disk.fill()
			need.Eventually(t, "the recording stops", func() bool { return strings.Contains(s.Get("/").Body, "Not recording") })
			free()
			need.Eventually(t, "the log can be written", func() bool { s.Call(rig.Call{Action: "get_settings"}); return !s.Status().StoreDown })
			s.wantOnlyTheRecordingStopped(session)
		},
	})
}

// recordOnSmallDisk returns once a session is being recorded, with a floor of nothing.
func recordOnSmallDisk(t *testing.T) (_ *studio, _ *smallDisk, session string) {
	need.Program(t, "ffmpeg")
	disk := newSmallDisk(t)
	disk.resize(128)
	o := rig.New(t, rig.Options{Dir: disk.dir, Under: disk.enter(), TOML: "[recording]\nfree_space_floor_mb = 0\n"})
	disk.copyIn("oriel.toml")
	o.Serve()
	o.Press("/signin", "pin", rig.PIN)
	o.Press("/settings/record_play", "value", "on")
	s := studioOf(t, o)
	session = s.Solo("den", 5)
	s.awaitRecordingRows(1)
	return s, disk, session
}

func (s *studio) wantOnlyTheRecordingStopped(session string) {
	s.t.Helper()
	if row := s.awaitRecordingRows(2); row.Code != code.NoSpace {
		s.t.Errorf("the row is %+v", row)
	}
	s.Do("play", `{"session": %q, "steps": [{"ms": 20, "buttons": ["cross"]}]}`, session)
	said, err := exec.Command(need.Program(s.t, "ffmpeg"), "-nostdin", "-i", s.download("/recordings/1/video"), "-f", "null", "-").CombinedOutput()
	if err != nil {
		s.t.Errorf("what was recorded does not play: %s", said)
	}
}

func TestMCPListsSaveReplayWhenPlayIsRecorded(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	for setting, want := range map[string]bool{"off": false, "on": true} {
		o.Press("/settings/record_play", "value", setting)
		m := startRawMCP(t, o)
		m.send(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
		if tools := m.next(); strings.Contains(tools, `"save_replay"`) != want || strings.Contains(tools, `"open_eyes"`) {
			t.Errorf("with record_play %s it lists %.300s", setting, tools)
		}
	}
}
