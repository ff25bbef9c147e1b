package handlers

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

const (
	// maxUnindented limits all fields together. The largest playbook takes 2 MiB, or twice that in
	// lines.
	maxUnindented = 5 << 20
	maxField      = 4 << 10 // the limit on each field but the file
	maxParts      = 10
)

// importFields reads an import's form as it arrives. Most of an exported file is indentation, which
// is never held.
func importFields(r *http.Request) (url.Values, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	defer io.Copy(io.Discard, r.Body) //nolint:errcheck // a browser shows no answer until it has sent all
	fields, room := url.Values{}, maxUnindented
	for range maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one is a form that was cut short
			return fields, nil
		} else if err != nil {
			return nil, err
		}
		value, err := unindented(part, room)
		if err != nil {
			return nil, err
		} else if part.FormName() != "file" && len(value) > maxField {
			return nil, fmt.Errorf("%.40s is too long", part.FormName())
		}
		fields.Set(part.FormName(), value)
		room -= len(value)
	}
	return nil, errors.New("it has too many fields")
}

// unindented drops the white space that begins each line. No JSON string spans lines, so none changes.
func unindented(r io.Reader, room int) (string, error) {
	var text strings.Builder
	for lines, begins := bufio.NewReader(r), true; ; {
		line, err := lines.ReadSlice('\n')
		if begins {
			line = bytes.TrimLeft(line, " \t\r")
		}
		if text.Len()+len(line) > room {
			return "", fmt.Errorf("it holds over %d MiB, which is more than any playbook does", maxUnindented>>20)
		}
		text.Grow(len(line)) // Grow doubles the buffer, where Write would copy far more often
		text.Write(line)
		switch {
		case err == io.EOF:
			return text.String(), nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return "", err
		}
		begins = err == nil || begins && len(line) == 0
	}
}
