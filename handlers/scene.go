package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"oriel/engine/info"
	"oriel/handlers/internal/view"
)

// A scene is what a template is given, alike for a page load, a fetch by the script and an event.
type scene struct {
	info.State   // zero unless signed in
	Values       info.Values
	Owner, Agent string

	Screen *screen
	Data   any // the screen's own
	Notice notice
	Stamp  string // empty unless signed in

	request *http.Request // nil for an event
}

func (p *Page) scene() *scene {
	values := p.engine.Values()
	return &scene{State: p.engine.State(), Values: values, Owner: values.OwnerName, Agent: values.AgentName}
}

func (s *scene) Menu() []*screen { return menu }

// Current reports whether an entry of the menu leads here.
func (s *scene) Current(entry *screen) bool {
	return entry.Name == cmp.Or(s.Screen.Under, s.Screen.Name)
}

// Topic is the stream that this screen listens to.
func (s *scene) Topic() string {
	if topics[s.Screen.Name] != nil {
		return s.Screen.Name
	}
	return commonTopic
}

// Name is an actor's label as the page shows it.
func (s *scene) Name(label string) string { return view.Name(label, s.Owner) }

// grounds say on what something was opened: words that an agent quoted, or Dad's own press.
type grounds struct{ Who, Said, Did string }

// Grounds says who consented, and how. kind is one of the engine's, such as OnWord.
func (s *scene) Grounds(kind, openedBy, words string) grounds {
	if kind == info.OnWord {
		return grounds{Who: s.Owner, Said: words}
	}
	did := map[string]string{info.OnSolo: "pressed Solo", info.OnApproval: "approved the request",
		info.OnPress: "pressed the button"}
	return grounds{Who: s.Name(openedBy), Did: did[kind]}
}

// Refused reports whether this is the answer to a refused post to path.
func (s *scene) Refused(path string) bool {
	return s.request != nil && s.Notice.Refused && s.request.Method == http.MethodPost && s.request.URL.Path == path
}

// Typed is what a refused post to path had in a field, or else the usual value.
func (s *scene) Typed(path, field string, usual ...string) string {
	if s.Refused(path) {
		return s.request.PostForm.Get(field)
	}
	return cmp.Or(usual...)
}

// Ticked reports whether a refused post to path had a value among those of a field.
func (s *scene) Ticked(path, field, value string) bool {
	return s.Refused(path) && slices.Contains(s.request.PostForm[field], value)
}

// Asked is a parameter of the page's address.
func (s *scene) Asked(name string) string { return asked(s.request, name) }

// Filtered reports whether the page's address narrows its list.
func (s *scene) Filtered() bool {
	for name, values := range s.request.URL.Query() {
		if name != "before" && values[0] != "" {
			return true
		}
	}
	return false
}

// Here is the address of this screen as it is being shown.
func (s *scene) Here() string {
	if s.request.Method == http.MethodPost {
		return s.Screen.Path
	}
	return s.request.URL.RequestURI()
}

// From is the query of the same list from another place in it; 0 is its newest end.
func (s *scene) From(before int64) string {
	query := s.request.URL.Query()
	query.Del("before")
	if before > 0 {
		query.Set("before", strconv.FormatInt(before, 10))
	}
	return "?" + query.Encode()
}

// Export is the address of the same list as a file.
func (s *scene) Export(format string) string { return s.Screen.Path + "." + format + s.From(0) }

type pictureFrame struct {
	ID, Address, Label string
	Still              bool // draws a still picture, which only a browser without script needs
	Stream             bool // the picture can be played as a stream
}

// Picture frames the live picture of an eye, or with no eye the console's.
func (s *scene) Picture(id, eye, label string) pictureFrame {
	streams := eye == "" && s.Play != nil && !s.Play.OneOff
	return pictureFrame{id, "/picture?eye=" + url.QueryEscape(eye), label, s.request != nil, streams}
}

type consoleChoice struct {
	All    []info.Console
	Chosen string
}

// ConsoleChoice is the list of consoles in the form on Now that posts to path.
func (s *scene) ConsoleChoice(path string) consoleChoice {
	data := s.Data.(recent)
	return consoleChoice{data.Consoles, s.Typed(path, "console", data.Last.Console)}
}

// UsualMinutes is how long a session lasts when no minutes are given.
func (s *scene) UsualMinutes() int { return min(s.Values.PlayDefaultMinutes, s.Values.PlayMaxMinutes) }

// OpenEyes are the eyes that are open or recording.
func (s *scene) OpenEyes() []info.EyeState {
	return slices.DeleteFunc(slices.Clone(s.Eyes), func(e info.EyeState) bool {
		return !e.Open && e.Opened == nil && e.Recording == nil
	})
}

// Over lists the codes of the states that do not hold now. A notice that speaks of one of them is out
// of date, and leaves.
func (s *scene) Over() string {
	var over []string
	for _, state := range []struct {
		code  string
		holds bool
	}{
		{"stop_switch_on", s.Signals.StopSwitch.State == info.On},
		{"stop_switch_unread", s.Signals.Outside.State == info.Unread},
		{"manual_mode", s.Mode == info.ModeManual},
		{"deploying", s.Deploying},
		{"already_open", s.Play != nil || s.Connecting != nil || len(s.OpenEyes()) > 0},
	} {
		if !state.holds {
			over = append(over, state.code)
		}
	}
	return strings.Join(over, " ")
}

// Posted is the address to show in place of a post's, so that a reload does not send it again.
func (s *scene) Posted() string {
	if s.request.Method != http.MethodPost || s.Screen == setupScreen || strings.Contains(s.Screen.Path, "{") {
		return ""
	}
	return s.Screen.Path
}

// RefusedInPlace reports whether the screen itself shows the notice, beside the form that was refused.
func (s *scene) RefusedInPlace() bool {
	return s.Notice.Refused && (s.Stamp == "" || s.Screen == troubleScreen || s.Screen.filters && s.request.Method != http.MethodPost)
}
