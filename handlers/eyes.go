package handlers

import (
	"oriel/engine"
)

func onEye(open func(engine.Actor, engine.Open) (engine.Result, error)) action {
	return func(by engine.Actor, f form) (engine.Result, error) {
		minutes, err := f.number("minutes")
		if err != nil {
			return engine.Result{}, err
		}
		return open(by, engine.Open{Eye: f.get("eye"), Minutes: minutes})
	}
}

func (p *Page) saveReplay(by engine.Actor, f form) (engine.Result, error) {
	seconds, err := f.number("seconds")
	if err != nil {
		return engine.Result{}, err
	}
	return p.engine.SaveReplay(f.Context(), by, engine.Replay{Seconds: seconds, Publish: f.get("draft") == ""})
}
