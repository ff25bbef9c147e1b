package wording

import (
	"oriel/engine/code"
)

func LookingThrough(name string) string { return "a look through " + quote(name) }

func EyeClosed(name string) *Refusal {
	return say("%s is closed.", name).toAgent("It opens on " + owner + "'s word: call ask_dad with eye, or open_eyes.").refusal(code.EyesClosed)
}
