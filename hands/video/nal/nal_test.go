package nal

import (
	"bytes"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	const short, long = "\x00\x00\x01", "\x00\x00\x00\x01"
	for picture, want := range map[string]string{
		long + "a" + short + "b" + long + "c":    "a b c",
		"\x00" + long + "a\x00\x00" + long + "b": "a b",
		short + short + "a" + short:              "a",
		short + "a\x00\x00\x03\x01":              "a\x00\x00\x03\x01",
		"":                                       "",
		long:                                     "",
		"a" + short + "b":                        "",
		strings.Repeat(short+"a", MaxUnits):      "a" + strings.Repeat(" a", MaxUnits-1),
		strings.Repeat(short+"a", MaxUnits+1):    "",
	} {
		if got := bytes.Join(Split([]byte(picture)), []byte(" ")); string(got) != want {
			t.Errorf("%.40q gave %.40q, want %.40q", picture, got, want)
		}
	}
}
