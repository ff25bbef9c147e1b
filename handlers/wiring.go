package handlers

import (
	"net/http"

	"oriel/engine"
	"oriel/engine/info"
)

var (
	wiringScreen    = &screen{Name: "wiring", Title: "Wiring", Path: "/wiring", Under: "settings", load: loadWiring}
	checklistScreen = &screen{Name: "checklist", Title: "Checklist", Path: "/checklist", Under: "settings", load: loadChecklist}
	liveChecklist   = &source{func(p *Page) (any, error) { return p.engine.Checklist() }}
)

type wiringData struct {
	Signals []signalForm
	info.Wiring
	EyeForms []eyeForm // the last is for a new one
}

type signalForm struct {
	info.WiredSignal
	Key   string // names the signal in its route and its elements' ids
	OnAir bool
	Now   info.SignalState
}

type eyeForm struct {
	info.WiredEye
	Was string // its name as stored; empty for a new one
}

func loadChecklist(p *Page, _ *http.Request) (any, error) { return p.engine.Checklist() }

// loadWiring fills in what a refused post had typed, but never an address or a secret.
func loadWiring(p *Page, r *http.Request) (any, error) {
	wiring, now, f := p.engine.Wiring(), p.engine.State().Signals, form{r}
	data := wiringData{Wiring: wiring, Signals: []signalForm{
		{wiring.OnAir, "on-air", true, now.OnAir}, {wiring.StopSwitch, "stop-switch", false, now.Outside},
	}}
	for _, eye := range append(wiring.Eyes, info.WiredEye{}) {
		shown := eyeForm{eye, eye.Name}
		if r.URL.Path == "/wiring/eye" && f.PostForm.Has("name") && f.get("eye") == eye.Name {
			shown.Source = f.eye()
			shown.Input, shown.ParkURL = eye.Input, eye.ParkURL
		}
		data.EyeForms = append(data.EyeForms, shown)
	}
	return data, nil
}

// A form saves its wiring, unless it has one of these fields.
func (f form) tests() bool   { return f.PostForm.Has("test") }
func (f form) removes() bool { return f.PostForm.Has("remove") }

func (p *Page) wireSignal(which engine.SignalName) action {
	return func(by engine.Actor, f form) (engine.Result, error) {
		typed := engine.Signal{Source: f.word("source"), URL: f.get("url"), Entity: f.get("entity"), Secret: f.get("secret")}
		switch {
		case f.tests():
			return p.engine.TestSignal(f.Context(), by, which, typed)
		case f.removes():
			typed = engine.Signal{Source: info.PageSource}
		}
		return p.engine.WireSignal(by, which, typed)
	}
}

func (p *Page) wireAlerts(by engine.Actor, f form) (engine.Result, error) {
	typed := engine.Alerts{URL: f.get("url"), Format: f.word("format")}
	switch {
	case f.tests():
		return p.engine.TestAlerts(f.Context(), by, typed)
	case f.removes():
		return p.engine.WireAlerts(by, nil)
	}
	return p.engine.WireAlerts(by, &typed)
}

func (f form) eye() engine.Eye {
	return engine.Eye{
		Name: f.get("name"), Input: f.get("input"), Format: f.get("format"), ParkURL: f.get("park_url"),
		Size: f.get("size"), Rate: f.get("rate"), PixelFormat: f.get("pixel_format"), Sound: f.get("sound"),
		SoundFormat: f.get("sound_format"),
	}
}

func (p *Page) wireEye(by engine.Actor, f form) (engine.Result, error) {
	switch {
	case f.tests():
		return p.engine.TestEye(f.Context(), by, f.get("eye"), f.eye())
	case f.removes():
		return p.engine.WireEye(by, f.get("eye"), nil)
	}
	return p.engine.WireEye(by, f.get("eye"), new(f.eye()))
}
