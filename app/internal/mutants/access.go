package main

const accessTests = "-run SignOut|SignIn|StaleSave ./engine"

var accessGroups = []group{
	{"engine/signins.go", accessTests, []mutant{
		{"sign-out: it outlives a restart", "\t\tt.Keep(access.SignedOutFact, t.proofs.SignIns.ListEnded())\n", ""},
	}},
	{parts + "access/signins.go", accessTests, []mutant{
		{"sign-out: it binds before it is written", "if unwritten || ended {", "if unwritten || ended && false {"},
		{"sign-out: it ends a sign-in that was never written", "SignIn) bool { return strings.HasPrefix(hash, start) }", "SignIn) bool { return false }"},
		{"sign-out: too many to name end them all", `name = ""`, `name = "none"`},
	}},
	{parts + "coaching/coaching.go", "-run Withdraw ./engine", []mutant{
		{"coaching: what was sent is not claimed back", "q.entries[i].Sent, going = true,", "q.entries[i].Sent, going = false,"},
	}},
	{parts + "settings/change.go", accessTests, []mutant{
		{"settings: a stale save replaces nothing", "== nil && read == v", "== nil"},
	}},
}
