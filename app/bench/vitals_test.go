//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/app/internal/logs"
	"oriel/app/internal/rig"
	"oriel/hands/video/nal"
)

// vitals are what must stay flat, by the fifth of the evening in which each was read.
type vitals struct {
	*house
	name   string
	began  time.Time
	stored float64 // the database's megabytes at the start

	mu    sync.Mutex
	taken map[measure]*[5]samples
}

type measure struct {
	name, unit string
	mayGrow    float64 // from the second fifth to the last; the first is for caches and heaps to reach their size
}

var (
	memory      = measure{"anonymous memory", "MB", 5}
	goroutines  = measure{"goroutines", "alive", 3}
	descriptors = measure{"descriptors", "open", 3}
	feedDelay   = measure{"the feed's delay", "ms", 5}
)

func (h *house) takeVitals(name string) *vitals {
	v := &vitals{house: h, name: name, began: time.Now(), stored: h.megabytesStored(), taken: map[measure]*[5]samples{}}
	go func() {
		for tick := time.Tick(5 * time.Second); time.Since(v.began) < *evening-10*time.Second && h.t.Context().Err() == nil; <-tick {
			processes := rig.Family(h.PID())
			v.add(memory, anonymous(processes))
			v.add(descriptors, openDescriptors(processes))
			v.add(goroutines, h.loggedGoroutines())
		}
	}()
	return v
}

// megabytesStored measures a backup, since much of the database may still be in its write-ahead log.
func (h *house) megabytesStored() float64 {
	file := filepath.Join(h.t.TempDir(), "backup.db")
	if said, status := h.Run("", "backup", file); status != 0 {
		h.t.Fatal(said)
	}
	return megabytesOf(h.t, file)
}

func (v *vitals) add(m measure, value float64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.taken[m] == nil {
		v.taken[m] = new([5]samples)
	}
	fifth := &v.taken[m][min(5*time.Since(v.began) / *evening, 4)]
	*fifth = append(*fifth, value)
}

var vitalsLine = regexp.MustCompile(`msg=vitals (in=hands )?goroutines=(\d+)`)

// loggedGoroutines adds up the newest counts of the engine and the hands.
func (h *house) loggedGoroutines() float64 {
	log, _ := os.ReadFile(filepath.Join(h.Dir, logs.File)) // it may be between two files
	newest := map[string]float64{}
	for _, line := range vitalsLine.FindAllStringSubmatch(string(log[max(len(log)-64<<10, 0):]), -1) {
		newest[line[1]], _ = strconv.ParseFloat(line[2], 64) // it is all digits
	}
	return newest[""] + newest["in=hands "]
}

// timeFeed notes how late each second's picture is by its own time stamp, beyond the promptest of the stream's first ten seconds.
func (v *vitals) timeFeed(feed io.ReadCloser) {
	defer feed.Close()
	v.readers.Add(1)
	defer v.readers.Add(-1)
	in := &stamped{in: bufio.NewReaderSize(feed, 256<<10)}
	r := &mpegts.Reader{R: in}
	if r.Initialize() != nil {
		return
	}
	var clock mpegts.TimeDecoder
	clock.Initialize()
	pictures, promptest := 0, math.Inf(1)
	nal.OnPicture(r, r.Tracks()[0], func(pts int64, _ [][]byte) error {
		late := millis(in.ends[pictures].Sub(v.began)) - float64(clock.Decode(pts))/90
		if pictures++; pictures < 600 {
			promptest = min(promptest, late)
		} else if pictures%60 == 0 {
			v.add(feedDelay, late-promptest)
		}
		return nil
	})
	for r.Read() == nil { //nolint:revive // the callback does the work
	}
}

func (v *vitals) rows() (rows []row) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, m := range []measure{memory, goroutines, descriptors, feedDelay} {
		fifths := v.taken[m]
		var medians []string
		for i := range 5 {
			if fifths == nil || len(fifths[i]) == 0 {
				v.t.Fatalf("there is no reading of %s in fifth %d", m.name, i+1)
			}
			medians = append(medians, fmt.Sprintf("%.1f", fifths[i].median()))
		}
		v.t.Logf("%s by fifths: %s; in the last, %v", m.name, strings.Join(medians, ", "), fifths[4])
		rows = append(rows, row{v.name + ": growth of " + m.name + ", second fifth to last", m.unit, fifths[4].median() - fifths[1].median(), 0, byValue, m.mayGrow})
	}
	evenings := 8 * time.Hour.Seconds() / time.Since(v.began).Seconds()
	return append(rows,
		row{Measure: v.name + ": the database, at this pace for 8 hours", Unit: "MB", Oriel: (v.megabytesStored() - v.stored) * evenings},
		row{Measure: v.name + ": recordings, at this pace for 8 hours", Unit: "GB", Oriel: v.megabytesRecorded() * evenings / 1000})
}
