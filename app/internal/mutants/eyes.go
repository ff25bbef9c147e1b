package main

const (
	eyeTests = "-run TestEye ./engine/internal/consent ./engine"
	pinTests = "-run TestPinned ./engine/internal/eyes"
)

var eyeGroups = []group{
	{parts + "consent/consent.go", eyeTests, []mutant{
		{"eyes: a word binds its camera", "case ask.Camera != nil && ", "case false && "},
		{"eyes: a word to look records nothing", "case ask.Record && !w.Record:", "case false:"},
	}},
	{parts + "consent/cameras.go", eyeTests, []mutant{
		{"eyes: a word for a camera publishes no clip of play", "!b.Chosen && ", ""},
		{"eyes: a word lapses with its camera", "b.Cameras != nil && b.Names() == nil", "false"},
		{"eyes: a word that names none allows only a sole camera", "len(known) == 1 ||", "found == nil ||"},
		{"eyes: a name inside another is not named", "rank(b) - rank(a)", "rank(a) - rank(b)"},
		{"eyes: nor is one inside a Korean word", " && joinedOn.MatchString(message[end:])", ""},
	}},
	{"engine/admit.go", eyeTests, []mutant{
		{"eyes: publishing a camera's clip takes record", "return askToRecord(camera)", "return askToLook(camera)"},
	}},
	{"engine/saying.go", eyeTests, []mutant{
		{"eyes: a given camera outranks the text", `if text.Line(s.Eye) == "" {`, "if true {"},
		{"eyes: a word states the minutes that it gives", "gate.Limit(values, allows)", "gate.Limit(values, consent.Eyes)"},
	}},
	{parts + "gate/gate.go", eyeTests, []mutant{
		{"eyes: words and cards follow a lowered maximum", "\tg.fitMinutes()\n", ""},
	}},
	{parts + "gate/cards.go", eyeTests, []mutant{
		{"eyes: a card follows its camera's name", "cmp.Or(c.Camera.Name(), c.Eye)", "cmp.Or(c.Eye)"},
		{"eyes: a card is void once its camera is gone", `c.Camera != nil && c.Camera.Name() == ""`, "false"},
	}},
	{parts + "eyes/configure.go", eyeTests, []mutant{
		{"eyes: one that is pointed elsewhere is another camera", "if !e.pointsAsDoes(source) {", "if false {"},
		{"eyes: a renamed one keeps its warnings", `if was != "" && now != "" {`, "if false {"},
	}},
	{parts + "eyes/pins.go", pinTests, []mutant{
		{"pins: another certificate gets no password", "was == shown.Fingerprint ||", `was != "" ||`},
		{"pins: only a host in the house is believed at first use", "made = may && ", "made = "},
	}},
	{parts + "eyes/tunnel.go", pinTests, []mutant{
		{"pins: ffmpeg cannot go round them", ` "no_proxy=",`, ""},
	}},
	{"engine/certificates.go", eyeTests, []mutant{
		{"pins: they outlive a restart", "t.Write(func(tx *store.Tx) { tx.PutPin(pin) })", ""},
		{"pins: only the owner accepts a new certificate", "e.manage(by, ", "e.commit(by, "},
		{"pins: only the one that he was shown", "!e.eyes.Pins.IsOffered(seen)", "false"},
	}},
	{parts + "eyes/park.go", eyeTests, []mutant{
		{"eyes: Park warns of an open one that it cannot turn", "if slices.Contains(wereOpen, source.Name) {", "if slices.Contains(wereOpen, \"\") {"},
	}},
}
