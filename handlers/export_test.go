package handlers

import (
	"encoding/csv"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestCellsStayText(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "＝1": "'＝1", "\tx": "'\tx", "\n=1": "'\n=1",
		"a=1": "a=1", "그만, \"now\"\nplease": "그만, \"now\"\nplease", "12": "12",
		"a\x00b\x1b[2J\u202egpj.exe": `a\u0000b\u001b[2J\u202egpj.exe`, "\x00=1": `\u0000=1`,
	} {
		out := httptest.NewRecorder()
		sheet := export[string]{
			columns: []string{"first"}, cells: func(row string) []string { return []string{row} },
			read: func(int64, int) ([]string, int64, error) { return []string{cell}, 0, nil },
		}
		if err := sheet.writeSheet(out, httptest.NewRequest(http.MethodGet, "/", nil)); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(out.Body).ReadAll()
		if err != nil || len(rows) != 2 || rows[0][0] != "\uFEFFfirst" || rows[1][0] != want {
			t.Errorf("%q came back as %q (%v), want %q", cell, rows, err, want)
		}
	}
}
