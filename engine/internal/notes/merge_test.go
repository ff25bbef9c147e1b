package notes

import (
	"strings"
	"testing"
)

func TestAMergeLosesNothingAndDoublesNothing(t *testing.T) {
	long := strings.Repeat("Jump the beetles. ", 250) + "Done."
	unbroken := strings.Repeat("left right ", 400) + "end"
	for _, c := range []struct{ saved, file, merged, displaced string }{
		{"", "Jump.", "Jump.", ""},
		{"Jump.", "", "Jump.", ""},
		{"Mind the wasps.", "Jump the beetles.", "Mind the wasps.\n\nJump the beetles.", ""},
		{"Jump the red beetles.", "Jump the beetles.", "Jump the beetles.", "Jump the red beetles."},
		{"Jump", "Jump the beetles on the bridge.", "Jump the beetles on the bridge.", ""},
		{"One thing.\nHers, later.\nAnother.", "One thing.\nAnother.", "One thing.\nHers, later.\nAnother.", ""},
		{"One thing. The last.", "One thing. Something between. The last.", "One thing. Something between. The last.", ""},
		{"1. Ring the bell\n2. Walk to it\n3. Mind wasps", "1. Ring the bell\n2. Run to it", "3. Mind wasps\n\n1. Ring the bell\n2. Run to it", "2. Walk to it"},
		{"문은 4초 뒤에 닫힌다. 불을 켜라.", "문은 5초 뒤에 닫힌다. 불을 켜라.", "문은 5초 뒤에 닫힌다. 불을 켜라.", "문은 4초 뒤에 닫힌다."},
		{strings.Replace(long, "beetles", "wasps", 1), long, long, "Jump the wasps."},
		{"right " + unbroken[5:], unbroken, unbroken, "right " + unbroken[5:]},
	} {
		merged, displaced := Merge(c.saved, c.file)
		if merged != c.merged || displaced != c.displaced {
			t.Errorf("%.40q with %.40q: got %.80q, displacing %.40q", c.saved, c.file, merged, displaced)
		}
		if again, displaced := Merge(merged, c.file); again != merged || displaced != "" {
			t.Errorf("%.40q with %.40q, again: got %.80q", c.saved, c.file, again)
		}
	}
}
