package wire_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oriel/hands/wire"
)

func TestTheMediaSocketServesOnlyWhoHasItsSecret(t *testing.T) {
	var path string
	conn, err := wire.Accept(t.Context(), func(s wire.Socket) {
		path = s.Path
		for _, caller := range []struct{ secret, name string }{{strings.ToLower(s.Secret), "stranger"}, {s.Secret, "engine"}} {
			conn, err := wire.Socket{Path: s.Path, Secret: caller.secret}.Dial()
			if err != nil {
				t.Fatal(err)
			}
			_, _ = io.WriteString(conn, caller.name)
			conn.Close()
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if name, _ := io.ReadAll(conn); string(name) != "engine" {
		t.Errorf("it served the %s", name)
	}
	if _, err := os.Stat(filepath.Dir(path)); err == nil {
		t.Error("its folder is left")
	}
}
