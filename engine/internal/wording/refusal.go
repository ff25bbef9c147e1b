package wording

import (
	"oriel/engine/code"
	"oriel/engine/internal/stoprules"
)

type (
	Refusal     = code.Refusal
	Explanation = code.Explanation
	End         = stoprules.End
)

var (
	Refuse     = code.Refuse
	Is         = code.Is
	Explain    = code.Explain
	StoreFault = code.StoreFault
	HandsFault = code.HandsFault
	Within     = code.CheckLength
)

func DataOf[T any](err error) (T, bool) { return code.DataOf[T](err) }

func (t Text) refusal(c string) *Refusal {
	return code.Refusef(c, "%s", t.all).ToAgent("%s", t.agent).ToOwner("%s", t.owner)
}
