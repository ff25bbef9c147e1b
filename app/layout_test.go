package app

import (
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mayImport gives, for each top-level folder, the packages of Oriel outside it that its code may import.
var mayImport = map[string][]string{
	"app":       {"oriel/"},
	"handlers":  {"oriel/engine", "oriel/templates", "oriel/static", "oriel/hands/cue", "oriel/hands/pad", "oriel/hands/video", "oriel/hands/wire"},
	"engine":    {"oriel/hands/wire", "oriel/hands/cue", "oriel/hands/pad", "oriel/hands/video", "oriel/relay"},
	"relay":     {"oriel/hands/wire"},
	"hands":     nil,
	"templates": nil,
	"static":    nil,
}

// onlyIn names the one place that may import each of these.
var onlyIn = map[string]string{
	"modernc.org/sqlite":      "oriel/engine/internal/store",
	"database/sql":            "oriel/engine/internal/store",
	"github.com/jmoiron/sqlx": "oriel/engine/internal/store",
	"html/template":           "oriel/handlers",
	"oriel/hands/remoteplay":  "oriel/hands",
	"testing":                 "no part of the binary",
}

func TestImportsRunDownward(t *testing.T) {
	listing, err := exec.Command("go", "list", "-deps", "-f", `{{with .Module}}{{if .Main}}{{$.ImportPath}} {{join $.Imports " "}}{{end}}{{end}}`, "./oriel").Output()
	if err != nil || !strings.Contains(string(listing), "oriel/engine/internal/store ") {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		importer, top := names[0], strings.Split(names[0], "/")[1]
		for _, imported := range names[1:] {
			if place, limited := onlyIn[imported]; limited && !strings.HasPrefix(importer, place) {
				t.Errorf("%s imports %s, which belongs to %s", importer, imported, place)
			}
			allowed := slices.ContainsFunc(mayImport[top], func(prefix string) bool { return strings.HasPrefix(imported, prefix) })
			if strings.HasPrefix(imported, "oriel/") && !strings.HasPrefix(imported+"/", "oriel/"+top+"/") && !allowed {
				t.Errorf("%s imports %s, against the direction in docs/architecture.md", importer, imported)
			}
		}
	}
}

func TestEveryPackageSaysWhatItOwns(t *testing.T) {
	silent, err := exec.Command("go", "list", "-f", `{{if and .GoFiles (not .Doc)}}{{.ImportPath}}{{end}}`, "oriel/...").Output()
	if err != nil || len(silent) > 0 {
		t.Errorf("these have no package comment (%v):\n%s", err, silent)
	}
}

// The record opens every transaction. Only the engine's root may ask it for one that loosens or tightens.
func TestOnlyTheEnginesRootCommitsOrTightens(t *testing.T) {
	asks := regexp.MustCompile(`(?i)record\.(Commit|Submit)\(`)
	var askers []string
	err := fs.WalkDir(os.DirFS("../engine"), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile("../engine/" + path)
		if asks.Match(source) {
			askers = append(askers, path)
		}
		return err
	})
	if err != nil || !slices.Equal(askers, []string{"transactions.go"}) {
		t.Errorf("asked for by %v (%v), want transactions.go alone", askers, err)
	}
}

// The root puts together what the engine tells, so no part needs the root or its package info.
// Every part may use code and text, so those two use no part.
func TestThePartsKnowNothingAboveThem(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "oriel/engine/internal/...", "oriel/engine/code").Output()
	if err != nil || !strings.Contains(string(listing), "oriel/engine/internal/gate ") {
		t.Fatalf("go list: %v\n%s", err, listing)
	}
	const text = "oriel/engine/internal/text"
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		leaf := names[0] == text || names[0] == "oriel/engine/code"
		for _, imported := range names[1:] {
			above := imported == "oriel/engine" || imported == "oriel/engine/info"
			if above || leaf && strings.HasPrefix(imported, "oriel/") && imported != text {
				t.Errorf("%s imports %s, against the direction in docs/architecture.md", names[0], imported)
			}
		}
	}
}
