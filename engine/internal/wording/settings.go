package wording

import (
	"fmt"
	"strings"

	"oriel/engine/code"
)

func Setting(key, value string) Attempt {
	return Attempt("setting " + quote(key) + " to " + quote(value))
}

func UnknownSetting(key string, known []string) *Refusal {
	return say("There is no setting %s. There are: %s.", quote(key), list(known)).refusal(code.UnknownSetting)
}

func BadSetting(key, value string, why error) *Refusal {
	return say("%s cannot be %s: %s.", key, quote(value), strings.TrimSuffix(why.Error(), ".")).refusal(code.BadArgs)
}

func SettingIsOwners(key string) *Refusal {
	return say("Only "+owner+" sets %s.", key).refusal(code.DadOnly)
}

func GuardLoosened(key, now string) *Refusal {
	return say("%s is a guard, now %s. Only "+owner+" loosens it.", key, now).toAgent("You may tighten it.").refusal(code.DadOnly)
}

// SettingNow is the value that a refused change would have replaced unseen.
type SettingNow string

func SettingChanged(key, now, wanted string) *Refusal {
	return say("%s has been changed since, to “%s”, so it was not set to %s.", key, now, quote(wanted)).
		toOwner("To replace that, save it now under Settings.").refusal(code.SettingChanged).With(SettingNow(now))
}

func ChangedSetting(key, from, to string) string {
	return fmt.Sprintf("Changed %s from %s to %s.", key, from, to)
}

func SettingUnchanged(key, value string) string { return fmt.Sprintf("%s was already %s.", key, value) }
