package store

import (
	"errors"
	"hash/crc32"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	pendingFolder = "pending"
	pendingFiles  = 4 // a name holds 255 bytes, which is too few for every fact at once
)

// pending keeps the facts that are queued but not yet in the database, such as a stop on a
// full disk. They are the names of a few empty files, since a rename takes no space and no lock.
type pending struct {
	dir   string
	disk  sync.Mutex
	names [pendingFiles]string // as they are on the disk
}

// pendingPrefix is how a file's name begins: "facts+", "facts++" and so on. The facts follow as a URL's query.
func pendingPrefix(file int) string { return "facts" + strings.Repeat("+", file+1) }

// open finds the files, and returns the facts that the last run left in them.
func (p *pending) open(dataDir string) (map[string]string, error) {
	p.dir = filepath.Join(dataDir, pendingFolder)
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(p.dir)
	left := map[string]string{}
	for _, file := range files {
		marked, ours := strings.CutPrefix(file.Name(), pendingPrefix(0))
		query := strings.TrimLeft(marked, "+")
		facts, err := url.ParseQuery(query)
		i := len(marked) - len(query)
		if !ours || err != nil || i >= pendingFiles {
			continue
		}
		for key := range facts {
			left[key] = facts.Get(key)
		}
		if p.names[i] != "" { // a folder copied over another has two
			if err := os.Remove(filepath.Join(p.dir, p.names[i])); err != nil {
				return nil, err
			}
		}
		p.names[i] = file.Name()
	}
	return left, err
}

// SaveFacts returns once all facts queued so far would outlive a crash. It waits for
// the disk, but for no other write, and works when the database is full or locked.
func (db *DB) SaveFacts() error {
	p := &db.pending
	p.disk.Lock()
	defer p.disk.Unlock()
	facts, changed := factsOf(db.queued()), false
	for i, was := range slices.Backward(p.names[:]) { // a fact that moves out of the first is written before it is taken away
		share := url.Values{}
		for key, value := range facts {
			if int(crc32.ChecksumIEEE([]byte(key))%pendingFiles) == i {
				share.Set(key, value)
			}
		}
		name := pendingPrefix(i) + share.Encode()
		if name == was {
			continue
		}
		if err := p.rename(was, name); err != nil {
			return err
		}
		p.names[i], changed = name, true
	}
	if !changed {
		return nil
	}
	return syncPath(p.dir)
}

// rename makes the file where there is none yet, or someone has tidied the folder.
func (p *pending) rename(from, to string) error {
	if from != "" {
		if err := os.Rename(filepath.Join(p.dir, from), filepath.Join(p.dir, to)); !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return errors.Join(os.MkdirAll(p.dir, 0o700), os.WriteFile(filepath.Join(p.dir, to), nil, 0o600))
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// factsOf gives the last value of each fact in a queue.
func factsOf(queue []queuedWrite) map[string]string {
	facts := map[string]string{}
	for _, queued := range queue {
		maps.Copy(facts, queued.facts)
	}
	return facts
}

// Facts reads every named value, with those that are still queued.
func (db *DB) Facts() (map[string]string, error) {
	queued := factsOf(db.queued()) // The queue is read first, since a fact moves from it to the table.
	rows, err := all[struct{ Key, Value string }](db.Reader, `SELECT key, value FROM facts`)
	facts := map[string]string{}
	for _, row := range rows {
		facts[row.Key] = row.Value
	}
	maps.Copy(facts, queued)
	return facts, err
}

// requeuePending queues what the last run could not write, with a row in place of the one that it lost.
func (db *DB) requeuePending() error {
	facts, err := db.pending.open(filepath.Dir(db.file.path))
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(facts)) {
		stored, _ := db.Fact(key) // one that cannot be read gets its row too
		row := ownRow("kept_over_restart",
			"Kept "+key+" "+facts[key]+". Oriel stopped before it could put that change on the record.")
		db.QueueFacts(map[string]string{key: facts[key]}, func(tx *Tx) {
			if stored != facts[key] {
				tx.AddActivity(row)
			}
		})
	}
	return db.SaveFacts()
}
