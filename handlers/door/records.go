package door

import (
	"slices"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/lenient"
	"oriel/hands/cue"
)

func status(c call, _ *noArgs) (engine.Result, error) {
	state, result := c.Status(c.by)
	result.Data = fitStatus(state, room(c.Unheard(c.by)))
	return result, nil
}

type consolesArgs struct {
	Search bool `json:"search,omitempty" jsonschema:"Also find unpaired consoles."`
	paging
}

func listConsoles(c call, a *consolesArgs) (engine.Result, error) {
	consoles, err := c.Consoles(c.ctx, a.Search)
	if err != nil {
		return engine.Result{}, err
	}
	return pageByPlace(c, a.paging, "console", consoles)
}

func listWords(c call, a *paging) (engine.Result, error) {
	return pageByID(c, *a, "word", func(w info.Word) int64 { return w.ID }, func(before int64, limit int) ([]info.Word, int64, error) {
		words := slices.DeleteFunc(c.State().Words, func(w info.Word) bool { return before != 0 && w.ID >= before })
		if len(words) > limit {
			return words[:limit], words[limit-1].ID, nil
		}
		return words, 0, nil
	})
}

func activity(c call, a *paging) (engine.Result, error) {
	return pageByID(c, *a, "row", func(row info.Activity) int64 { return row.ID }, func(before int64, limit int) ([]info.Activity, int64, error) {
		return c.Log().ActivityPage(info.Filter{}, before, limit)
	})
}

func receipts(c call, a *paging) (engine.Result, error) {
	return pageByID(c, *a, "receipt", func(r info.Receipt) int64 { return r.ID }, c.Log().ReceiptPage)
}

type settingsArgs struct {
	Key string `json:"key,omitempty" jsonschema:"Only this setting."`
	paging
}

func getSettings(c call, a *settingsArgs) (engine.Result, error) {
	settings, err := c.Settings()
	if err != nil {
		return engine.Result{}, err
	}
	if key := cue.Fold(a.Key); key != "" {
		settings = slices.DeleteFunc(settings, func(s info.Setting) bool { return cue.Fold(s.Key) != key })
		if len(settings) == 0 {
			return engine.Result{}, refusal(code.UnknownSetting, "There is no setting %s. Leave key out to list them all.", cue.Quote(a.Key))
		}
	}
	return pageByPlace(c, a.paging, "setting", settings)
}

type settingArgs struct {
	Key   string        `json:"key" jsonschema:"From get_settings."`
	Value *settingValue `json:"value" jsonschema:"Such as 30, on, or ps, create."`
}

func setSetting(c call, a *settingArgs) (engine.Result, error) {
	if a.Value == nil {
		return engine.Result{}, badArgs(lenient.Mistakef("it is missing"), "value", `{"key": "blocked_buttons", "value": "ps"}`)
	}
	return c.SetSetting(c.by, a.Key, string(*a.Value))
}

type titleArgs struct {
	Title string `json:"title" jsonschema:"The game."`
}

type getNotesArgs struct {
	titleArgs
	Cursor ID `json:"cursor,omitempty" jsonschema:"A page's next."`
}

func getNotes(c call, a *getNotesArgs) (engine.Result, error) {
	return c.ReadNotes(c.by, a.Title, int(a.Cursor))
}

type notesArgs struct {
	titleArgs
	Text *string `json:"text" jsonschema:"All of them, up to 5000 characters. Empty removes them."`
}

func setNotes(c call, a *notesArgs) (engine.Result, error) {
	if a.Text == nil { // Taking a missing text for an empty one would erase the notes.
		return engine.Result{}, badArgs(lenient.Mistakef("it is missing"), "text", `{"title": "Lantern", "text": "Cross picks things up."}`)
	}
	return c.SetNotes(c.by, a.Title, *a.Text)
}
