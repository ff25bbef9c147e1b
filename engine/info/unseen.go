package info

import (
	"oriel/engine/code"
	"oriel/engine/internal/settings"
)

// UnseenSetting gives the present value of a setting, if err refused to replace it unseen.
func UnseenSetting(err error) (string, bool) {
	now, refused := code.DataOf[settings.Unseen](err)
	return string(now), refused
}
