package handlers

import (
	"cmp"
	"net/http"

	"oriel/engine"
	"oriel/engine/info"
)

const wholeController = "whole_controller"

// An action turns a form into one engine call.
type action func(by engine.Actor, f form) (engine.Result, error)

// press runs an action as Dad. A refusal is shown on the screen that has its form.
func (p *Page) press(on *screen, do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var result engine.Result
		f, err := readForm(w, r)
		if err == nil {
			result, err = do(engine.Dad(), f)
		}
		if err != nil {
			p.refuse(w, r, on, err)
			return
		}
		p.done(w, r, on, result.Summary)
	}
}

func bare(do func(engine.Actor) (engine.Result, error)) action {
	return func(by engine.Actor, _ form) (engine.Result, error) { return do(by) }
}

func byID(do func(engine.Actor, int64) (engine.Result, error)) action {
	return func(by engine.Actor, f form) (engine.Result, error) { return do(by, pathID(f.Request)) }
}

func onEye(open func(engine.Actor, engine.Open) (engine.Result, error)) action {
	return func(by engine.Actor, f form) (engine.Result, error) {
		minutes, err := f.number("minutes")
		if err != nil {
			return engine.Result{}, err
		}
		return open(by, engine.Open{Eye: f.get("eye"), Minutes: minutes})
	}
}

func (h forms) solo(by engine.Actor, f form) (engine.Result, error) {
	minutes, badMinutes := f.number("minutes")
	whole, badTick := f.tick(wholeController)
	if err := cmp.Or(badMinutes, badTick); err != nil {
		return engine.Result{}, err
	}
	return h.engine.OpenPlay(by, engine.Open{Console: f.get("console"), Title: f.get("title"), Minutes: minutes, WholeController: whole})
}

func (h forms) approve(by engine.Actor, f form) (engine.Result, error) {
	if !f.PostForm.Has(wholeController) {
		return h.engine.Approve(by, pathID(f.Request), nil)
	}
	whole, err := f.tick(wholeController)
	if err != nil {
		return engine.Result{}, err
	}
	return h.engine.Approve(by, pathID(f.Request), &whole)
}

func (h forms) extend(by engine.Actor, f form) (engine.Result, error) {
	minutes, err := f.number("minutes")
	if err != nil {
		return engine.Result{}, err
	} else if minutes == nil {
		return engine.Result{}, badArgs("minutes is missing.")
	}
	return h.engine.Extend(by, *minutes)
}

func (h forms) passcode(by engine.Actor, f form) (engine.Result, error) {
	return h.engine.Passcode(by, f.get("passcode"))
}

func (h forms) setOnAir(by engine.Actor, f form) (engine.Result, error) {
	value := f.word("value")
	if value != info.On && value != info.Off {
		return engine.Result{}, badArgs("value takes on or off.")
	}
	return h.engine.SetOnAir(by, value == info.On)
}

func (h forms) saveReplay(by engine.Actor, f form) (engine.Result, error) {
	seconds, err := f.number("seconds")
	if err != nil {
		return engine.Result{}, err
	}
	return h.engine.SaveReplay(f.Context(), by, engine.Replay{Seconds: seconds, Publish: f.get("draft") == ""})
}
