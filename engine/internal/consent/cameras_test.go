package consent

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestEyesAreThoseThatAMessageNames(t *testing.T) {
	var known []*Camera
	for _, name := range []string{"desk", "desk 2", "room", "Kid's room", "방", "아이방", "거실", "cam1", "cam-1", "cam12", "C++", "台所", "📷"} {
		known = append(known, NewCamera(name))
	}
	for message, want := range map[string]string{
		"Have a quick look at the desk": "desk",
		"ＤＥＳＫ,\r\nplease":               "desk",
		"Have a look":                   "",
		"the desktop, and the bedroom":  "",
		"the desk and the room":         "desk, room",
		"look at desk 2":                "desk 2",
		"look at Desk-2":                "desk 2",
		"look at desk2 and the desk":    "desk, desk 2",
		"the desk. 2 minutes will do":   "desk",
		"the desk 20 minutes":           "desk",
		"the kid’s  room":               "Kid's room",
		"the kids room":                 "Kid's room",
		"cam1":                          "cam1",
		"cam-1":                         "cam-1",
		"cam12":                         "cam12",
		"cam123":                        "",
		"c++ and 📷":                     "C++, 📷",
		"台所を見て":                         "台所",
		"desk를 봐":                       "desk",
		"거실을 봐":                         "거실",
		"거실에서는 뭐 하니":                    "거실",
		"거실이랑 방도 봐":                     "방, 거실",
		"거실카메라로 봐":                      "거실",
		"거실좀봐줘":                         "거실",
		norm.NFD.String("거실만 봐"):        "거실",
		"아이방을 봐":                        "아이방",
		"아이 방을 봐":                       "아이방",
		"방해하지 말고 거실 봐":                  "거실",
		"방과후에 안방이랑 주방을 봐, 방송은 나중에": "",
	} {
		if got := strings.Join(Bind(message, known).Names(), ", "); got != want {
			t.Errorf("%q allows %q, want %q", message, got, want)
		}
	}
	if only := Bind("Have a look", known[:1]); len(only.Cameras) != 1 || only.Chosen {
		t.Errorf("with one camera it binds %+v", only)
	}
}
