package info

import "oriel/engine/internal/wording"

// UnseenSetting gives the present value of a setting, if err refused to replace it unseen.
func UnseenSetting(err error) (string, bool) {
	now, refused := wording.DataOf[wording.SettingNow](err)
	return string(now), refused
}
