package engine

import (
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/text"
)

// AttachRunner admits one `oriel agent` until DetachRunner. Two would each start an agent.
func (e *Engine) AttachRunner() error {
	if !e.runner.CompareAndSwap(nil, &info.Runner{}) {
		return code.Refusef(code.TooMany, "Another `oriel agent` is running already. End that one first.")
	}
	return nil
}

// ReportRunner takes the attached runner's news.
func (e *Engine) ReportRunner(r info.Runner) {
	r.Program, r.Exit = text.Clip(text.Line(r.Program), 60), text.Clip(text.Line(r.Exit), 120)
	e.runner.Store(&r)
	e.changes.Notify()
}

// DetachRunner forgets the runner.
func (e *Engine) DetachRunner() {
	e.runner.Store(nil)
	e.changes.Notify()
}
