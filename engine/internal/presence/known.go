package presence

// Known is how things stood at a conversation's last answer.
type Known struct {
	Session  int64 // 0 while none is open
	Manual   bool
	Coaching int64 // the newest message that it has been given
}

// Wakes names the most pressing news since, or is empty.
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

// Known is what Answered noted. A conversation that has had no answer starts from now, but has been given no message.
func (a *Agents) Known(conversation string, now Known) Known {
	now.Coaching = 0
	a.change(conversation, func(c *caller) {
		if c.known != nil {
			now = *c.known
		}
	})
	return now
}

// Why a wait returned.
const (
	WokeByDad    = "dad"
	WokeByReturn = "handed_back"
	WokeOpened   = "opened"
	WokeEnded    = "ended"
	WokeByCue    = "cue"
	WokePlayed   = "played"
	WokeByTime   = "timeout"
)
