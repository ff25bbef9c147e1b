package e2e

import (
	"net/url"
	"strings"
	"testing"

	"oriel/app/internal/rig"
	"oriel/hands/need"
)

func TestAnAcknowledgedTighteningOutlivesARestart(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name       string
		full, kill bool
	}{{"full disk, SIGKILL", true, true}, {"full disk, SIGTERM", true, false}, {"locked, SIGKILL", false, true}} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var o *rig.Oriel
			var fail func() (mend func())
			if c.full {
				disk := newSmallDisk(t)
				o, fail = rig.New(t, rig.Options{Dir: disk.dir, Under: disk.enter()}), disk.fill
				disk.copyIn("oriel.toml")
			} else {
				o = rig.New(t, rig.Options{})
				fail = func() func() { return lockStore(t, o.Dir) }
			}
			o.Serve()
			o.Press("/signin", "pin", rig.PIN)
			o.Press("/on-air", "value", "on")
			o.Press("/words", "text", "Delete that save")
			o.Post("/faces", "name", "Leaked tablet", "scope", "solo")
			page, _ := url.Parse(o.Page) // it is the rig's own
			leaked := o.Dad().Jar.Cookies(page)
			mend := fail()

			o.Press("/words/1/withdraw")
			o.Press("/stop/manual")
			o.Press("/stop/switch")
			o.Press("/on-air", "value", "off")
			o.Press("/settings/play_max_minutes", "value", "7")
			o.Press("/faces/1/revoke")
			o.Press("/stop/captions")
			for key, value := range map[string]string{
				"play_default_minutes": "59", "word_minutes": "9", "silence_seconds": "119", "hold_max_seconds": "3600",
				"blocked_buttons": "ps, create, touchpad", "spoiler_guard": "on",
			} {
				o.Press("/settings/"+key, "value", value)
			}
			if o.Post("/settings/word_minutes", "value", "20").OK() {
				t.Error("a loosening that could not be stored was acknowledged")
			}
			o.Press("/signout")
			if c.kill {
				o.Kill()
			} else {
				o.Shutdown()
			}
			wantTight := func(when string) {
				t.Helper()
				if st := o.Status(); st.Mode != "manual" || st.Signals.StopSwitch.State != "on" || st.Signals.OnAir.State != "off" {
					t.Fatalf("%s: %+v", when, st)
				}
				if set := string(o.Do("get_settings", "").Data); !strings.Contains(set, `"key":"play_max_minutes","value":7`) {
					t.Fatalf("%s, the guard is loose again: %s", when, set)
				}
				o.Dad().Jar.SetCookies(page, leaked)
				if o.Get("/access").OK() {
					t.Fatalf("%s, the browser that signed out is back in", when)
				}
				o.Press("/signin", "pin", rig.PIN)
				if strings.Contains(o.Get("/access").Body, "/faces/1/revoke") {
					t.Fatalf("%s, the revoked key is back", when)
				}
				if told := string(o.Do("status", "").Data); strings.Contains(told, "Delete that save") {
					t.Fatalf("%s, withdrawn coaching is back: %s", when, told)
				}
			}
			o.Serve()
			wantTight("with the store still down")
			mend()
			need.Eventually(t, "the record tells of it", func() bool { return strings.Contains(o.Get("/activity.csv").Body, "Kept manual on") })
			o.Kill()
			o.Serve()
			wantTight("with the store back")
			if o.Post("/solo", "console", "practice", "title", "Lantern").OK() {
				t.Error("Solo opened")
			}

			o.Press("/resume")
			o.Press("/switch/off")
			o.Kill()
			o.Serve()
			o.Solo("practice", 5)
		})
	}
}
