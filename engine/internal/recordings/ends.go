package recordings

import "oriel/engine/internal/store"

// An end is how a recording ended.
type end struct {
	at      store.Time
	reason  string
	seconds float64
}

// End returns the write that records a recording's end. The recording reads as over at once, since on
// a full disk that write may have to wait until the owner has deleted this very recording.
func (f *Files) End(id int64, at store.Time, reason string, seconds float64) func(*store.Tx) {
	f.unwritten.Store(id, end{at, reason, seconds})
	return func(tx *store.Tx) {
		tx.EndRecording(id, at, reason, seconds)
		tx.OnCommit(func() { f.unwritten.Delete(id) })
	}
}

func (f *Files) withEnds(list ...store.Recording) []store.Recording {
	for i, r := range list {
		if noted, ok := f.unwritten.Load(r.ID); ok {
			e := noted.(end)
			list[i].EndedAt, list[i].EndReason, list[i].Seconds = e.at, e.reason, e.seconds
		}
	}
	return list
}

// Records reads the store, and adds the recordings' ends that it has yet to take.
type Records struct {
	store.Reader
	Files *Files
}

// RecordingPage pages the recordings, newest first.
func (r Records) RecordingPage(before int64, limit int) ([]store.Recording, int64, error) {
	page, next, err := r.Reader.RecordingPage(before, limit)
	return r.Files.withEnds(page...), next, err
}

// SessionRecordings lists the recordings of one session, oldest first.
func (r Records) SessionRecordings(session int64) ([]store.Recording, error) {
	list, err := r.Reader.SessionRecordings(session)
	return r.Files.withEnds(list...), err
}
