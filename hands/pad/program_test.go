package pad_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

const frame = 10 * ms

// book has three cues, for which a scene answers by name.
func book(t testing.TB) pad.Playbook {
	t.Helper()
	red := cue.Cue{Ask: cue.Color{Color: "red"}}
	b := pad.Playbook{Cues: map[string]cue.Cue{"a": red, "b": red, "c": red}}
	const macros = `{"High Jump": [{"ms":30,"buttons":["x"]},{"ms":10}], "loop": [{"macro":"back"}], "back": [{"ms":1},{"macro":"LOOP"}],
		"long": [{"ms":61000}], "wide": [{"macro":"high jump"},{"macro":"high jump"},{"macro":"high jump"}], "bad": [{"ms":1},{"tap":"jump"}]}`
	if err := json.Unmarshal([]byte(macros), &b.Macros); err != nil {
		t.Fatal(err)
	}
	return b
}

// A scene says between which milliseconds each named cue is true. In "dark" no reading comes, and in "blind" none of worth.
// In "nearly a", a lacks only its for_ms.
type scene map[string][]int

func (s scene) shows(name string, now time.Duration) (shown bool) {
	for _, edge := range s[name] {
		shown = shown != (now >= time.Duration(edge)*ms)
	}
	return shown
}

func (s scene) read(program pad.Program, arming cue.Arming, now time.Duration) cue.Readings {
	readings := cue.Readings{Turns: arming, Blind: s.shows("blind", now)}
	for i, c := range program.Cues {
		readings.Pending[i] = s.shows("nearly "+c.Name, now)
		reading := cue.Reading{Value: 0.25}
		if s.shows(c.Name, now) {
			reading = cue.Reading{Value: 0.75, True: true, At: &[2]float64{0.75, 0}}
		}
		readings.Cues = append(readings.Cues, reading)
	}
	return readings
}

// watch plays a program for at most 3 s, with a frame every 10 ms, and tells what the controller did and what happened.
func watch(program pad.Program, s scene) (story string, player *pad.Player) {
	player = program.Play(pad.State{})
	var lines []string
	var held pad.State
	for now := time.Duration(0); now < 3*time.Second; {
		if now > 0 && now%frame == 0 && !s.shows("dark", now) {
			player.See(now, s.read(program, player.Arming(), now))
		}
		state, next, phase := player.Advance(now)
		for _, event := range player.TakeEvents() {
			lines = append(lines, fmt.Sprintf("%d %s@%d", event.At/ms, event.Kind, event.Step))
		}
		if state != held {
			lines, held = append(lines, fmt.Sprintf("%d %s", now/ms, state)), state
		}
		if phase == pad.Over {
			finished := len(program.Moves)
			if player.Step() > 0 {
				finished = player.Step() - 1
			}
			lines = append(lines, fmt.Sprintf("%d %s %d/%d", now/ms, player.Ending(), finished, player.Step()))
			break
		}
		now = min(next, now.Truncate(frame)+frame)
	}
	return strings.Join(lines, "; "), player
}

