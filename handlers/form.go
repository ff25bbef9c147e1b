package handlers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"golang.org/x/text/unicode/norm"

	"oriel/engine/code"
	"oriel/handlers/door"
	"oriel/handlers/internal/front"
)

const (
	maxBody       = 256 << 10
	maxImport     = 32 << 20 // the largest playbook, indented
	bodyPatience  = 30 * time.Second
	multipartForm = "multipart/form-data"
	plainForm     = "application/x-www-form-urlencoded"
)

// A form is a post whose fields have been read.
type form struct{ *http.Request }

func badArgs(format string, args ...any) error {
	return &code.Refusal{Code: code.BadArgs, Reason: fmt.Sprintf(format, args...)}
}

func notFound(what string) error {
	return code.Refusef(code.NotFound, "There is no such %s.", what)
}

func mediaType(r *http.Request) string {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // a garbled type reads as none
	return kind
}

// readForm reads form fields, or a JSON object in their place. It reads the body only once.
func readForm(w http.ResponseWriter, r *http.Request) (form, error) {
	if r.PostForm != nil {
		return form{r}, nil
	}
	limit, isImport := int64(maxBody), r.URL.Path == importPath && mediaType(r) == multipartForm
	if isImport {
		limit = maxImport
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	conn := http.NewResponseController(w) // a connection without deadlines is limited only by size
	_ = conn.SetReadDeadline(time.Now().Add(bodyPatience))
	defer func() { _ = conn.SetReadDeadline(time.Time{}) }()
	var err error
	switch {
	case isImport:
		r.PostForm, err = importFields(r)
	case mediaType(r) == "application/json":
		r.PostForm, err = jsonFields(r.Body)
	case mediaType(r) == multipartForm:
		err = r.ParseMultipartForm(limit)
	default:
		err = r.ParseForm()
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return form{r}, code.Refusef(door.CodeTooLarge, "A form takes at most %d KiB.", limit>>10)
	} else if errors.Is(err, front.ErrBusy) {
		return form{r}, code.Refusef(code.SlowDown, "Oriel is busy with other large requests. Send it again in a moment.")
	} else if err != nil {
		return form{r}, badArgs("The form could not be read: %.150s.", err)
	}
	return form{r}, nil
}

func jsonFields(body io.Reader) (url.Values, error) {
	raw, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(raw, []byte("\uFEFF")), &object) != nil {
		return nil, errors.New("it is not one JSON object")
	}
	fields := url.Values{}
	for name, value := range object {
		var text string
		if value[0] == '{' || value[0] == '[' {
			return nil, fmt.Errorf("%.40s takes a string, a number, true or false", name)
		} else if json.Unmarshal(value, &text) != nil {
			text = string(value) // a number, true or false
		}
		fields.Set(name, text)
	}
	return fields, nil
}

func (f form) get(field string) string { return f.PostForm.Get(field) }

// word is a field with letter case, width and outer spaces folded away.
func (f form) word(field string) string { return folded(f.get(field)) }

func folded(typed string) string { return strings.ToLower(strings.TrimSpace(norm.NFKC.String(typed))) }

// number reads a whole number. It is nil for a field that was left empty.
func (f form) number(field string) (*int, error) {
	if f.word(field) == "" {
		return nil, nil
	}
	n, err := strconv.Atoi(f.word(field))
	if err != nil {
		return nil, badArgs("%s takes a whole number, not “%.20s”.", field, f.get(field))
	}
	return &n, nil
}

// tick reads a checkbox. The last value counts, so that a hidden "no" can stand before the box.
func (f form) tick(field string) (bool, error) {
	values := append([]string{""}, f.PostForm[field]...)
	switch typed := values[len(values)-1]; folded(typed) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0", "":
		return false, nil
	default:
		return false, badArgs("%s takes true or false, not “%.20s”.", field, typed)
	}
}

// newPIN is the pin field, which must match its repetition where the form has one.
func (f form) newPIN() (string, error) {
	if f.PostForm.Has("again") && f.get("again") != f.get("pin") {
		return "", badArgs("The two PINs differ. Type the same one twice.")
	}
	return f.get("pin"), nil
}

// asked is a parameter of the address. Unlike r.FormValue, it never reads the body.
func asked(r *http.Request, name string) string { return r.URL.Query().Get(name) }

// pathID is the id in the path. Anything else is 0, which no record has.
func pathID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	return id
}

// queryID is an id in the query, or 0 when there is none.
func queryID(r *http.Request, name string) (int64, error) {
	typed := strings.TrimPrefix(strings.TrimSpace(norm.NFKC.String(asked(r, name))), "#")
	if typed == "" {
		return 0, nil
	}
	id, err := strconv.ParseInt(typed, 10, 64)
	if err != nil || id < 1 {
		return 0, badArgs("%s takes a number, not “%.20s”.", name, typed)
	}
	return id, nil
}
