package engine

import (
	"time"

	"pgregory.net/rapid"

	"oriel/engine/kind"
	"oriel/hands/pad"
)

// modelTakeover is Dad's page, which goes on sending long after its takeover has ended.
type modelTakeover struct {
	page          *drivingPage
	lasts, atRest bool
	holds         bool
	heard         time.Duration
}

func (m *model) takeOver(*rapid.T) {
	page, a := m.tryTakeOver()
	if !m.isOpen {
		if a.OK {
			m.t.Fatalf("he took over with no session")
		}
		return
	}
	m.voidWords()
	m.flip(&m.isManual, true, kind.Mode)
	m.isHeld, m.dad.lasts, m.played, m.cutOff = false, false, false, ""
	if m.broken {
		m.want("store_failed", a)
		return
	}
	m.want("", a)
	m.dad = modelTakeover{page: page, lasts: true, atRest: true, heard: m.now()}
	m.rows[kind.Takeover]++
}

func (m *model) drive(t *rapid.T) {
	if m.dad.page == nil {
		t.Skip("he has never taken over")
	}
	for range rapid.IntRange(1, 3).Draw(t, "states") {
		state := rapid.SampledFrom([]pad.State{heldByDad, heldByDad, {}}).Draw(t, "state")
		age := rapid.SampledFrom([]time.Duration{0, 0, 0, time.Second}).Draw(t, "age")
		m.dad.page.send(state, age)
		if m.mindDad(); !m.dad.lasts {
			continue
		}
		m.dad.atRest = age == 0 && (m.dad.atRest || state == pad.State{})
		m.dad.holds = m.dad.atRest && state != pad.State{}
		if age == 0 {
			m.dad.heard = m.now()
		}
	}
}

// mindDad applies what ends a takeover or lets go in one, without anyone pressing.
func (m *model) mindDad() {
	silence := m.now() - m.dad.heard
	m.dad.lasts = m.dad.lasts && m.isOpen && m.isManual && silence < 10*time.Second
	m.dad.atRest = m.dad.atRest && m.dad.lasts && silence < 500*time.Millisecond
	m.dad.holds = m.dad.holds && m.dad.atRest
	if m.dad.page != nil { // a limit may have passed since the engine's last round
		m.jump(0)
	}
}
