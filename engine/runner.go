package engine

import (
	"oriel/engine/info"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
)

// AttachRunner admits an `oriel agent` until DetachRunner. There is room for one, since two would start two agents on one controller.
func (e *Engine) AttachRunner() error {
	if !e.agents.Runner.CompareAndSwap(nil, &info.Runner{}) {
		return wording.SecondRunner()
	}
	return nil
}

// ReportRunner takes the attached runner's news.
func (e *Engine) ReportRunner(r info.Runner) {
	r.Program, r.Exit = text.Clip(text.Line(r.Program), 60), text.Clip(text.Line(r.Exit), 120)
	e.agents.Runner.Store(&r)
	e.changes.Notify()
}

// DetachRunner forgets the runner.
func (e *Engine) DetachRunner() {
	e.agents.Runner.Store(nil)
	e.changes.Notify()
}
