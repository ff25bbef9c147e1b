package info

// The statuses of a Check.
const (
	CheckOK   = "ok"
	CheckWarn = "warn"
	CheckFail = "fail"
)

// AllConsoles names the Check that stands in for each console's when they could not be asked.
const AllConsoles = "consoles"

// The names of the checklist's lines.
const (
	ConsoleLine = "console"
	AgentLine   = "agent"
	FeedLine    = "feed"
	OnAirLine   = "On Air"
	PhoneLine   = "phone"
)

// A Check is one line of `oriel doctor`.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Passed is a check that found nothing wrong.
func Passed(name, detail string) Check { return Check{name, CheckOK, detail, ""} }

// Warned is a check that found something which may be meant.
func Warned(name, detail, remedy string) Check { return Check{name, CheckWarn, detail, remedy} }

// Failed is a check that found something which must be mended.
func Failed(name, detail, remedy string) Check { return Check{name, CheckFail, detail, remedy} }

// A Checklist says what is left to do before going on air.
type Checklist struct {
	Lines  []Check
	Left   int  // how many lines are not ticked
	Hidden bool // the owner has taken it off the Now screen
}
