package store

import (
	"context"
	"encoding/hex"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"oriel/engine/internal/text"
)

// The search index says which blocks of rows hold each run of one, two or three characters,
// so it finds any part of any word, in any script. A search reads only the blocks that
// hold all of its runs. Rows are indexed well after they are written, never with an input.
const (
	searched    = `actor || ' ' || code || ' ' || detail`
	blockRows   = 64 // as in the migration
	batchBlocks = 4  // indexed in one turn
	longestGram = 3
	batchPause  = 10 * time.Millisecond
	blocksAsked = 256 // of the index at a time
)

// A span is the ids from one up to, but not including, another.
type span struct{ from, before int64 }

// mayHold yields, newest first, the parts of within that can have the folded text.
func (r Reader) mayHold(folded string, within span) iter.Seq2[span, error] {
	return func(yield func(span, error) bool) {
		if folded == "" {
			yield(within, nil)
			return
		}
		block, err := value[int64](r, `SELECT block FROM search_progress`)
		if !yield(span{block * blockRows, within.before}, err) {
			return
		}
		grams := map[string]bool{}
		addGrams(grams, folded, min(len([]rune(folded)), longestGram))
		block = min(block-1, within.before/blockRows)
		for {
			blocks, err := all[int64](r, `SELECT rowid FROM search WHERE search MATCH ?1 AND rowid <= ?2
				UNION SELECT block FROM search_stale WHERE block <= ?2 ORDER BY 1 DESC LIMIT ?3`, tokens(grams), block, blocksAsked)
			if err != nil {
				yield(span{}, err)
				return
			}
			for _, block := range blocks {
				if !yield(span{block * blockRows, min((block+1)*blockRows, within.before)}, nil) {
					return
				}
			}
			if len(blocks) < blocksAsked {
				return
			}
			block = blocks[len(blocks)-1] - 1
		}
	}
}

// addGrams adds each run of n characters in s.
func addGrams(grams map[string]bool, s string, n int) {
	var starts [longestGram]int
	count := 0
	for i := range s + " " {
		if count >= n {
			grams[s[starts[count%n]:i]] = true
		}
		starts[count%n] = i
		count++
	}
}

// tokens writes the grams in hex, which neither SQLite's tokenizer nor its query syntax takes apart.
func tokens(grams map[string]bool) string {
	var out []byte
	for _, gram := range slices.Sorted(maps.Keys(grams)) {
		out = append(hex.AppendEncode(out, []byte(gram)), ' ')
	}
	return strings.TrimSpace(string(out))
}

// keepIndexing catches up at the start, and again after each batch of new rows.
func (db *DB) keepIndexing(ctx context.Context) {
	for {
		due, err := db.dueBlocks()
		var again <-chan time.Time
		if len(due) > 0 && db.Trouble() == nil {
			again = time.After(batchPause) // the answer to whatever was just written goes first
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
			err = db.index(due)
		case <-db.unindexed:
		}
		if err != nil {
			slog.Warn("the search index is behind, so a search may be slow", "err", err)
			select {
			case <-ctx.Done():
			case <-db.unindexed:
			}
		}
	}
}

// dueBlocks lists the next batch: stale blocks, and complete ones that are not yet indexed.
func (r Reader) dueBlocks() ([]int64, error) {
	return all[int64](r, `WITH RECURSIVE next(block) AS (
			SELECT block FROM search_progress UNION ALL SELECT block + 1 FROM next LIMIT ?1
		) SELECT block FROM search_stale
		UNION SELECT block FROM next WHERE block < (SELECT max(id) FROM activity) / ?2 ORDER BY 1 LIMIT ?1`, batchBlocks, blockRows)
}

// index finds the grams before it takes its turn. A block that has changed by then stays due.
func (db *DB) index(blocks []int64) error {
	rows, grams := make([][]string, len(blocks)), make([]string, len(blocks))
	for i, block := range blocks {
		var err error
		if rows[i], err = db.blockTexts(block); err != nil {
			return err
		}
		grams[i] = gramsOf(rows[i])
	}
	db.turn <- struct{}{}
	defer func() { <-db.turn }()
	return db.transact(func(tx *Tx) error {
		for i, block := range blocks {
			if now, err := tx.blockTexts(block); err != nil || !slices.Equal(now, rows[i]) {
				return err
			}
			tx.exec(`REPLACE INTO search (rowid, grams) VALUES (?, ?)`, block, grams[i])
			tx.exec(`DELETE FROM search_stale WHERE block = ?`, block)
			tx.exec(`UPDATE search_progress SET block = max(block, ?)`, block+1)
		}
		return nil
	})
}

func (r Reader) blockTexts(block int64) ([]string, error) {
	return all[string](r, `SELECT DISTINCT `+searched+` FROM activity WHERE id >= ? AND id < ?`, block*blockRows, (block+1)*blockRows)
}

func gramsOf(rows []string) string {
	grams := map[string]bool{}
	for _, row := range rows {
		row = text.Fold(row)
		for n := 1; n <= longestGram; n++ {
			addGrams(grams, row, n)
		}
	}
	return tokens(grams)
}
