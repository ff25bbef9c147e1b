package door_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oriel/handlers/door"
)

var update = flag.Bool("update", false, "add what is new to the golden catalogue, and write the reference in docs/door.md again")

// served is the catalogue as a caller gets it. The order of fields is no part of JSON, so that comes from Catalogue.
func served(t *testing.T) (listing door.Listing) {
	r, w := httptest.NewRequest(http.MethodGet, "http://localhost/actions", nil), httptest.NewRecorder()
	r.RemoteAddr = "127.0.0.1:1"
	door.New(nil).ServeHTTP(w, r)
	if err := json.Unmarshal(w.Body.Bytes(), &listing); err != nil || len(listing.Actions) != len(door.Catalogue()) {
		t.Fatalf("GET /actions answered %d with %d actions (%v)", w.Code, len(listing.Actions), err)
	}
	for i, entry := range door.Catalogue() {
		if got := listing.Actions[i]; got.Name != entry.Name || len(got.Schema.Properties) != len(entry.Schema.Properties) {
			t.Errorf("%s is served as %+v", entry.Name, got)
		}
		listing.Actions[i].Schema = entry.Schema
	}
	return listing
}

// The owner's name is a setting, which the catalogue does not know.
func TestTheCatalogueNamesNobody(t *testing.T) {
	text, err := json.Marshal(served(t))
	if err != nil || strings.Contains(string(text), "Dad") || strings.Contains(string(text), "Pippa") {
		t.Errorf("it has a default name in it (%v):\n%s", err, text)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Agents are written against these lines, so -update adds to the golden file and never takes from it.
func TestTheCatalogueOnlyGrows(t *testing.T) {
	const golden = "testdata/catalogue.golden"
	promised := strings.Split(strings.TrimSpace(readFile(t, golden)), "\n")
	listing := served(t)
	var have []string
	for _, entry := range listing.Actions {
		action := fmt.Sprint("action ", entry.Name, " ", entry.Audience, " ", entry.Effect)
		if have = append(have, action); entry.Draft {
			have = append(have, "draft "+entry.Name)
		}
		for _, f := range entry.Fields() {
			first, _, _ := strings.Cut(f.Type, " or ") // A field may gain a second type.
			field := fmt.Sprint("field ", entry.Name, " ", f.Name, " ", first)
			if have = append(have, field); !f.Required {
				have[len(have)-1] += " optional"
			} else if slices.Contains(promised, action) && !slices.Contains(promised, field) && !inNewObject(promised, entry.Name, f.Name) {
				t.Fatalf("a new required field would break every caller: %s", field)
			}
		}
	}
	for _, code := range listing.Codes {
		have = append(have, fmt.Sprint("code ", code.Code, " ", code.Status))
	}
	for _, line := range promised {
		if !slices.Contains(have, line) && !slices.Contains(have, line+" optional") {
			t.Fatalf("this was promised and is gone: %s", line)
		}
	}
	if *update {
		writeFile(t, golden, strings.Join(have, "\n")+"\n")
	} else if added := slices.DeleteFunc(have, func(line string) bool { return slices.Contains(promised, line) }); len(added) > 0 {
		t.Errorf("run this test with -update to promise these too:\n%s", strings.Join(added, "\n"))
	}
}

// inNewObject says whether a field lies in an object that no caller sends yet.
func inNewObject(promised []string, action, field string) bool {
	end := strings.LastIndex(field, ".")
	return end >= 0 && !slices.ContainsFunc(promised, func(line string) bool {
		return strings.HasPrefix(line, "field "+action+" "+strings.TrimSuffix(field[:end], "[]")+" ")
	})
}

func TestEveryCodeIsInTheCatalogue(t *testing.T) {
	codes := served(t).Codes
	for _, path := range []string{"codes.go", "../../engine/code/code.go"} {
		declared := regexp.MustCompile(`(?m)^\t[A-Z]\w+ += "(\w+)"`).FindAllStringSubmatch(readFile(t, path), -1)
		if len(declared) == 0 {
			t.Errorf("%s declares no codes", path)
		}
		for _, match := range declared {
			if !slices.ContainsFunc(codes, func(c door.Code) bool { return c.Code == match[1] }) {
				t.Errorf("%s, from %s, is not in the catalogue", match[1], path)
			}
		}
	}
}

func TestTheManualsReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/door.md"
	const mark = "<!-- The rest is generated: go test ./handlers/door -run 'Catalogue|Reference' -update -->\n"
	prose, written, _ := strings.Cut(readFile(t, path), mark)
	if current := reference(t, served(t)); *update {
		writeFile(t, path, prose+mark+current)
	} else if written != current {
		t.Error("the reference in docs/door.md is not the catalogue's; run this test with -update")
	}
}

func reference(t *testing.T, listing door.Listing) string {
	var page strings.Builder
	page.WriteString("\n## Actions\n\nA value in parentheses at the end of a description is the default.\n")
	for _, entry := range listing.Actions {
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\nAudience `%s`, effect `%s`", entry.Name, entry.Summary, entry.Audience, entry.Effect)
		if entry.Draft {
			page.WriteString(", with a draft form")
		}
		if len(entry.Fields()) == 0 {
			page.WriteString(". No arguments.\n")
			continue
		}
		fmt.Fprintf(&page, ". Example: `%s`\n\n| field | type | |\n| --- | --- | --- |\n", entry.Example)
		for _, f := range entry.Fields() {
			if f.Description == "" {
				t.Errorf("%s does not describe %s", entry.Name, f.Name)
			}
			if f.Required {
				f.Type += ", required"
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", f.Name, f.Type, f.Description)
		}
	}
	page.WriteString("\n## Codes\n\n| code | HTTP | |\n| --- | --- | --- |\n")
	for _, code := range listing.Codes {
		fmt.Fprintf(&page, "| `%s` | %d | %s |\n", code.Code, code.Status, code.Meaning)
	}
	return page.String()
}
