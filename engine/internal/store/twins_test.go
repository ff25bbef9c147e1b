package store

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"

	"oriel/engine/internal/text"
)

func TestWhatFormat1StoredUnderTwinsSurvives(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, File)
	if err := create(path); err != nil {
		t.Fatal(err)
	}
	old := connect(path, writePragmas)
	must(must(goose.NewProvider(goose.DialectSQLite3, old.DB, must(fs.Sub(migrations, "migrations")))).UpTo(t.Context(), 1))
	long := strings.Repeat("길", 1600)
	for i, n := range [][2]string{
		{"Astro's Playroom", "oldest"}, {"Astro’s Playroom", "older"}, {"Astro´s Playroom", "newest"},
		{"A - B (2)", "unrelated"}, {"A – B", long + "1"}, {"A - B", long + "2"}, {"Ｌａｎｔｅｒｎ", "alone"},
	} {
		old.MustExec(`INSERT INTO notes VALUES (?, ?, ?, 'pippa', ?)`, text.Caseless(n[0]), n[0], n[1], i+1)
	}
	for i, name := range []string{"Dad’s PS5", "Dad's PS5", "ｐｒａｃｔｉｃｅ"} {
		old.MustExec(`INSERT INTO consoles VALUES (?, ?, '', ?2, '', '', x'01', x'02', ?3)`, text.Caseless(name), name, i+1)
	}
	old.MustExec(`INSERT INTO words (at, actor, text, folded, allows, minutes) VALUES (1, 'dad', 'Let’s go…', 'let’s go…', 'play', 0);
		INSERT INTO activity VALUES (1, 1, 'O’Hara', 'o’hara', 'input', '', '', 0, 0, '', '', '');
		INSERT INTO requests VALUES (1, 'o’hara' || char(10) || 'Talk–1', 'a', 'digest', '{}'), (2, 'dad', 'a', 'digest', '{}')`)
	if err := old.Close(); err != nil {
		t.Fatal(err)
	}

	db := must(Open(t.Context(), dir, func() {}))
	defer db.Close()
	got := map[string]string{}
	for _, n := range must(db.AllNotes()) {
		got[n.Folded] = n.Text
	}
	for _, c := range must(db.Consoles()) {
		got[c.Folded] = c.HostID
	}
	if diff := cmp.Diff(map[string]string{
		"astro's playroom": "newest\n\nolder\n\noldest", "a - b": long + "2", "a - b (2)": "unrelated", "a - b (3)": long + "1", "lantern": "alone",
		"dad's ps5": "Dad’s PS5", "dad's ps5 (2)": "Dad's PS5", "practice (2)": "ｐｒａｃｔｉｃｅ",
	}, got); diff != "" {
		t.Error(diff)
	}
	if joined, _, err := db.Notes("astro's playroom"); joined.ChangedBy != "oriel" {
		t.Errorf("the joined notes count as written by %q (%v)", joined.ChangedBy, err)
	}
	if _, found, err := db.LastSaid(text.Fold("let's go...")); !found {
		t.Errorf("the word is not found (%v)", err)
	}
	for _, scope := range []string{"o'hara\nTalk–1", "dad"} {
		if used, _, err := db.Request(scope, "a"); used.Digest != "digest" {
			t.Errorf("the request id of %q is forgotten (%v)", scope, err)
		}
	}
	if rows, _, err := db.ActivityPage(Filter{Who: "o'hara"}, 0, 9); len(rows) != 1 {
		t.Errorf("the actor has %d rows (%v)", len(rows), err)
	}
}
