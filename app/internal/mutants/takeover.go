package main

const takeoverTests = "-run Takeover|AfterAStall ./engine"

var takeoverGroups = []group{
	{"engine/takeover.go", takeoverTests, []mutant{
		{"takeover: only the owner", "err != nil {\n\t\treturn c, err", "err != nil && false {\n\t\treturn c, err"},
		{"takeover: only a sign-in that stands", "tx.SignIn(signIn); !found {", "tx.SignIn(signIn); !found && false {"},
		{"takeover: Hand back overtakes it", "g.Stands(gate.Manual) && !g.StoppedSince", "!g.StoppedSince"},
		{"takeover: a stop overtakes it", " && !g.StoppedSince(c.mark)", ""},
	}},
	{parts + "session/view.go", takeoverTests, []mutant{
		{"takeover: only the owner sees the presses", "if status.Driven {", "if status.Driven && false {"},
	}},
	{parts + "session/takeover.go", takeoverTests, []mutant{
		{"takeover: let_go overtakes it", " || claim != Claim(link.releases)", ""},
		{"takeover: nothing lands after its end", "\tif o.driver != t {\n\t\treturn\n\t}\n", ""},
		{"takeover: a late state does not land", "now-made >= staleAfter", "now-made > staleAfter"},
		{"takeover: silence lets go", "t.heard >= staleAfter", "t.heard > staleAfter"},
		{"takeover: what is still held does not come back", "case !t.atRest, state", "case state"},
		{"takeover: a flood ends it", "t.states > maxStates", "t.states > maxStates+1"},
	}},
	{parts + "session/takeover.go", takeoverTests, []mutant{{"takeover: every release ends it", "\to.end(cause)\n", ""}}},
	{parts + "session/hands.go", takeoverTests, []mutant{{"takeover: what the hands let go of stays so", "s.Takeovers.locked(s.Takeovers.lapse)", ""}}},
	{"engine/standing.go", takeoverTests, []mutant{{"takeover: Hand back ends it", "case which == gate.Manual:", "case false:"}}},
	{"engine/signins.go", takeoverTests, []mutant{{"takeover: signing out ends it", "stoprules.BySignOut, hash)", `stoprules.BySignOut, "another")`}}},
	{"engine/pin.go", takeoverTests, []mutant{
		{"takeover: a new PIN ends it", `stoprules.BySignOut, "")`, `stoprules.BySignOut, "another")`},
	}},
	{"handlers/takeover.go", "-run WhatLetsGoInATakeover ./app/e2e", []mutant{{"takeover: only from the page's own origin", "asPost.Method = http.MethodPost", "asPost.Method = http.MethodGet"}}},
}
