package handlers

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"oriel/engine/info"
	"oriel/handlers/internal/live"
	"oriel/hands/pad"
)

const (
	beatEvery = time.Second           // the script calls the page not live after 4 s without one
	drawGap   = 40 * time.Millisecond // the pause between two passes, which does not delay the first
)

// A region is a part of a screen that an event redraws. Its template and its event share its name.
type region struct {
	name  string
	data  *source // what it shows beyond the state, as .Data
	quick bool    // it shows the controller or the cues, which change far more often than anything else
}

// A source reads data for regions. It is read once in a pass, however many of them show it.
type source struct{ read func(*Page) (any, error) }

var recentRecords = &source{func(p *Page) (any, error) { return p.readRecent(p.records) }}

const (
	commonTopic = "common"
	logged      = "logged" // an event with no region, at which lists fetch themselves again
)

var (
	everywhere = []region{{name: "strip"}, {name: "strip-asks"}, {name: "strip-eyes"}, {name: "alerts"}, {name: logged}}
	topics     = map[string][]region{
		commonTopic: everywhere,
		"now": append([]region{
			{name: "controller", quick: true}, {name: "marks", quick: true}, {name: "stage"},
			{name: "cards"}, {name: "checklist-now", data: recentRecords},
			{name: "messages", data: recentRecords}, {name: "feed", data: recentRecords},
		}, everywhere...),
		"takeover":  append([]region{{name: "drive-stage"}}, everywhere...),
		"eyes":      append([]region{{name: "eye-cards"}}, everywhere...),
		"consoles":  append([]region{{name: "console-list", data: liveConsoles}}, everywhere...),
		"checklist": append([]region{{name: "checklist-lines", data: liveChecklist}}, everywhere...),
		"home":      append([]region{{name: "signals"}}, everywhere...),
	}
)

// events streams the regions of one screen: all of them at once, then each as it changes.
func (p *Page) events(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead { // the script asks whether it is still signed in
		return
	}
	token, topic := tokenOf(r), asked(r, "view")
	listener := live.Listener{Topic: "now", SignIn: stampOf(token), Tab: topic != "", Allowed: func() bool {
		dad, err := p.signIns.verify(token)
		return dad || err != nil // Dad most needs to see the page when the store is in trouble
	}}
	if topics[topic] != nil {
		listener.Topic = topic
	}
	if err := p.hub.Serve(r.Context(), w, listener); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

// draw is the one goroutine that renders events. With nobody listening it sleeps, whatever the engine
// does.
func (p *Page) draw() {
	beat := time.NewTicker(beatEvery)
	defer beat.Stop()
	d := drawer{Page: p, sent: map[string]map[string][]byte{}}
	for beating := false; ; {
		changed, beats := p.engine.Changed(), beat.C
		var again <-chan time.Time
		if audience := p.hub.Audience(); len(audience) == 0 {
			changed, beats = nil, nil
		} else if !d.pass(audience, beating) {
			again = time.After(0)
		}
		time.Sleep(drawGap)
		select {
		case <-beats:
			beating = true
			continue
		case <-changed:
		case <-again:
		case <-p.hub.Joined():
		case <-p.alive.Done():
			return
		}
		beating = false
	}
}

// A drawer remembers what it last drew from and what it last sent, so that it does neither twice.
type drawer struct {
	*Page
	sent    map[string]map[string][]byte // by topic and region
	quick   quickState
	state   info.State // the state without the quick part
	commits int64
	read    map[*source]any // what each source gave in this pass
}

// pass sends each topic what has changed. It returns false if something must be sent again.
func (d *drawer) pass(audience map[string]bool, beating bool) (done bool) {
	s := d.scene()
	d.read = map[*source]any{}
	quickDue, stateDue := d.compare(s.State)
	commits := d.engine.Commits()
	storedDue := commits != d.commits
	d.commits = commits
	drawn, done := map[string][]byte{}, true
	for topic, newcomer := range audience {
		if newcomer || d.sent[topic] == nil {
			d.sent[topic] = map[string][]byte{}
		}
		sent := d.sent[topic]
		for _, r := range topics[topic] {
			due := r.name == logged || storedDue || stateDue || beating || r.quick && quickDue
			if !due && sent[r.name] != nil {
				continue
			}
			if drawn[r.name] == nil {
				drawn[r.name] = d.region(r, s)
			}
			html := drawn[r.name]
			if html == nil || bytes.Equal(html, sent[r.name]) {
				continue
			}
			sent[r.name] = html
			if !d.hub.Publish(topic, r.name, html) {
				sent[r.name], done = nil, false
			}
		}
		if beating || newcomer {
			d.hub.Publish(topic, "beat", []byte(strconv.FormatInt(time.Now().Unix(), 10)))
		}
	}
	return done
}

// quickState is the part of the state that the quick regions show.
type quickState struct {
	held pad.State
	show info.Show
}

func (d *drawer) compare(now info.State) (quickDue, stateDue bool) {
	var quick quickState
	if now.Play != nil {
		calm := *now.Play
		quick, now.Play = quickState{calm.Held, calm.Show}, &calm
		calm.Show = info.Show{Goal: calm.Goal, Lines: calm.Lines}
		calm.Held, calm.Public, calm.Pad = pad.State{}, pad.State{}, pad.Step{}
		calm.Silent, calm.SecondsLeft = 0, 0 // these are redrawn at each beat anyway
		if calm.Release == info.Confirmed {  // every reflex confirms a release, and the page shows only a doubt
			calm.Release = ""
		}
	}
	quickDue, stateDue = !reflect.DeepEqual(quick, d.quick), !reflect.DeepEqual(now, d.state)
	d.quick, d.state = quick, now
	return quickDue, stateDue
}

// region draws one region, or returns nil if it cannot just now.
func (d *drawer) region(r region, s *scene) []byte {
	if r.name == logged {
		return strconv.AppendInt(nil, d.commits, 10)
	}
	var err error
	if r.data != nil && d.read[r.data] == nil {
		d.read[r.data], err = r.data.read(d.Page)
	}
	s.Data = d.read[r.data]
	html := bytes.NewBufferString(" ")
	if err := cmp.Or(err, d.templates.ExecuteTemplate(html, r.name, s)); err != nil {
		slog.Error("a part of the page could not be drawn", "part", r.name, "err", err)
		delete(d.read, r.data)
		return nil
	}
	return html.Bytes()
}
