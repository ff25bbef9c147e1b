package settings

import (
	"fmt"
	"strings"

	"oriel/engine/code"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
)

// A Request asks for one setting to change.
type Request struct {
	Key, Value string
	Seen       string // if given, the value that the setting must still have
	ByOwner    bool
}

// A Change is a change to one setting, with all the values before and after it.
type Change struct {
	Spec
	Was, Now Values
}

// Of says what the request would make of the values, or why it is refused.
func (r Request) Of(was Values) (Change, error) {
	spec, known := Find(r.Key)
	if !known {
		var keys []string
		for _, s := range All {
			keys = append(keys, s.Key)
		}
		return Change{}, code.Refusef(code.UnknownSetting, "There is no setting %s. There are: %s.",
			text.Quote(r.Key), text.List(keys))
	}
	now := was
	switch err := spec.Set(&now, r.Value); {
	case err != nil:
		return Change{}, code.Refusef(code.BadArgs, "%s cannot be %s: %s.",
			spec.Key, text.Quote(r.Value), strings.TrimSuffix(err.Error(), "."))
	case spec.DadOnly && !r.ByOwner:
		return Change{}, code.Refusef(code.DadOnly, "Only "+text.Owner+" sets %s.", spec.Key)
	case spec.Loosens != nil && spec.Loosens(was, now) && !r.ByOwner:
		return Change{}, code.Refusef(code.DadOnly, "%s is a guard, now %s. Only "+text.Owner+" loosens it.",
			spec.Key, spec.Text(was)).
			ToAgent("You may tighten it.")
	case now != was && r.Seen != "" && !spec.reads(r.Seen, was):
		return Change{}, code.Refusef(code.SettingChanged, "%s has been changed since, to “%s”, so it was not set to %s.",
			spec.Key, spec.Text(was), text.Quote(spec.Text(now))).
			ToOwner("To replace that, save it now under Settings.").With(Unseen(spec.Text(was)))
	}
	return Change{spec, was, now}, nil
}

// reads reports whether the setting has the value that was typed.
func (s Spec) reads(typed string, v Values) bool {
	read := v
	return s.Set(&read, typed) == nil && read == v
}

// Summary words the change.
func (c Change) Summary() string {
	if c.Now == c.Was {
		return fmt.Sprintf("%s was already %s.", c.Key, c.Text(c.Now))
	}
	return fmt.Sprintf("Changed %s from %s to %s.", c.Key, c.Text(c.Was), c.Text(c.Now))
}

// Tightens reports whether the change makes a guard tighter.
func (c Change) Tightens() bool {
	return c.Loosens != nil && c.Now != c.Was && !c.Loosens(c.Was, c.Now)
}

// ApplyTo changes this one setting in v, unless a later change has got there first.
func (c Change) ApplyTo(v Values) Values {
	if c.Text(v) == c.Text(c.Was) {
		_ = c.Set(&v, c.Text(c.Now)) // Set reads whatever Text gives
	}
	return v
}

const buttonBits = "bits-%x"

// Short gives the new value in few characters, since all kept facts must fit in one file name.
func (c Change) Short() string {
	if c.Now.BlockedButtons != c.Was.BlockedButtons {
		return fmt.Sprintf(buttonBits, uint32(c.Now.BlockedButtons))
	}
	return c.Text(c.Now)
}

// Kept lists the tightenings that were kept as facts, in their Short form, when the store failed.
func Kept(was Values, facts map[string]string) (kept []Change) {
	for _, spec := range All {
		short := facts[spec.Key]
		c, bits := Change{spec, was, was}, uint32(0)
		if _, notBits := fmt.Sscanf(short, buttonBits, &bits); notBits == nil {
			c.Now.BlockedButtons = pad.Buttons(bits)
		} else if short == "" || spec.Set(&c.Now, short) != nil {
			continue
		}
		if c.Tightens() {
			kept = append(kept, c)
		}
	}
	return kept
}

// Write stores the change, and completes and logs its row.
func (c Change) Write(tx *store.Tx, row store.Activity) {
	row.Subject, row.Old, row.New = c.Key, c.Text(c.Was), c.Text(c.Now)
	tx.PutSetting(store.Setting{Key: c.Key, Value: row.New, ChangedBy: row.Actor, ChangedAt: row.At})
	tx.PutFact(c.Key, "") // clears the fact, if the change was kept as one
	tx.AddActivity(row)
}

// changed is the data of a Result.
type changed struct {
	Key   string `json:"key"`
	Old   any    `json:"old"`
	Value any    `json:"value"`
}

// Result is the change as an answer.
func (c Change) Result() record.Result {
	return record.Result{ID: c.Key, Summary: c.Summary(), Data: changed{c.Key, c.Get(c.Was), c.Get(c.Now)}}
}

// Unseen is the value that a refused change would have replaced unseen.
type Unseen string
