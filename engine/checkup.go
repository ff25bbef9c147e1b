package engine

import (
	"cmp"
	"context"
	"slices"

	"oriel/engine/info"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/store"
)

// Checklist reads the checklist. It asks nothing outside.
func (e *Engine) Checklist() (info.Checklist, error) {
	paired, err := e.consoles.Paired()
	faces, facesErr := e.record.Faces()
	r := e.marks.Readiness()
	r.Paired, r.OnAir = len(paired) > 1, e.State().Signals.OnAir
	r.FeedKey = slices.ContainsFunc(faces, func(f store.Face) bool { return f.Feed })
	list := info.Checklist{Lines: r.Checklist(), Hidden: e.marks.Has(checkup.ChecklistHidden)}
	for _, line := range list.Lines {
		if line.Status != checkup.OK {
			list.Left++
		}
	}
	return list, cmp.Or(err, facesErr)
}

// Checkup checks all that a broadcast depends on, with the signals read afresh.
// With console it reports on no other console.
func (e *Engine) Checkup(ctx context.Context, console string) []checkup.Check {
	e.readOnAir()
	e.readSwitch()
	paired, _ := e.consoles.Paired() // checkConsoles reports a failure
	var proveRelay func() error
	if e.relay.Installed() {
		proveRelay = func() error { return e.relay.Check(ctx) }
	}
	st := e.State()
	list, _ := e.Checklist() // checkConsoles reports a failure
	return slices.Concat(
		[]checkup.Check{checkup.FFmpeg(ctx, len(paired) > 1, len(st.Eyes) > 0), checkup.Space(e.files.Folder(recordings.Watch), e.files.Dir, e.files.SpaceFloor)},
		checkup.Writing(e.record.Trouble()), e.checkConsoles(ctx, console), []checkup.Check{checkup.Relay(proveRelay, len(paired) > 1)},
		checkup.Stops(st.Signals.StopSwitch, st.Mode == info.ModeManual), checkup.Eyes(ctx, e.eyes), checkup.Alerts(e.wiring.Alerts.Trouble()), list.Lines,
	)
}

func (e *Engine) checkConsoles(ctx context.Context, only string) []checkup.Check {
	if only != "" {
		found, err := e.consoles.Find(only)
		if err != nil {
			return checkup.NoSuchConsole(err)
		}
		only = found.Name
	}
	list, err := e.Consoles(ctx, false)
	if err != nil {
		return checkup.ConsolesUnasked(err)
	}
	return checkup.Consoles(list, only)
}
