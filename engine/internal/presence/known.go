package presence

// Known is how things stood at a conversation's last answer.
type Known struct {
	Session  int64 // 0 while none is open
	Manual   bool
	Coaching int64 // the newest message that it has been given
}

// Wakes names the most pressing thing that has changed between k and now, or returns "".
func (k Known) Wakes(now Known) string {
	switch {
	case now.Session != k.Session && now.Session != 0:
		return WokeOpened
	case now.Session != k.Session:
		return WokeEnded
	case k.Manual && !now.Manual:
		return WokeByReturn
	case now.Coaching > k.Coaching:
		return WokeByDad
	}
	return ""
}

// Answered notes what a conversation now knows.
func (a *Agents) Answered(conversation string, known Known) {
	a.change(conversation, func(c *caller) { c.known = &known })
}

// Known returns what Answered noted. A new conversation knows how things stand now, but no coaching.
func (a *Agents) Known(conversation string, now Known) Known {
	now.Coaching = 0
	a.change(conversation, func(c *caller) {
		if c.known != nil {
			now = *c.known
		}
	})
	return now
}

// These say why a wait returned.
const (
	WokeByDad    = "dad"
	WokeByReturn = "handed_back"
	WokeOpened   = "opened"
	WokeEnded    = "ended"
	WokeByCue    = "cue"
	WokePlayed   = "played"
	WokeByTime   = "timeout"
)
