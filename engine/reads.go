package engine

import (
	"io"

	"oriel/engine/info"
	"oriel/engine/internal/games"
	"oriel/engine/internal/recordings"
)

// Changed is closed at the next change to State or to the records. Take it before reading.
func (e *Engine) Changed() <-chan struct{} { return e.changes.Next() }

// Dir is the data folder.
func (e *Engine) Dir() string { return e.files.Dir }

// Log returns the records, after waiting briefly for the rows that are still queued.
func (e *Engine) Log() info.Log {
	return recordings.Records{Reader: e.record.Current(), Files: e.files}
}

// Commits counts the changes to the records.
func (e *Engine) Commits() int64 { return e.record.Commits() }

// Values reads the settings from memory.
func (e *Engine) Values() info.Values { return e.gate.Settings() }

// Wiring reads the wiring from memory.
func (e *Engine) Wiring() info.Wiring { return e.wiring.View() }

// Paired lists the practice console and the paired ones. It asks none, so their State is empty.
func (e *Engine) Paired() ([]info.Console, error) { return e.consoles.Paired() }

// HasPIN reports whether a PIN has been set.
func (e *Engine) HasPIN() (bool, error) { return e.proofs.HasPIN() }

// Faces lists the faces, oldest first.
func (e *Engine) Faces() ([]info.Face, error) { return e.proofs.Faces() }

// Games lists the titles that have notes or a playbook, the last changed first.
func (e *Engine) Games() ([]info.Game, error) { return e.record.Games() }

// Notes reads a game's notes, which are empty when there are none.
func (e *Engine) Notes(title string) (info.Notes, error) { return e.games.Notes(title) }

// Playbook reads a game's playbook, which is empty when there is none.
func (e *Engine) Playbook(title string) (info.Playbook, error) { return e.games.Playbook(title) }

// ExportPlaybook gives all that is known of a game.
func (e *Engine) ExportPlaybook(title string) (games.File, error) {
	return e.games.Export(title)
}

// Recording reads one recording's row.
func (e *Engine) Recording(id int64) (info.Recording, error) { return e.files.Find(id) }

// RecordingPath is where a recording's file is.
func (e *Engine) RecordingPath(of info.Recording) string { return e.files.Path(of) }

// OpenRecording opens a recording's file for a player. If size is not 0, only that much is read.
func (e *Engine) OpenRecording(of info.Recording, size int64) (io.ReadSeekCloser, error) {
	return e.files.Open(of, size)
}
