package door

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"oriel/engine"
	"oriel/engine/lenient"
)

// An ID names a row. It is written as a string, and read as a string or a number.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// ReadJSON takes a string or a number.
func (id *ID) ReadJSON(raw json.RawMessage) error {
	word := lenient.Scalar(raw)
	n, err := strconv.ParseUint(strings.TrimSuffix(word, ".0"), 10, 63)
	if err != nil && word != "" {
		return lenient.Not(raw, "an id that Oriel gave")
	}
	*id = ID(n)
	return nil
}

// A wait is a number of seconds. True is the longest that any call waits, and so is anything longer.
type wait float64

func (w *wait) ReadJSON(raw json.RawMessage) error {
	var seconds float64
	var truth bool
	if lenient.Read(raw, &seconds) != nil && lenient.Read(raw, &truth) != nil || seconds < 0 {
		return lenient.Not(raw, "a number of seconds")
	}
	if longest := engine.MaxWait.Seconds(); truth || seconds > longest {
		seconds = longest
	}
	*w = wait(seconds)
	return nil
}

func (w wait) duration() time.Duration { return time.Duration(float64(w) * float64(time.Second)) }

// A settingValue is text as Dad would type it. A number, a truth or a list, as get_settings gives them, is turned into that.
type settingValue string

func (s *settingValue) ReadJSON(raw json.RawMessage) error {
	words := []string{lenient.Scalar(raw)}
	raw = lenient.Unwrap(raw)
	switch raw[0] {
	case '{':
		return lenient.Not(raw, "a value")
	case '[':
		if err := lenient.Read(raw, &words); err != nil {
			return err
		}
	}
	*s = settingValue(strings.Join(words, ", "))
	return nil
}
