package engine

import (
	"slices"
	"testing"
	"time"

	"oriel/engine/internal/alerts"
)

func (h *house) wantAlerts(want ...alerts.Kind) {
	h.t.Helper()
	var got []alerts.Kind
	for _, a := range dueAlerts(h.State(), h.Values()) {
		got = append(got, a.Kind)
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("the alerts are %v, want %v", got, want)
	}
}

func TestTheOwnerIsCalledOnlyWhenNeeded(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(10))
		h.pass(119 * time.Second)
		h.wantAlerts()
		h.pass(2 * time.Second)
		h.wantAlerts(alerts.Silent)
		h.Manual(Dad())
		h.pass(2 * time.Second)
		h.wantAlerts()
		h.pass(10 * time.Minute)
		h.wantAlerts(alerts.Ended)
		h.did(h.Resume(Dad()))
		for _, stop := range []func(){func() { h.StopAll(Someone("here")) }, func() { h.SwitchOn(Dad()) }} {
			h.want("", h.solo(10))
			stop()
			h.pass(time.Second)
			h.wantAlerts()
		}
		h.breakTable("INSERT ON activity")
		h.Manual(Dad())
		h.wantAlerts(alerts.StoreFailed)
	})
}
