package engine

import (
	"cmp"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

const maxSettingText = 1000 // characters

// SetSetting validates, stores and logs a setting, whoever calls. A guard binds at once.
func (e *Engine) SetSetting(by Actor, key, value string) (Result, error) {
	return e.ReplaceSetting(by, key, value, "")
}

// ReplaceSetting is SetSetting for a form or Undo. It refuses unless seen is still the value.
func (e *Engine) ReplaceSetting(by Actor, key, value, seen string) (Result, error) {
	// The value is parsed within the transaction, so it must be short.
	if err := code.CheckLength("The setting", key+value+seen, maxSettingText); err != nil {
		return Result{}, e.logRefusal(by, kind.SettingRefused, setting(key, value), err)
	}
	change := settings.Request{Key: key, Value: value, Seen: seen, ByOwner: by.who.May(access.Manage)}
	result, err := e.commit(by, func(tx *store.Tx) (Result, error) {
		c, err := change.Of(e.gate.Settings())
		if err := cmp.Or(err, e.refuseInManual(by)); err != nil {
			return Result{}, err
		}
		if c.Now != c.Was {
			c.Write(tx, by.row(kind.Setting, c.Summary()))
			tx.OnCommit(func() { e.gate.With(func(g *gate.Locked) { e.applySetting(g, c) }) })
		}
		return c.Result(), nil
	})
	if code.Is(err, code.StoreFailed) {
		if tightened := e.tightenGuard(by, change); tightened.ID != "" {
			return tightened, nil
		}
	}
	return result, e.logRefusal(by, kind.SettingRefused, setting(key, value), err)
}

// tightenGuard puts a tighter guard in force while the store is down, since a hold or a reflex may
// still be running. For any other change it does nothing, and returns a result with no ID.
func (e *Engine) tightenGuard(by Actor, change settings.Request) Result {
	return e.tightenAndWait(by, func(t *tightening) Result {
		c, err := change.Of(t.gate.Settings())
		if err != nil || !c.Tightens() || t.gate.Stands(gate.Manual) && !change.ByOwner {
			return Result{}
		}
		row := by.row(kind.Setting, c.Summary())
		t.applySetting(t.gate, c)
		t.Keep(c.Key, c.Short())
		t.Write(func(tx *store.Tx) { c.Write(tx, row) })
		return c.Result()
	})
}

func (p *parts) applySetting(g *gate.Locked, c settings.Change) {
	g.SetSettings(c.ApplyTo(g.Settings()))
	if s := p.play.Current(); s != nil {
		s.Link.Guard(g.Settings().Guards())
	}
}

// Settings lists every setting.
func (e *Engine) Settings() ([]info.Setting, error) {
	stored, err := e.record.Settings()
	if err != nil {
		return nil, err
	}
	values, list := e.gate.Settings(), []info.Setting(nil)
	for _, spec := range settings.All {
		s := info.Setting{
			Key: spec.Key, Value: spec.Get(values), Text: spec.Text(values), Default: spec.Default, Range: spec.Range,
			Help: spec.Help, Choices: spec.Choices, Guard: spec.Loosens != nil, DadOnly: spec.DadOnly,
		}
		for _, row := range stored {
			if row.Key == s.Key {
				s.ChangedBy, s.ChangedAt = row.ChangedBy, row.ChangedAt
			}
		}
		list = append(list, s)
	}
	return list, nil
}

func setting(key, value string) string {
	return "setting " + text.Quote(key) + " to " + text.Quote(value)
}