func TestPrograms(t *testing.T) {
	const run, jump = `"left_stick":[1,0]`, `{"when":"a","do":[{"ms":30,"buttons":["x"]}],"cooldown_ms":50`
	for _, c := range []struct {
		name, text string
		scene      scene
		want       string
	}{
		{name: "until ends a step, and the next counts from there", text: `{"steps":[{"ms":500,` + run + `,"until":"a"},{"ms":25,"buttons":["x"]}]}`, scene: scene{"a": {95}},
			want: "10 left stick right; 100 until@1; 100 cross; 125 nothing; 125 done 2/0"},
		{name: "steering does not follow an old reading", text: `{"steps":[{"ms":500,"steer":{"toward":"a","axes":"x"}}]}`, scene: scene{"a": {0}, "dark": {55, 400}},
			want: "10 left stick right 50%; 250 nothing; 400 left stick right 50%; 500 nothing; 500 done 1/0"},
		{name: "a time limit lets go, hold or not", text: `{"steps":[{"ms":5},{"ms":50,` + run + `,"until":"a"},{"buttons":["x"]}],"end":"hold"}`,
			want: "10 left stick right; 60 timed_out@2; 60 nothing; 60 timed_out 1/2"},
		{name: "or goes on", text: `{"steps":[{"ms":50,"until":"a","or_go_on":true,"snap":true},{"ms":5,"buttons":["x"]}]}`,
			want: "50 timed_out@1; 50 snap@1; 50 cross; 55 nothing; 55 done 2/0"},
		{name: "one frame ends one step", text: `{"steps":[{"ms":50,"until":"a"},{"ms":50,"until":"a"}]}`, scene: scene{"a": {0}},
			want: "10 until@1; 20 until@2; 20 done 2/0"},
		{name: "a tap after a cut press is a press", text: `{"steps":[{"tap":"x","times":9,"until":"a"},{"tap":"x"}]}`, scene: scene{"a": {20}},
			want: "10 cross; 20 until@1; 20 nothing; 54 cross; 100 nothing; 220 done 2/0"},
		{name: "repeat and macro inherit what is held", text: `{"steps":[{"repeat":[{"macro":"high_jump"}],"times":2,"r2":1,"snap":true}]}`,
			want: "0 cross + r2; 30 r2; 40 cross + r2; 70 r2; 80 snap@1; 80 nothing; 80 done 1/0"},
		{name: "a repeat ends in mid-round", text: `{"steps":[{"macro":"high_jump","times":9,"until":"a"},{"ms":5,"l2":1}]}`, scene: scene{"a": {60}},
			want: "10 cross; 40 nothing; 50 cross; 60 until@1; 60 l2; 65 nothing; 65 done 2/0"},
		{name: "a first step whose cue is true presses nothing", text: `{"steps":[{"tap":"x",` + run + `,"until":"a"},{"ms":5,"l2":1}]}`, scene: scene{"a": {0}},
			want: "10 until@1; 10 l2; 15 nothing; 15 done 2/0"},
		{name: "nor one whose cue lacks only its for_ms", scene: scene{"nearly a": {0, 100}, "a": {100}},
			text: `{"steps":[{"ms":5,` + run + `},{"ms":500,` + run + `,"until":"a"}]}`, want: "0 left stick right; 10 nothing; 100 until@2; 100 done 2/0"},
		{name: "unless that breaks off", text: `{"steps":[{"ms":500,` + run + `,"until":"a"}]}`, scene: scene{"nearly a": {0, 30, 60, 100}, "a": {100}},
			want: "30 left stick right; 100 until@1; 100 nothing; 100 done 1/0"},
		{name: "nor does a macro", text: `{"steps":[{"macro":"high_jump","r2":1,"until":"a"}]}`, scene: scene{"a": {0}}, want: "10 until@1; 10 done 1/0"},
		{name: "nor a reflex, which leaves the steps their stick", scene: scene{"a": {20, 30}, "b": {0}},
			text: `{"steps":[{"ms":99,` + run + `}],"reflexes":[{"when":"a","do":[{"ms":30,"left_stick":[-1,0],"until":"b"}]}]}`,
			want: "0 left stick right; 20 reflex@1; 30 until@1; 99 nothing; 99 done 1/0"},
		{name: "nor a later round, until the cue is false again", scene: scene{"a": {30, 85}},
			text: `{"steps":[{"repeat":[{"ms":50,` + run + `,"until":"a","or_go_on":true}],"times":5}]}`,
			want: "10 left stick right; 30 until@1; 40 nothing; 46 until@1; 63 until@1; 79 until@1; 90 left stick right; 140 timed_out@1; 140 nothing; 140 done 1/0"},
		{name: "what a repeat holds stays through such rounds", scene: scene{"a": {0}},
			text: `{"steps":[{"ms":5,"r2":1},{"repeat":[{"ms":50,` + run + `,"until":"a"}],"times":3,"r2":1}]}`,
			want: "0 r2; 10 until@2; 26 until@2; 43 until@2; 43 nothing; 43 done 2/0"},
		{name: "what two steps hold does not come up while the second asks",
			text: `{"steps":[{"ms":5,"r2":1,"buttons":["x"],` + run + `},{"ms":20,"r2":1,"buttons":["o"],"left_stick":[0,-1],"until":"a"}]}`,
			want: "0 cross + r2 + left stick right; 5 r2 + left stick right; 10 circle + r2 + left stick up; 30 timed_out@2; 30 nothing; 30 timed_out 1/2"},
		{name: "a step that cannot ask presses nothing", text: `{"steps":[{"ms":5,` + run + `},{"ms":20,"left_stick":[-1,0],"until":"a"}]}`, scene: scene{"dark": {0}},
			want: "0 left stick right; 5 nothing; 1005 blind 1/2"},
		{name: "a repeat runs out", text: `{"steps":[{"repeat":[{"ms":20}],"times":3,"until":"a"},{"tap":"x"}]}`, want: "60 timed_out@1; 60 timed_out 0/1"},
		{name: "steer takes its axes while the cue is true", text: `{"steps":[{"ms":90,"left_stick":[-1,0],"steer":{"toward":"a","axes":"x"}}]}`, scene: scene{"a": {20, 50}},
			want: "0 left stick left; 20 left stick right 50%; 50 left stick left; 90 nothing; 90 done 1/0"},
		{name: "steer is clamped, and steady across steps and a keep", scene: scene{"a": {0}},
			text: `{"steps":[{"repeat":[{"ms":15}],"times":3,"steer":{"toward":"a","stick":"right","aim":[0.75,0.5],"gain":9}}],"end":"keep","keep_ms":50}`,
			want: "10 right stick up; 95 nothing; 95 done 1/0"},
		{name: "abort_if beats until and reflexes", text: `{"steps":[{"ms":500,` + run + `,"until":"a"},{"tap":"o"}],"abort_if":"a","reflexes":[` + jump + `}]}`, scene: scene{"a": {40}},
			want: "10 left stick right; 40 abort_if@1; 40 nothing; 40 aborted 0/1"},
		{name: "abort_if ends a hold", text: `{"steps":[{` + run + `}],"abort_if":"a","end":"hold"}`, scene: scene{"a": {2000}},
			want: "0 left stick right; 2000 abort_if@0; 2000 nothing; 2000 aborted 1/0"},
		{name: "a reflex lies over the steps, cools down and is counted", text: `{"steps":[{"ms":400,"r2":1}],"reflexes":[` + jump + `,"times":2}]}`, scene: scene{"a": {20}},
			want: "0 r2; 20 reflex@1; 20 cross + r2; 50 r2; 100 reflex@1; 100 cross + r2; 130 r2; 400 nothing; 400 done 1/0"},
		{name: "a reflex can name a control at rest", scene: scene{"a": {20, 30}},
			text: `{"steps":[{"ms":99,"r2":1,"buttons":["o"],` + run + `}],"reflexes":[{"when":"a","do":[{"ms":30,"r2":0,"left_stick":[0,0]}]}]}`,
			want: "0 circle + r2 + left stick right; 20 reflex@1; 20 circle; 50 circle + r2 + left stick right; 99 nothing; 99 done 1/0"},
		{name: "the first reflex cuts in, and the second waits", scene: scene{"a": {30, 40}, "b": {10}},
			text: `{"steps":[{"ms":95}],"reflexes":[` + jump + `},{"when":"b","do":[{"ms":500,"buttons":["o"]}],"cooldown_ms":0}]}`,
			want: "10 reflex@1; 10 circle; 30 reflex@1; 30 cross; 60 reflex@1; 60 circle; 95 nothing; 95 done 1/0"},
		{name: "a reflex's time limit ends only the reflex", scene: scene{"a": {10, 20}},
			text: `{"steps":[{"ms":95}],"reflexes":[{"when":"a","do":[{"ms":25,"buttons":["o"],"until":"b"},{"tap":"x"}]}]}`,
			want: "10 reflex@1; 20 circle; 45 timed_out@1; 45 nothing; 95 done 1/0"},
		{name: "reflexes live through a hold, until it is blind", text: `{"steps":[{"r2":1}],"end":"hold","reflexes":[` + jump + `}]}`, scene: scene{"a": {500, 510}, "dark": {601}},
			want: "0 r2; 500 reflex@0; 500 cross + r2; 530 r2; 1600 nothing; 1600 blind 1/0"},
		{name: "just under a second of dark is borne", text: `{"steps":[{"ms":1500,"r2":1}],"abort_if":"a"}`, scene: scene{"dark": {101, 1090}},
			want: "0 r2; 1500 nothing; 1500 done 1/0"},
		{name: "a step that needs a cue ends when it is told of blindness", text: `{"steps":[{"ms":1500},{"ms":500,"r2":1,"until":"a"}]}`, scene: scene{"blind": {0}},
			want: "1510 blind 1/2"},
		{name: "steps that need no more cues go on in the dark", text: `{"steps":[{"ms":50,"until":"a"},{"ms":2000,"r2":1}]}`, scene: scene{"a": {0}, "dark": {11}},
			want: "10 until@1; 10 r2; 2010 nothing; 2010 done 2/0"},
	} {
		program, err := book(t).Compile(sequence(t, c.text))
		if err != nil || !program.Valid() {
			t.Errorf("%s: valid %v, %v", c.name, program.Valid(), err)
			continue
		}
		if got, _ := watch(program, c.scene); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestAReadingForAnEarlierStepDoesNotCount(t *testing.T) {
	program, _ := book(t).Compile(sequence(t, `{"steps":[{"ms":50,"until":"a"},{"ms":50,"until":"a"}]}`))
	player := program.Play(pad.State{})
	first := cue.Readings{Turns: player.Arming(), Cues: []cue.Reading{{True: true}}}
	player.See(10*ms, first)
	player.See(20*ms, first)
	if step := player.Step(); step != 2 {
		t.Errorf("it is in step %d", step)
	}
}

func ranges(program pad.Program, player *pad.Player) (got []string) {
	for _, sense := range player.Cues() {
		where := sense.Where
		if where == "" {
			where = program.Places[sense.Cue-1]
		}
		got = append(got, fmt.Sprint(where, " ", sense.Lowest, sense.Highest))
	}
	return got
}

func TestEachStepKeepsItsOwnRange(t *testing.T) {
	b := book(t)
	b.Macros["ask"] = pad.Macro(`[{"ms":20,"until":"a","or_go_on":true}]`)
	program, _ := b.Compile(sequence(t, `{"steps":[{"ms":500,"until":"a"},{"ms":50,"until":"a"},{"macro":"ask"},{"macro":"ask"},
		{"repeat":[{"ms":20},{"ms":20}],"times":2,"steer":{"toward":"b"}},{"ms":40,"steer":{"toward":"b"}}],
		"abort_if":"c","reflexes":[{"when":"b","do":[{"ms":20,"until":"a"}],"times":1}]}`))
	_, player := watch(program, scene{"a": {50, 75}, "b": {0, 150}})
	want := []string{
		"step 1, until 0.25 0.75", "step 2, until 0.75 0.75", `step 3.1 (in macro "ask"), until 0.75 0.75`, `step 4.1 (in macro "ask"), until 0.25 0.25`,
		"step 5, steer 0.25 0.75", "step 6, steer 0.25 0.25", "reflex 1 0.75 0.75", "reflex 1, step 1, until 0.25 0.25", "abort_if 0.25 0.25",
	}
	if diff := cmp.Diff(want, ranges(program, player)); diff != "" {
		t.Error(diff)
	}

	program, _ = b.Compile(sequence(t, repeated(`{"ms":50,"until":"a"}`, 200)))
	_, player = watch(program, scene{"a": {0}})
	if got := ranges(program, player); len(got) != 65 || got[63] != "step 64, until 0.75 0.75" || got[64] != "later steps 0.75 0.75" {
		t.Errorf("200 steps have %d ranges, the last %q", len(got), got[len(got)-1])
	}
}

// readAtOnce answers every cue as soon as it is asked, with a frame 60 times a second, and counts the readings.
func readAtOnce(program pad.Program, truth bool, delay time.Duration) (readings int, pressed bool, took time.Duration, ending pad.Ending) {
	player := program.Play(pad.State{})
	var read cue.Arming
	for now, frameAt := time.Duration(0), time.Duration(0); ; {
		if player.Arming() != read || now >= frameAt {
			now += delay
			read, frameAt, readings = player.Arming(), now+time.Second/60, readings+1
			player.See(now, cue.Readings{Turns: read, Cues: slices.Repeat([]cue.Reading{{True: truth}}, len(program.Cues))})
		}
		state, next, phase := player.Advance(now)
		if phase == pad.Over {
			return readings, pressed, now, player.Ending()
		}
		pressed = pressed || state != pad.State{}
		if player.Arming() == read {
			now = min(next, frameAt)
		}
	}
}

func TestALoopWhoseCuesAreTrueGoesRoundOnceAFrame(t *testing.T) {
	for _, text := range []string{
		`{"steps":[{"repeat":[{"ms":100,"left_stick":[1,0],"until":"a"},{"tap":"x","until":"b"}],"times":60}]}`,
		`{"steps":[{"repeat":[{"macro":"high_jump","until":"a"}],"times":60}]}`,
		`{"steps":[{"repeat":[{"ms":100,"until":"a"}],"times":60}]}`,
		`{"steps":[{"ms":1000}],"reflexes":[{"when":"a","do":[{"tap":"x","until":"b"}],"cooldown_ms":0}]}`,
	} {
		program, _ := book(t).Compile(sequence(t, text))
		readings, pressed, took, ending := readAtOnce(program, true, ms/10)
		if pressed || ending != pad.Done || took < 980*ms || took > 1020*ms || readings > 4*60 {
			t.Errorf("%s: pressed %t, and ended as %s after %v and %d readings", text, pressed, ending, took, readings)
		}
	}
}

func TestSlowReadingsDoNotDrawStepsOutForEver(t *testing.T) {
	program, _ := book(t).Compile(sequence(t, `{"steps":[{"repeat":[{"ms":100,"r2":1,"until":"a","or_go_on":true}],"times":1000}]}`))
	if _, _, took, ending := readAtOnce(program, false, 500*ms); ending != pad.TimedOut || took.Truncate(time.Second) != 150*time.Second {
		t.Errorf("it ended as %s after %v", ending, took)
	}
}

func TestSteeringKeepsWhereItsTargetWasAndWhatTheStickDid(t *testing.T) {
	program, _ := book(t).Compile(sequence(t, `{"steps":[{"ms":500,"steer":{"toward":{"color":"red"},"stick":"right","axes":"x","gain":4}}]}`))
	player := program.Play(pad.State{})
	for i, at := range [][2]float64{{0.9, 0.2}, {0.375, 0.4}, {0.5, 0.3}} {
		now := time.Duration(i) * 20 * time.Millisecond
		player.See(now, cue.Readings{Turns: player.Arming(), Cues: []cue.Reading{{True: true, At: &at}}})
		player.Advance(now)
	}
	got := player.Cues()[0].Steered
	if text := fmt.Sprintf("%.2f %.2f %.2f", got.At, got.Last, got.Stick); text != "[[0.38 0.90] [0.20 0.40]] [0.50 0.30] [[-0.50 1.00] [0.00 0.00]]" {
		t.Error(text)
	}
}

func TestHeldCountsEveryPartOfAProgram(t *testing.T) {
	program, _ := book(t).Compile(sequence(t, `{"steps":[{"macro":"wide"}],"reflexes":[{"when":"a","do":[{"repeat":[{"tap":"ps"}],"times":1}]}]}`))
	if got := program.Held(); got != pad.Cross|pad.PS {
		t.Errorf("holds %v", got.Names())
	}
}

func nested(depth int) string {
	return `{"steps":[` + strings.Repeat(`{"times":1,"repeat":[`, depth) + `{"ms":1}` + strings.Repeat(`]}`, depth) + `]}`
}

func withCues(n int) string {
	steps := make([]string, n)
	for i := range steps {
		steps[i] = fmt.Sprintf(`{"ms":1,"until":{"still_ms":%d}}`, i+1)
	}
	return `{"steps":[` + strings.Join(steps, ",") + `]}`
}

func withReflexes(n int) string {
	return `{"steps":[{"ms":1}],"reflexes":[` + strings.TrimSuffix(strings.Repeat(`{"when":"a","do":[{"ms":1}]},`, n), ",") + `]}`
}

var programsAtTheLimits = []string{
	`{"steps":[{"ms":1,"until":"Changed"},{"ms":1,"until":{"name":"settled","box":[0,0,1,0.5]}}]}`,
	nested(6), withCues(32), withReflexes(8), repeated(`{"macro":"wide"}`, 200), repeated(`{"ms":1,"until":"a"}`, 1000),
	`{"steps":[{"repeat":[{"ms":120}],"times":1000}]}`, `{"steps":[{"repeat":[{"ms":1,"snap":true}],"times":5}]}`,
}

var badPrograms = map[string]string{
	nested(7):                         "step 1.1.1.1.1.1.1, repeat: repeats and macros go at most 6 deep",
	withCues(33):                      "step 33, until: a sequence takes 32",
	withReflexes(9):                   "reflexes: 9 are too many",
	repeated(`{"macro":"wide"}`, 201): "step 201, steps: with macros written out",

	`{"steps":[{"ms":1},{"macro":"loop"}]}`:                                   `step 2.1.2 (in macro "back"), macro: "loop" calls itself`,
	`{"steps":[{"macro":"bad"}]}`:                                             `step 1.2 (in macro "bad"), tap: "jump" is not a button`,
	`{"steps":[{"macro":"fly"}]}`:                                             `step 1, macro: the playbook has no macro "fly"; it has High Jump, back`,
	`{"steps":[{"macro":"long"},{"macro":"long"}]}`:                           "step 2, ms: the steps so far take 122 s",
	`{"steps":[{"repeat":[{"repeat":[{"ms":1}],"times":1000}],"times":121}]}`: "step 1, ms: the steps so far take 121 s",
	`{"steps":[{"repeat":[],"times":2}]}`:                                     "step 1, repeat: there must",
	`{"steps":[{"repeat":[{"ms":1}],"until":"a"}]}`:                           "step 1, times: say how often",
	`{"steps":[{"repeat":[{"ms":1}],"times":2,"ms":5}]}`:                      "step 1, repeat: ms, tap",
	`{"steps":[{"repeat":[{"ms":1}],"macro":"wide"}]}`:                        "step 1, macro: a step takes",
	`{"steps":[{"repeat":[{"tap":"x"}],"times":2,"buttons":["x"]}]}`:          "step 1.1, tap: the step also holds",
	`{"steps":[{"repeat":[{"ms":1,"snap":true}],"times":6}]}`:                 "snap: the steps can take 6",
	`{"steps":[{"until":"a"}],"end":"hold"}`:                                  "step 1, ms: say how long to wait",
	`{"steps":[{"ms":1,"steer":{}}]}`:                                         "step 1, steer: toward is missing",
	`{"steps":[{"ms":1,"steer":{"toward":{"rumble":true}}}]}`:                 "step 1, steer: toward needs",
	`{"steps":[{"ms":1,"steer":{"toward":"a","stick":"up"}}]}`:                "step 1, steer, stick:",
	`{"steps":[{"ms":1,"steer":{"toward":"a","axes":"z"}}]}`:                  "step 1, steer, axes:",
	`{"steps":[{"ms":1,"steer":{"toward":"a","aim":[2,0]}}]}`:                 "step 1, steer, aim:",
	`{"steps":[{"ms":1,"steer":{"toward":"a","gain":101}}]}`:                  "step 1, steer, gain:",
	`{"steps":[{"ms":1}],"collect":[0.5,0,0.6,1]}`:                            "collect: a box",
	`{"steps":[{"ms":1,"snap":true}],"collect":[0,0,1,1]}`:                    "collect: the answer has one picture",

	`{"steps":[{"ms":1}],"reflexes":[{"do":[{"ms":1}]}]}`:                             "reflex 1, when:",
	`{"steps":[{"ms":1}],"reflexes":[{"when":"a"}]}`:                                  "reflex 1, do:",
	`{"steps":[{"ms":1}],"reflexes":[{"when":"a","do":[{"ms":1},{}]}]}`:               "reflex 1, step 2, ms:",
	`{"steps":[{"ms":1}],"reflexes":[{"when":"a","do":[{"ms":1}],"times":-1}]}`:       "reflex 1, times:",
	`{"steps":[{"ms":1}],"reflexes":[{"when":"a","do":[{"ms":1}],"cooldown_ms":-1}]}`: "reflex 1, cooldown_ms:",
	`{"steps":[{"ms":1}],"reflexes":[{"when":"a","do":[{"ms":1,"snap":true}]}]}`:      "reflex 1, snap:",
}

func TestProgramLimitsOnBothSides(t *testing.T) {
	for _, text := range programsAtTheLimits {
		if program, err := book(t).Compile(sequence(t, text)); err != nil || !program.Valid() {
			t.Errorf("%.60s: valid %v, %v", text, program.Valid(), err)
		}
	}
	for text, want := range badPrograms {
		_, err := book(t).Compile(sequence(t, text))
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
			continue
		}
		checkMistake(t, err)
	}
}

func FuzzPrograms(f *testing.F) {
	for text := range badPrograms {
		if len(text) < 200 {
			f.Add(text, uint8(0))
		}
	}
	f.Add(`{"steps":[{"macro":"wide","times":3,"until":"a","or_go_on":true,"r2":1},{"ms":90,"steer":{"toward":"b"},"snap":true}],
		"reflexes":[{"when":"b","do":[{"tap":"x","until":"a"}]},{"when":"a","do":[{"macro":"high jump"}],"times":2}],"abort_if":"c","end":"keep","keep_ms":99}`, uint8(40))
	b := book(f)
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		var s pad.Sequence
		if json.Unmarshal([]byte(text), &s) != nil {
			return
		}
		program, err := b.Compile(s)
		if err != nil {
			if !strings.Contains(err.Error(), "Example: ") {
				t.Fatalf("no example in %v", err)
			}
			return
		}
		if cue.CheckSet(program.Cues) == nil && !program.Valid() || len(program.String()) > 600 {
			t.Fatalf("valid %v: %s", program.Valid(), program)
		}
		story, player := watch(program, scene{"a": {int(at), 300}, "b": {20, int(at) * 2}, "c": {int(at) * 9}})
		_, _, phase := player.Advance(3 * time.Second)
		if short := !program.Hold && program.Duration()+program.Keep < 2900*ms; short && phase != pad.Over {
			t.Fatalf("still going after %v: %s", program.Duration(), story)
		}
	})
}
