package store

import (
	"cmp"
	"math"
	"slices"

	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// Activity is one row of the log.
type Activity struct {
	ID      int64  `db:"id" json:"id,string"`
	At      Time   `db:"at" json:"at"`
	Actor   string `db:"actor" json:"actor"`
	Who     string `db:"who" json:"-"`
	Kind    string `db:"kind" json:"kind"`
	Detail  string `db:"detail" json:"detail"`
	Code    string `db:"code" json:"code,omitempty"`
	Session int64  `db:"session" json:"session,omitempty,string"`
	Receipt int64  `db:"receipt" json:"receipt,omitempty,string"`
	Repeats int    `db:"repeats" json:"repeats,omitempty"` // of a refusal
	Subject string `db:"subject" json:"-"`
	Old     string `db:"old" json:"-"`
	New     string `db:"new" json:"-"`
}

// AddActivity appends a row and returns its id.
func (t *Tx) AddActivity(a Activity) int64 {
	id := t.insert(`INSERT INTO activity (at, actor, who, kind, detail, code, session, receipt, subject, old, new)
		VALUES (:at, :actor, :who, :kind, :detail, :code, :session, 0, :subject, :old, :new)`, a)
	t.unlinked = append(t.unlinked, id)
	t.indexDue = t.indexDue || id%(blockRows*batchBlocks) == 0
	return id
}

// EndActivity completes the row of something that was logged as it began.
func (t *Tx) EndActivity(id int64, code, detail string) {
	t.exec(`UPDATE activity SET code = ?, detail = ? WHERE id = ?`, code, detail, id)
}

func ownRow(code, detail string) Activity {
	return Activity{At: Now(), Actor: "oriel", Who: "oriel", Kind: kind.Store, Code: code, Detail: detail}
}

// A Filter picks activity rows. Its zero value picks all.
type Filter struct {
	Who, Kind, Text string
	Session         int64
	NotKind         string

	Refusals bool     // every refusal, whatever its kind, in place of Kind
	Owner    string   // the owner's present name, by which Text finds his rows too
	Polled   []string // the actions on whose receipts the repeats are those of the outcome before
}

// ownerStamp is the owner's name on rows and receipts, whatever he is called.
const ownerStamp = "dad"

// scanRows bounds the look for rows that are merely not of one kind, which the page makes at every change.
const scanRows = 20_000

// ActivityPage returns up to limit rows older than before (0: from the newest),
// and where to go on from (0: nowhere). With NotKind alone, a page can be short
// or empty and still have a next. With Text or Refusals, that is no row's id.
func (r Reader) ActivityPage(f Filter, before int64, limit int) (rows []Activity, next int64, err error) {
	if f.Refusals {
		f.Kind = ""
	}
	if f.Refusals || f.Text != "" {
		return r.withRefusedCalls(f, before, limit)
	}
	return r.rowPage(f, before, limit)
}

func (r Reader) rowPage(f Filter, before int64, limit int) (rows []Activity, next int64, err error) {
	within := span{0, cmp.Or(before, math.MaxInt64)}
	if f.NotKind != "" && f.index() == "" && f.Text == "" {
		within.from, err = value[int64](r, `SELECT id FROM activity WHERE id < ? ORDER BY id DESC LIMIT 1 OFFSET ?`,
			within.before, scanRows)
		if err != nil {
			return nil, 0, err
		}
	}
	rows = []Activity{}
	for candidates, err := range r.mayHold(text.Fold(f.Text), within) {
		if err != nil {
			return nil, 0, err
		}
		found, err := r.activityIn(f, candidates, limit+1-len(rows))
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, found...)
		if len(rows) > limit {
			within.from = rows[limit].ID
			break
		}
	}
	// The search index knows the owner only by his stamp.
	if f.Text != "" && text.Fold(cmp.Or(f.Owner, ownerStamp)) != ownerStamp && cmp.Or(f.Who, ownerStamp) == ownerStamp {
		f.Who = ownerStamp
		his, err := r.activityIn(f, within, limit+1)
		if err != nil {
			return nil, 0, err
		}
		rows = append(rows, his...)
		slices.SortFunc(rows, func(a, b Activity) int { return cmp.Compare(b.ID, a.ID) })
		rows = slices.CompactFunc(rows, func(a, b Activity) bool { return a.ID == b.ID })
	}
	if len(rows) > limit {
		return rows[:limit], rows[limit-1].ID, nil
	}
	return rows, within.from, nil
}

// refusalRepeats is kept on the row's receipt.
const refusalRepeats = `iif(code = '', 0, coalesce((SELECT repeats FROM receipts WHERE receipts.id = activity.receipt), 0)) AS repeats`

func (r Reader) activityIn(f Filter, within span, limit int) ([]Activity, error) {
	conditions, args := f.conditions()
	return all[Activity](r, `SELECT *, `+refusalRepeats+` FROM activity `+f.index()+`
		WHERE id < ? AND id >= ?`+conditions+` ORDER BY id DESC LIMIT ?`,
		slices.Concat([]any{within.before, within.from}, args, []any{limit})...)
}

// index picks the one index that narrows the rows most. The other conditions sift what it finds.
func (f Filter) index() string {
	switch {
	case f.Session > 0:
		return `INDEXED BY activity_by_session`
	case f.Refusals:
		return `INDEXED BY activity_refusals`
	case f.Kind != "" && f.Who != "":
		return `INDEXED BY activity_by_who_and_kind`
	case f.Kind != "":
		return `INDEXED BY activity_by_kind`
	case f.Who != "":
		return `INDEXED BY activity_by_who`
	}
	return ""
}

func (f Filter) conditions() (sql string, args []any) {
	and := func(applies bool, condition string, values ...any) {
		if applies {
			sql, args = sql+" AND "+condition, append(args, values...)
		}
	}
	sought := text.Fold(f.Text)
	and(f.Who != "", `who = ?`, f.Who)
	and(f.Kind != "", `kind = ?`, f.Kind)
	and(f.NotKind != "", `kind <> ?`, f.NotKind)
	and(f.Session > 0, `session > 0 AND session = ?`, f.Session) // The index asks for its own condition too.
	and(f.Refusals, refusalRow)
	and(sought != "", holds(searched), sought, f.Owner, sought)
	return sql, args
}

// holds is the condition that a text, which begins with its actor, has what is sought: as it is stored, or as the page shows it,
// under the owner's present name. It takes what is sought, that name, and what is sought again.
func holds(columns string) string {
	return `(instr(fold(` + columns + `), ?) OR (actor = '` + ownerStamp + `' OR actor GLOB '` + ownerStamp + ` (*')
		AND instr(fold(? || substr(` + columns + `, length('` + ownerStamp + `') + 1)), ?))`
}

// Actors lists up to 100 names in the log, hopping through the index from one to the next.
func (r Reader) Actors() ([]string, error) {
	return all[string](r, `WITH RECURSIVE names(who) AS (
			SELECT min(who) FROM activity
			UNION ALL SELECT (SELECT min(who) FROM activity WHERE who > names.who) FROM names WHERE who IS NOT NULL LIMIT 100
		) SELECT who FROM names WHERE who IS NOT NULL`)
}
