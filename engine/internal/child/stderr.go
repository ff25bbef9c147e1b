package child

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"oriel/engine/internal/text"
)

const (
	maxLine = 16 << 10
	maxSaid = 1024
)

// stderr passes what a child writes there on to the log. The hands write slog's
// JSON; any other line is a panic's or ssh's, and may name the cause of a failure.
type stderr struct {
	mu   sync.Mutex
	line []byte
	said []byte // It holds the first of those other lines.
}

func (s *stderr) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for part := range bytes.Lines(b) {
		s.line = append(s.line, part[:min(len(part), maxLine-len(s.line))]...)
		if bytes.HasSuffix(part, []byte("\n")) {
			s.endLine()
		}
	}
	return len(b), nil
}

// finish logs an unended line, and returns the start of what was not the hands' log.
func (s *stderr) finish() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endLine()
	return text.Clip(text.Line(string(s.said)), 200)
}

func (s *stderr) endLine() {
	line := s.line
	s.line = s.line[:0]
	if len(bytes.TrimSpace(line)) == 0 || forward(line) {
		return
	}
	s.said = append(s.said, line[:min(len(line), maxSaid-len(s.said))]...)
	slog.Warn("the child process said", "line", string(bytes.TrimSpace(line)))
}

// forward logs a line of the hands' log at its own level, and reports whether it was one.
func forward(line []byte) bool {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	if decoder.Decode(&fields) != nil {
		return false
	}
	var level slog.Level
	name, _ := fields[slog.LevelKey].(string)
	message, _ := fields[slog.MessageKey].(string)
	if level.UnmarshalText([]byte(name)) != nil {
		return false
	}
	attrs := []slog.Attr{slog.String("in", "hands")}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != slog.TimeKey && key != slog.LevelKey && key != slog.MessageKey {
			attrs = append(attrs, slog.Any(key, fields[key]))
		}
	}
	slog.LogAttrs(context.Background(), level, message, attrs...)
	return true
}
