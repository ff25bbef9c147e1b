package engine

import (
	"context"
	"io"

	"oriel/engine/info"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/playbook"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/status"
)

// Changed is closed at the next change to State or to anything stored. Take it before reading.
func (r *reads) Changed() <-chan struct{} { return r.from.changes.Next() }

// Dir is the data folder.
func (r *reads) Dir() string { return r.from.files.Dir }

// Log returns the records, once what has already happened is in them or a moment has passed.
func (r *reads) Log() info.Log {
	return recordings.Records{Reader: r.from.record.Current(), Files: r.from.files}
}

// Commits counts the changes to the records.
func (r *reads) Commits() int64 { return r.from.record.Commits() }

// State reads the present. It never waits for the store.
func (r *reads) State() info.State { return r.from.status.State() }

// Status is State as an answer: its id is the open session's, and its summary one status line.
func (r *reads) Status(by Actor) (info.State, Result) {
	st := r.State()
	return st, status.Answer(st, r.from.reader(by))
}

// Overlay reads what may go on air, or nil while nobody plays.
func (r *reads) Overlay() *info.Overlay { return r.from.status.Overlay() }

// SafeToRestart says what a restart would cut short, or returns nil.
func (r *reads) SafeToRestart() error { return r.from.status.SafeToRestart() }

// Unheard lists the coaching that an agent has yet to hear, oldest first.
func (r *reads) Unheard(by Actor) []info.Coaching { return r.from.answers.Unheard(by.who) }

// Values reads the settings from memory.
func (r *reads) Values() info.Values { return r.from.gate.Settings() }

// Settings lists every setting.
func (r *reads) Settings() ([]info.Setting, error) { return r.from.status.Settings() }

// Wiring reads the wiring from memory.
func (r *reads) Wiring() info.Wiring { return r.from.wiring.View() }

// Paired lists the practice console and the paired ones without asking them, so State is empty for those.
func (r *reads) Paired() ([]info.Console, error) { return r.from.consoles.Paired() }

// Consoles asks each paired console for its state. With search it also lists the unpaired ones that answer.
func (r *reads) Consoles(ctx context.Context, search bool) ([]info.Console, error) {
	return r.from.doctor().Consoles(ctx, search)
}

// Checklist says what is left to do before going on air. It asks nothing outside.
func (r *reads) Checklist() (info.Checklist, error) { return r.from.doctor().Checklist() }

func (p *parts) doctor() status.Doctor {
	return status.Doctor{Reader: p.status, Directory: p.consoles, Files: p.files, Alerts: p.wiring.Alerts}
}

// PhoneIsOn reports whether the page is to be on the home network.
func (r *reads) PhoneIsOn() bool { return r.from.marks.Has(checkup.PhoneOn) }

// PhoneTrouble is what NotePhoneTrouble was last told.
func (r *reads) PhoneTrouble() string { return r.from.marks.Readiness().PhoneTrouble }

// HasPIN reports whether a PIN has been set.
func (r *reads) HasPIN() (bool, error) { return r.from.proofs.HasPIN() }

// Faces lists the faces, oldest first.
func (r *reads) Faces() ([]info.Face, error) { return r.from.proofs.Faces() }

// Games lists the titles that have notes or a playbook, the last changed first.
func (r *reads) Games() ([]info.Game, error) { return r.from.record.Games() }

// Notes reads a game's notes, which are empty when there are none.
func (r *reads) Notes(title string) (info.Notes, error) { return r.from.games.Notes(title) }

// Playbook reads a game's playbook, which is empty when there is none.
func (r *reads) Playbook(title string) (info.Playbook, error) { return r.from.games.Playbook(title) }

// ExportPlaybook gives all that is known of a game.
func (r *reads) ExportPlaybook(title string) (playbook.File, error) {
	return r.from.games.Export(title)
}

// Recording reads one recording's row.
func (r *reads) Recording(id int64) (info.Recording, error) { return r.from.files.Find(id) }

// RecordingPath is where a recording's file is.
func (r *reads) RecordingPath(of info.Recording) string { return r.from.files.Path(of) }

// OpenRecording opens a recording's file for a player. A size above 0 ignores what was recorded past it.
func (r *reads) OpenRecording(of info.Recording, size int64) (io.ReadSeekCloser, error) {
	return r.from.files.Open(of, size)
}
