package info

import (
	"oriel/engine/internal/store"
)

// The records that the engine lets others read.
type (
	Activity      = store.Activity
	Filter        = store.Filter
	Receipt       = store.Receipt
	ReceiptFilter = store.ReceiptFilter
	Session       = store.Session
	InputRow      = store.Input
	Message       = store.Word
	Recording     = store.Recording
	Face          = store.Face
)

// A Log reads the records. A method that pages takes a limit and the id before which to read, where 0
// starts at the newest. It returns the id to go on from, which is 0 after the last page.
type Log interface {
	ActivityPage(f Filter, before int64, limit int) ([]Activity, int64, error)
	SessionRecordings(session int64) ([]Recording, error)
	Actors() ([]string, error)
	ReceiptPage(before int64, limit int) ([]Receipt, int64, error)
	FindReceipts(f ReceiptFilter, before int64, limit int) ([]Receipt, int64, error)
	Receipt(id int64) (Receipt, bool, error)
	SessionPage(before int64, limit int) ([]Session, int64, error)
	Session(id int64) (Session, bool, error)
	LastSession(notTitled string) (Session, bool, error)
	InputPage(session, before int64, limit int) ([]InputRow, int64, error)
	TimelinePage(session, before int64, limit int) ([]InputRow, int64, error)
	Latencies(session int64) ([]*float64, error)
	Thumbnail(input int64) ([]byte, bool, error)
	RecentWords(limit int, also ...int64) ([]Message, error)
	AllNotes() ([]Notes, error)
	RecordingPage(before int64, limit int) ([]Recording, int64, error)
}
