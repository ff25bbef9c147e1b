// Package view owns how things are put into words and shapes for the templates. It does no I/O.
package view

import (
	"fmt"
	"html"
	"html/template"
	"strings"
	"time"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/wire"
	"oriel/static"
	"oriel/templates"
)

// Parse reads the templates.
func Parse() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"asset": static.URL, "press": press, "region": region, "refetch": refetch,
		"clock": clock, "moment": moment, "countdown": countdown, "span": span, "seconds": seconds,
		"millis": millis, "count": Count,
		"until": time.Until, "since": time.Since, "label": label, "canUndo": engine.CanUndo,
		"ending": ending, "nextStep": nextStep, "source": source, "tone": tone,
		"rect": rect, "percent": percent, "lastLine": lastLine, "offset": offset,
		"gameLeft": info.GameLeft, "gameAtEnd": info.GameAtEnd,
		"controller": drawController, "isNumber": isNumber, "codeParts": codeParts,
	}).ParseFS(templates.Files, "*.html")
}

// press makes a form that works without script. With script it shows its answer as a notice.
// A browser must not refill it on Back, which would put old text beside a new version.
func press(path ...any) template.HTMLAttr {
	var action string
	for _, part := range path {
		action += html.EscapeString(fmt.Sprint(part))
	}
	return template.HTMLAttr(`method="post" action="` + action + `" data-press autocomplete="off"`)
}

// morph changes only what differs, which keeps focus, a half-made click and an open fold.
const morph = ` hx-swap="morph:innerHTML"`

// region makes an element that the event of this name redraws.
func region(name string) template.HTMLAttr {
	return template.HTMLAttr(`sse-swap="` + html.EscapeString(name) + `"` + morph)
}

// refetch makes an element that asks for itself again whenever the log grows.
// It is for lists that differ from viewer to viewer.
func refetch(address string) template.HTMLAttr {
	return template.HTMLAttr(`hx-get="` + html.EscapeString(address) + `" hx-trigger="sse:logged, refetch" hx-sync="this:queue last"` + morph)
}

func isNumber(value any) bool {
	_, whole := value.(int)
	return whole
}

func clock(t time.Time) string { return t.Local().Format("15:04") }

// moment gives as much of the date as differs from today's.
func moment(t time.Time) string {
	t, now := t.Local(), time.Now()
	switch {
	case t.Year() != now.Year():
		return t.Format("2 Jan 2006, 15:04")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan, 15:04")
	}
	return t.Format(time.TimeOnly)
}

func seconds(n any) time.Duration {
	if whole, ok := n.(int); ok {
		return time.Duration(whole) * time.Second
	}
	return time.Duration(n.(float64) * float64(time.Second))
}

func countdown(left time.Duration) string {
	s := max(int(left.Seconds()), 0)
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}

func span(d time.Duration) string {
	s := max(int(d.Round(time.Second).Seconds()), 0)
	switch {
	case s >= 3600:
		return fmt.Sprintf("%d h %d min", s/3600, s/60%60)
	case s >= 60:
		return fmt.Sprintf("%d min", s/60)
	}
	return fmt.Sprintf("%d s", s)
}

// millis shows a measurement; 0 is none yet.
func millis(ms float64) string {
	switch {
	case ms <= 0:
		return "–"
	case ms < 10:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.0f ms", ms)
}

// Count gives a number of things, as in "2 requests".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// label turns a key such as play_opened into a heading.
func label(key string) string {
	switch key {
	case "":
		return ""
	case kind.PIN:
		return "PIN"
	case kind.OnAir:
		return "On Air"
	}
	return strings.ToUpper(key[:1]) + strings.ReplaceAll(key[1:], "_", " ")
}

func ending(reason string) string {
	switch reason {
	case "on_air_off":
		return "On Air went off"
	case "expired":
		return "Time ran out"
	case "closed":
		return "Finished"
	case "engine_stopped":
		return "Oriel stopped"
	}
	return label(reason)
}

func source(name string) string {
	switch name {
	case "obs":
		return "OBS"
	case "home_assistant":
		return "Home Assistant"
	}
	return "an HTTP address"
}

// Caption is what must be said over a picture, so that an old or broken one does not pass for the present.
func Caption(sight info.Sight) string {
	switch sight.State {
	case wire.SightStalled:
		return "Stalled: the console sends no video"
	case wire.SightDamaged:
		return "Video was lost"
	case wire.SightBlocked:
		return "The console will not stream this screen"
	case wire.SightLinkDown:
		return "The link is down: redialling"
	case wire.SightDecoderDown:
		return "The decoder is restarting"
	}
	if sight.Stale {
		return "This picture is " + span(seconds(sight.AgeMS/1000)) + " old"
	}
	return ""
}

// tone is the colour of a kind of activity, the outcome of a call or the state of the pause.
func tone(rowKind string) string {
	switch {
	case strings.HasSuffix(rowKind, code.Refused), rowKind == code.Failed, rowKind == kind.Unconfirmed,
		rowKind == kind.GuardOverride, rowKind == kind.NotParked:
		return "bad"
	case rowKind == kind.PlayOpened, rowKind == kind.EyesOpened, rowKind == kind.WatchStarted, rowKind == kind.PlayExtended,
		rowKind == wire.GameUnsure:
		return "amber"
	case rowKind == kind.Word, rowKind == kind.Asked, rowKind == code.Draft, rowKind == wire.GamePaused:
		return "blue"
	}
	return "plain"
}

// nextStep says what to do after a session has ended for this reason.
func nextStep(reason string) string {
	switch reason {
	case "on_air_off":
		return "To play on, press Solo. It need not wait for the stream."
	case "expired":
		return "Press Solo to go on. Next time, Extend adds minutes before they run out."
	case "stop_switch":
		return "Once the stop switch is off, press Solo to play again."
	case "stop_switch_unread":
		return "Home says why it cannot be read. Mend that, then press Solo."
	case "hands_ended":
		return "Check that the console is on: Test, on Consoles, tries it. Then press Solo."
	case "engine_stopped":
		return "A restart resumes nothing. Press Solo to play again."
	}
	return "To play again, press Solo, or say and allow it."
}
