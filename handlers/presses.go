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

// submit reads the form and runs an action on it as Dad.
func submit(w http.ResponseWriter, r *http.Request, do action) (engine.Result, error) {
	f, err := readForm(w, r)
	if err != nil {
		return engine.Result{}, err
	}
	return do(engine.Dad(), f)
}

// press is the handler of a plain button or form. A refusal is shown on the screen that has it.
func (p *Page) press(on *screen, do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if result, err := submit(w, r, do); err != nil {
			p.refuse(w, r, on, err)
		} else {
			p.done(w, r, on, result.Summary)
		}
	}
}

func bare(do func(engine.Actor) (engine.Result, error)) action {
	return func(by engine.Actor, _ form) (engine.Result, error) { return do(by) }
}

func byID(do func(engine.Actor, int64) (engine.Result, error)) action {
	return func(by engine.Actor, f form) (engine.Result, error) { return do(by, pathID(f.Request)) }
}

func byField(do func(engine.Actor, string) (engine.Result, error), field string) action {
	return func(by engine.Actor, f form) (engine.Result, error) { return do(by, f.get(field)) }
}

func byFields(do func(engine.Actor, string, string) (engine.Result, error), first, second string) action {
	return func(by engine.Actor, f form) (engine.Result, error) { return do(by, f.get(first), f.get(second)) }
}

func (p *Page) solo(by engine.Actor, f form) (engine.Result, error) {
	minutes, badMinutes := f.number("minutes")
	whole, badTick := f.tick(wholeController)
	if err := cmp.Or(badMinutes, badTick); err != nil {
		return engine.Result{}, err
	}
	return p.engine.OpenPlay(by, engine.Open{
		Console: f.get("console"), Title: f.get("title"), Minutes: minutes, WholeController: whole,
	})
}

func (p *Page) approve(by engine.Actor, f form) (engine.Result, error) {
	if !f.PostForm.Has(wholeController) {
		return p.engine.Approve(by, pathID(f.Request), nil)
	}
	whole, err := f.tick(wholeController)
	if err != nil {
		return engine.Result{}, err
	}
	return p.engine.Approve(by, pathID(f.Request), &whole)
}

func (p *Page) extend(by engine.Actor, f form) (engine.Result, error) {
	minutes, err := f.number("minutes")
	if err != nil {
		return engine.Result{}, err
	} else if minutes == nil {
		return engine.Result{}, badArgs("minutes is missing.")
	}
	return p.engine.Extend(by, *minutes)
}

func (p *Page) setOnAir(by engine.Actor, f form) (engine.Result, error) {
	value := f.word("value")
	if value != info.On && value != info.Off {
		return engine.Result{}, badArgs("value takes on or off.")
	}
	return p.engine.SetOnAir(by, value == info.On)
}
