package games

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
		{"Jump", "Jump the beetles on the bridge.", "Jump the beetles on the bridge.", "Jump"},
		{"One thing.\nHers, later.\nAnother.", "One thing.\nAnother.", "One thing.\nHers, later.\nAnother.", ""},
		{"One thing. The last.", "One thing. Something between. The last.", "One thing. Something between. The last.", ""},
		{"1. Ring the bell\n2. Walk to it\n3. Mind wasps", "1. Ring the bell\n2. Run to it", "1. Ring the bell\n2. Run to it\n3. Mind wasps", "2. Walk to it"},
		{"# One\n- mind wasps\n# Two\n- duck", "# One\n# Two\n- duck\n- swim", "# One\n- mind wasps\n# Two\n- duck\n- swim", ""},
		{"# A\n- duck\n# B\n- duck\n- hop", "# A\n# B\n- duck\n- swim", "# A\n- duck\n# B\n- duck\n- hop\n- swim", ""},
		{"Hers. Jump.", "Jump. Then rest.", "Hers. Jump. Then rest.", ""},
		{"Duck.\nJump.\nRun.", "Jump.\nRun.\nDuck.", "Jump.\nRun.\nDuck.", "Duck."},
		{"Never open the red door", "open the red door", "open the red door", "Never open the red door"},
		{"Jump. Hers", "Jump. Then rest.", "Jump. Hers\nThen rest.", ""},
		{"Code 12345", "Code 123", "Code 123", "Code 12345"},
		{"Go left", "Go right", "Go right", "Go left"},
		{"Press cross to jump.", "Press circle to dodge.", "Press cross to jump.\n\nPress circle to dodge.", ""},
		{"扉は4秒で閉まる。火をつける。", "扉は5秒で閉まる。", "扉は5秒で閉まる。\n火をつける。", "扉は4秒で閉まる。"},
		{"문은 4초 뒤에 닫힌다. 불을 켜라.", "문은 5초 뒤에 닫힌다. 불을 켜라.", "문은 5초 뒤에 닫힌다. 불을 켜라.", "문은 4초 뒤에 닫힌다."},
		{strings.Replace(long, "beetles", "wasps", 1), long, long, "Jump the wasps."},
		{"right " + unbroken[5:], unbroken, unbroken, "right " + unbroken[5:]},
	} {
		merged, displaced := mergeNotes(c.saved, c.file)
		if merged != c.merged || displaced != c.displaced {
			t.Errorf("%.40q with %.40q: got %.80q, displacing %.40q", c.saved, c.file, merged, displaced)
		}
		if again, displaced := mergeNotes(merged, c.file); again != merged || displaced != "" {
			t.Errorf("%.40q with %.40q, again: got %.80q", c.saved, c.file, again)
		}
	}
}
