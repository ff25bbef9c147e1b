package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"oriel/app/internal/rig"
)

// importFile sends a playbook's file as the page does.
func importFile(o *rig.Oriel, file, seen string) (status int, page string) {
	const part = "--part\r\nContent-Disposition: form-data; name=%q; filename=\"a.json\"\r\n\r\n"
	body := io.MultiReader(strings.NewReader(fmt.Sprintf(part+"%s\r\n"+part, "seen", seen, "file")), strings.NewReader(file), strings.NewReader("\r\n--part--\r\n"))
	resp, err := o.Dad().Post(o.Page+"/playbooks/import", "multipart/form-data; boundary=part", body)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body) // the status tells
	return resp.StatusCode, string(answer)
}

// macros writes n of them, each with the same steps.
func macros(n int, steps string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprintf(`"m%d":[%s]`, i, steps)
	}
	return strings.Join(all, ",")
}

func repeated(n int, item string) string { return strings.Repeat(item+",", n-1) + item }

func TestImportsAtOnceTakeLittleMemory(t *testing.T) {
	t.Parallel()
	rig.NeedProcesses(t)
	o := rig.Start(t, rig.Options{NoRace: true})
	var imports sync.WaitGroup
	for entries, want := range map[string]int{
		macros(1, repeated(1_700_000, `{"ms":1}`)): http.StatusBadRequest,
		macros(1, repeated(1_500_000, `{}`)):       http.StatusBadRequest,
		macros(25, repeated(29_000, `{}`)):         http.StatusBadRequest,
		`"one":[{"ms":1}],"wide":[` + repeated(999, `{"macro":"one"}`) + `],` + macros(98, `{"macro":"wide"}`): http.StatusSeeOther,
	} {
		imports.Go(func() {
			if status, page := importFile(o, `{"title":"Lantern","macros":{`+entries+`}}`, ""); status != want {
				t.Errorf("%.40s got %d: %.300s", entries, status, page)
			}
		})
	}
	imports.Wait()
	if peak := peakMB(t, o); peak >= 200 {
		t.Errorf("Oriel took %d MB", peak)
	}
	o.Do("play", `{"session": %q, "steps": [{"macro": "m97"}], "wait": false}`, o.Solo("practice", 5))
}

func TestTheRowsOfFormat8CanBeUndone(t *testing.T) {
	t.Parallel()
	o, _, _ := format8.open(t)
	for _, row := range storedRows[int64](t, format8, `SELECT id FROM activity WHERE kind IN ('setting', 'notes', 'playbook') ORDER BY id DESC`) {
		o.Press(fmt.Sprintf("/activity/%d/undo", row))
	}
	if left := o.Get("/playbooks.json?title=Lantern").Body; strings.Contains(left, "notes") || strings.Contains(left, "[") {
		t.Errorf("this is left: %s", left)
	}
	wantKept(t, []kept{{"the default", string(o.Do("get_settings", "").Data), `"key":"blocked_buttons","value":["create","ps"]`}})
}
