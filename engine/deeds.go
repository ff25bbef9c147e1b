package engine

import (
	"oriel/engine/internal/awake"
)

// An Engine is a running Oriel without its doors: the one writer, and the deeds that go through it, by kind.
// A kind of deed reaches the writer, and another kind only where its fields below say so.
type Engine struct {
	*writer
	*reads
	*stopDeeds
	*wordDeeds
	*playDeeds
	*memoryDeeds
	*eyeDeeds
	*airDeeds
	*accessDeeds
	*setupDeeds
	*undoDeeds

	config Config
	awake  awake.Keeper
}

type (
	// reads change nothing, so they have the parts without the writer.
	reads struct{ from *parts }
	// stopDeeds are the stops, their lifting, and the deploy guard.
	stopDeeds struct{ *writer }
	// wordDeeds are the owner's messages and the agent's requests, whose approval opens something.
	wordDeeds struct {
		*writer
		opensPlay *playDeeds
		opensEyes *eyeDeeds
	}
	// playDeeds open a session and play in it, whoever holds the controller.
	playDeeds struct{ *writer }
	// memoryDeeds are the notes and the playbook, with the macros that the owner shows.
	memoryDeeds struct{ *writer }
	// eyeDeeds are the cameras, and all that is recorded.
	eyeDeeds struct{ *writer }
	// airDeeds are the feed and the overlay.
	airDeeds struct{ *writer }
	// accessDeeds are the PIN, sign-ins and faces.
	accessDeeds struct{ *writer }
	// setupDeeds are the settings, consoles, wiring and relay, and the tests of them.
	setupDeeds struct{ *writer }
	// undoDeeds take back a change to a setting, to notes or to a playbook.
	undoDeeds struct {
		*writer
		sets      *setupDeeds
		remembers *memoryDeeds
	}
)

func withDeeds(config Config, w *writer) *Engine {
	play, eyes, setup, memory := &playDeeds{w}, &eyeDeeds{w}, &setupDeeds{w}, &memoryDeeds{w}
	return &Engine{
		config: config, writer: w, reads: &reads{&w.parts}, stopDeeds: &stopDeeds{w}, wordDeeds: &wordDeeds{w, play, eyes}, playDeeds: play,
		memoryDeeds: memory, eyeDeeds: eyes, airDeeds: &airDeeds{w}, accessDeeds: &accessDeeds{w}, setupDeeds: setup,
		undoDeeds: &undoDeeds{w, setup, memory},
	}
}
