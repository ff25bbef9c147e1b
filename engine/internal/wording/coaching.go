package wording

import "oriel/engine/code"

func SentUnconfirmed(message string) string {
	return "The agent was sent " + quote(message) + ", and did not confirm that it read it."
}

func SentAlready(message string) *Refusal {
	return say("Too late to take back %s: the agent has been sent it. It will not be sent again. Say so, if it no longer holds.", quote(message)).refusal(code.NotFound)
}
