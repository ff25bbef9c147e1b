package practice

import (
	"cmp"
	"encoding/json"
	"image"
	"io"
	"sync"
	"time"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/sound"
	"oriel/hands/video"
)

// Received is one line of a console's record.
type Received struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"` // connect, pad or disconnect; or the game's died, finished, paused or resumed
	Pad  pad.State `json:"pad"`
	// RanMS, on the game's own lines, is how long it has run in all, without its pauses.
	RanMS int64 `json:"ran_ms,omitempty"`
}

// Options say what a console runs, and who hears of it. The functions run on
// the game's goroutine, and all but Frame may be nil.
type Options struct {
	Title string
	// Record gets one JSON line, a Received, for everything that reaches the console.
	Record io.Writer
	// Frame gets 60 frames a second, whose pixels are valid only during the call.
	Frame func(video.Frame)
	// Rumble gets the motors' level, from 0 to 1, at each change.
	Rumble func(level float64)
	// Sound gets a sixtieth of a second of PCM for every tick at which Listening is true: 48 kHz, left
	// and right in turn, valid only during the call.
	Sound     func(pcm []int16)
	Listening func() bool
}

// A Console runs a game against the clock.
type Console struct {
	options Options
	mixer   sound.Mixer
	pcm     [sound.Channels * sound.Rate / game.TicksPerSecond]int16
	rumble  float64

	game    *Timeline
	record  chan Received // the lines that are still to be written
	closing chan struct{}
	once    sync.Once

	running, writing sync.WaitGroup
}

// maxUnwritten is how many lines may wait for a stuck disk. Later ones are left out of the record.
const maxUnwritten = 4096

// Start runs a new game.
func Start(options Options) *Console { return start(newGame(options.Title), options) }

func start(g Game, options Options) *Console {
	c := &Console{options: options, record: make(chan Received, maxUnwritten), closing: make(chan struct{})}
	c.game = &Timeline{game: g, onTick: c.showEffects, start: time.Now()}
	c.note(Received{At: time.Now(), Kind: "connect"})
	c.running.Go(c.run)
	c.writing.Go(c.writeRecord)
	return c
}

// Send sets the controller. It never blocks, and a press shorter than a frame still counts.
func (c *Console) Send(state pad.State) {
	c.game.Send(time.Now(), state)
	c.note(Received{At: time.Now(), Kind: "pad", Pad: state})
}

// Close stops the game. When it returns the record is complete and no more frames come.
func (c *Console) Close() {
	c.once.Do(func() {
		close(c.closing)
		c.running.Wait()
		c.record <- Received{At: time.Now(), Kind: "disconnect"}
		c.writing.Wait()
	})
}

func (c *Console) run() {
	img := image.NewYCbCr(image.Rect(0, 0, frameWidth, frameHeight), image.YCbCrSubsampleRatio420)
	next := time.NewTimer(0)
	defer next.Stop()
	for {
		select {
		case <-c.closing:
			return
		case <-next.C:
		}
		g := c.game.Advance(time.Now())
		for _, line := range c.game.truth.Record {
			c.note(line)
		}
		c.game.truth.Record = nil
		g.Draw(img)
		c.options.Frame(video.Frame{Image: img, Arrived: time.Now()})
		next.Reset(time.Until(c.game.nextTick()))
	}
}

func (c *Console) showEffects(effects game.Effects) {
	o := &c.options
	if effects.Rumble != c.rumble && o.Rumble != nil {
		c.rumble = effects.Rumble
		o.Rumble(c.rumble)
	}
	if o.Sound == nil || !o.Listening() {
		c.mixer = sound.Mixer{}
		return
	}
	c.mixer.Play(effects.Sound)
	c.mixer.Fill(c.pcm[:])
	o.Sound(c.pcm[:])
}

func (c *Console) note(line Received) {
	select {
	case c.record <- line:
	default:
	}
}

// writeRecord runs apart from the game, so that a slow disk delays neither Send nor a frame.
func (c *Console) writeRecord() {
	record := json.NewEncoder(cmp.Or(c.options.Record, io.Discard))
	for line := (Received{}); line.Kind != "disconnect"; {
		line = <-c.record
		_ = record.Encode(line) // a record that cannot be written is no reason to stop play
	}
}
