package handlers

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-chi/chi/v5"

	"oriel/engine/info"
	"oriel/engine/printable"
)

// exportBatch rows are held at a time, and no read stays open between batches.
const exportBatch = 200

// An export is one kind of record as a file.
type export[T any] struct {
	name    string
	read    pager[T]
	columns []string
	cells   func(T) []string
	object  func(T) any
}

func (p *Page) exportActivity(w http.ResponseWriter, r *http.Request) error {
	filter, err := readFilter(p.engine, r)
	if err != nil {
		return err
	}
	return export[info.Activity]{
		name: "activity", read: pagesOf(p.engine.Log().ActivityPage, filter),
		columns: []string{"id", "at", "actor", "kind", "detail", "code", "session", "receipt"},
		cells: func(a info.Activity) []string {
			return []string{idCell(a.ID), timeCell(a.At.Time), a.Actor, a.Kind, a.Detail, a.Code,
				idCell(a.Session), idCell(a.Receipt)}
		},
		object: func(a info.Activity) any { return a },
	}.serve(w, r)
}

func (p *Page) exportReceipts(w http.ResponseWriter, r *http.Request) error {
	type withArgs struct {
		info.Receipt
		Sent string `json:"args"`
	}
	filter, err := readReceiptFilter(p.engine, r)
	if err != nil {
		return err
	}
	return export[info.Receipt]{
		name: "receipts", read: pagesOf(p.engine.Log().FindReceipts, filter),
		columns: []string{"id", "at", "actor", "surface", "action", "request_id", "publish", "instruction",
			"args", "outcome", "code", "summary", "replayed", "repeats"},
		cells: func(c info.Receipt) []string {
			return []string{
				idCell(c.ID), timeCell(c.At.Time), c.Actor, c.Surface, c.Action, c.RequestID,
				strconv.FormatBool(c.Publish), c.Instruction,
				c.Args, c.Outcome, c.Code, c.Summary, strconv.FormatBool(c.Replayed), strconv.Itoa(c.Repeats),
			}
		},
		object: func(c info.Receipt) any { return withArgs{c, c.Args} },
	}.serve(w, r)
}

func idCell(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

func timeCell(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (x export[T]) serve(w http.ResponseWriter, r *http.Request) error {
	format := chi.URLParam(r, "format")
	w.Header().Set("Content-Disposition", `attachment; filename="oriel-`+x.name+"-"+time.Now().Format(time.DateOnly)+"."+format+`"`)
	write := x.writeLines
	if format == "csv" {
		write = x.writeSheet
	}
	if err := write(w, r); err != nil {
		if r.Context().Err() == nil {
			slog.Error("an export broke off", "err", err)
		}
		panic(http.ErrAbortHandler) // so that the browser does not take a part for the whole
	}
	return nil
}

// writeSheet writes CSV, after a byte-order mark without which Excel does not read it as UTF-8.
func (x export[T]) writeSheet(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	_, err := io.WriteString(w, "\uFEFF")
	out := csv.NewWriter(w)
	err = cmp.Or(err, out.Write(x.columns), x.each(r, func(row T) error {
		cells := x.cells(row)
		for i := range cells {
			cells[i] = asText(cells[i])
		}
		return out.Write(cells)
	}))
	out.Flush()
	return cmp.Or(err, out.Error())
}

// asText makes a cell printable, and puts an apostrophe before what a spreadsheet would run as a
// formula.
func asText(cell string) string {
	cell = printable.String(cell)
	for _, first := range cell {
		if strings.ContainsRune("=+-@＝＋－＠\t\r\n", first) {
			return "'" + cell
		} else if !unicode.IsSpace(first) {
			break
		}
	}
	return cell
}

func (x export[T]) writeLines(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Content-Type", "application/jsonl; charset=utf-8")
	out := json.NewEncoder(printable.Writer(w))
	return x.each(r, func(row T) error { return out.Encode(x.object(row)) })
}

func (x export[T]) each(r *http.Request, write func(T) error) error {
	for before := int64(0); ; {
		rows, next, err := x.read(before, exportBatch)
		for _, row := range rows {
			if err := write(row); err != nil {
				return err
			}
		}
		err = cmp.Or(err, r.Context().Err())
		if err != nil || next == 0 {
			return err
		}
		before = next
	}
}
