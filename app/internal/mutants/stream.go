package main

// streamGroups are the rules for a connection that follows another.
var streamGroups = []group{
	{"hands/remoteplay/controller.go", "./hands/remoteplay -run LeftStuck", []mutant{
		{"redial: a new connection releases every control", "c.writer.ReleaseAll(earlier, now)", ""},
	}},
	{"hands/remoteplay/internal/feedback/writer.go", "./hands/remoteplay -run LeftStuck", []mutant{
		{"redial: a finger left down is lifted", "earlier == nil || ", "true || "},
	}},
	{"hands/internal/link/remote.go", "./hands -run LostLinkIsRedialled", []mutant{
		{"redial: the new connection is told of the old one", "&& failure == nil, conn", "&& failure == nil, nil"},
		{"redial: let go before it", "\t\tl.Grip.Detach()\n\t\treleased", "\t\treleased"},
	}},
	{"hands/internal/link/blindness.go", "./hands/internal/link", []mutant{
		{"redial: at most three for want of a key frame", " && b.redials < maxBlindRedials", ""},
	}},
}
