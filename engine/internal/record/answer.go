package record

import (
	"encoding/json"
	"errors"
	"log/slog"

	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// MaxSummary is the most characters in an answer's summary.
const MaxSummary = 300

// An Answer is a call's outcome in the door's JSON.
type Answer struct {
	OK       bool            `json:"ok"`
	Outcome  string          `json:"outcome"`
	ID       string          `json:"id,omitempty"`
	Code     string          `json:"code,omitempty"`
	Summary  string          `json:"summary"`
	Data     json.RawMessage `json:"data"`
	Receipt  string          `json:"receipt,omitempty"` // missing only while the store is behind
	Replayed bool            `json:"replayed"`
	Image    *Image          `json:"image,omitempty"`
}

// An Image is a picture beside an answer.
type Image struct {
	ID     string `json:"id,omitempty"` // lets a like cue name this picture of the console
	MIME   string `json:"mime"`
	Bytes  []byte `json:"base64"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// NewAnswer words a result or an error for one reader, and logs a fault's cause.
func NewAnswer(reader text.Reader, r Result, err error) Answer {
	a := Answer{OK: true, Outcome: code.Done, ID: r.ID, Summary: r.Summary, Image: r.Image, Data: json.RawMessage("{}")}
	if r.Draft {
		a.Outcome = code.Draft
	}
	data := r.Data
	if err != nil {
		why := Explain(err, reader)
		a, data = Answer{Outcome: why.Outcome, Code: why.Code, Summary: why.Reason, Data: a.Data}, nil
		if refused, ok := errors.AsType[*code.Refusal](err); ok {
			data = refused.Data
		}
	}
	if data != nil {
		a.Data, err = json.Marshal(data)
		if err != nil {
			return NewAnswer(reader, Result{}, err)
		}
	}
	a.Summary = text.Clip(a.Summary, MaxSummary)
	return a
}

// Explain says what a reader may be told of an error, and logs a fault's cause.
func Explain(err error, reader text.Reader) code.Explanation {
	why := code.Explain(err, reader)
	if why.Outcome == code.Failed {
		slog.Error("a call failed", "err", err)
	}
	return why
}

// stored is the answer as it is kept for a replay, which gets no picture.
func (a Answer) stored() string {
	a.Image = nil
	encoded, _ := json.Marshal(a) // Data is JSON that NewAnswer made, so this cannot fail
	return string(encoded)
}
