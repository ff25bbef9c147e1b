package eyes

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// A Set is all the eyes and the one watch: which are open, by whose consent, and until when.
// Its lock is never held while a device or the disk is waited for.
type Set struct {
	OpenCamera func(ffmpeg string, source Source) Camera // set before any use
	Pins       Pins

	former   map[string]string // the name that each eye had in the last run; set by Load
	work     sync.WaitGroup
	parkings singleflight.Group

	mu    sync.Mutex
	state setState
}

// setState is a Set with its lock held.
type setState struct {
	set   *Set
	eyes  []*eye
	watch *Watch
	made  int64 // how many eyes there have been
}

// An eye's device is held exactly while it is opened or has the watch.
type eye struct {
	Source
	serial   int64
	camera   *consent.Camera
	device   Camera
	opened   *Hold
	opening  bool
	withheld int // changes under way, during which it cannot open
	alerts   map[Alert]string
}

// A Hold is one consent to keep an eye open.
type Hold struct {
	OpenedBy  string        `json:"opened_by"`
	Grounds   string        `json:"-"`
	Words     string        `json:"-"`
	OpenedAt  store.Time    `json:"-"`
	ExpiresAt store.Time    `json:"expires_at"`
	Expires   time.Duration `json:"-"` // a reading of the engine's clock
}

// A State is an eye as anyone may see it.
type State struct {
	Name      string  `json:"name"`
	Open      bool    `json:"open"`
	Opened    *Hold   `json:"opened,omitempty"` // on its own, apart from any watch
	Recording *Hold   `json:"recording,omitempty"`
	Trouble   string  `json:"trouble,omitempty"`
	NoSound   string  `json:"no_sound,omitempty"`
	Stalled   bool    `json:"stalled,omitempty"` // its recording is not reaching the file
	NotParked string  `json:"not_parked,omitempty"`
	WatchLost string  `json:"watch_lost,omitempty"`
	Serial    int64   `json:"-"` // tells it from other eyes in this run, whatever it is renamed to
	Input     string  `json:"-"` // without its password
	Parks     bool    `json:"-"`
	Offers    []Offer `json:"-"` // certificates that wait for the owner
}

// Longest is the hold that keeps the eye open longest, and so says how long it can be looked through.
func (s State) Longest() *Hold {
	if s.Opened == nil || s.Recording != nil && s.Recording.Expires > s.Opened.Expires {
		return s.Recording
	}
	return s.Opened
}

func NewSet(sources []Source) *Set {
	s := &Set{}
	s.OpenCamera, s.state.set = s.openCamera, s
	s.Configure(sources, "", "")
	return s
}

func (s *Set) lock() *setState {
	s.mu.Lock()
	return &s.state
}

func (st *setState) unlock() { st.set.mu.Unlock() }

// Wait returns when every device has closed and every watch is over.
func (s *Set) Wait() { s.work.Wait() }

// Sources lists the eyes.
func (s *Set) Sources() (list []Source) {
	st := s.lock()
	defer st.unlock()
	for _, e := range st.eyes {
		list = append(list, e.Source)
	}
	return list
}

// States reads every eye.
func (s *Set) States() (list []State) {
	st := s.lock()
	defer st.unlock()
	for _, e := range st.eyes {
		state := State{
			Name: e.Name, Serial: e.serial, Open: e.device != nil, Opened: e.opened, Input: e.Shown(), Parks: e.ParkURL != "",
			NotParked: e.alerts[NotParked], WatchLost: e.alerts[WatchLost], Offers: s.Pins.Offers(e.Source),
		}
		if st.watches(e) {
			state.Recording = &st.watch.Hold
			state.Stalled = st.watch.recording != nil && st.watch.recording.Stalled()
		}
		if e.device != nil {
			if err := e.device.Trouble(); err != nil {
				state.Trouble = err.Error()
			} else if err := e.device.SoundTrouble(); err != nil {
				state.NoSound = err.Error()
			}
		}
		list = append(list, state)
	}
	return list
}

// Found is an eye as it was when it was looked up.
type Found struct {
	Name   string // as it is configured
	Camera *consent.Camera
}

// FindCamera finds an eye by its name. Where there is only one, it needs none.
func (s *Set) FindCamera(typed string) (Found, error) {
	typed, folded := text.Line(typed), text.Fold(typed)
	st := s.lock()
	defer st.unlock()
	at := st.index(typed)
	var names []string
	for i, e := range st.eyes {
		if at < 0 && (text.Fold(e.Name) == folded || len(st.eyes) == 1 && typed == "") {
			at = i
		}
		names = append(names, e.Name)
	}
	if at < 0 {
		return Found{}, unknownEye(typed, names)
	}
	return Found{st.eyes[at].Name, st.eyes[at].camera}, nil
}

// Find is FindCamera for the name alone.
func (s *Set) Find(typed string) (string, error) {
	found, err := s.FindCamera(typed)
	return found.Name, err
}

// Cameras lists those that a word can bind now.
func (s *Set) Cameras() (list []*consent.Camera) {
	st := s.lock()
	defer st.unlock()
	for _, e := range st.eyes {
		list = append(list, e.camera)
	}
	return list
}

// Holds reports whether a camera is open or, with recorded, has the watch.
func (s *Set) Holds(camera *consent.Camera, recorded bool) bool {
	st := s.lock()
	defer st.unlock()
	e := st.eye(camera.Name())
	return st.watches(e) || !recorded && st.inUse(e)
}

func (st *setState) watches(e *eye) bool { return st.watch != nil && st.watch.eye == e }

// Reserve notes that an eye is being opened, so that a stop can find it. Unreserve must follow.
func (s *Set) Reserve(found Found) error {
	st := s.lock()
	defer st.unlock()
	e, err := st.unchanged(found)
	if err != nil {
		return err
	}
	if e.opened != nil || e.opening {
		return code.Refusef(code.AlreadyOpen, "%s is already open.", e.Name).ToAgent("Look through it.")
	}
	e.opening = true
	return nil
}

// Reserved is false once the eye has been closed while it was opening.
func (s *Set) Reserved(name string) bool {
	st := s.lock()
	defer st.unlock()
	return st.eye(name).opening
}

func (s *Set) Unreserve(name string) {
	st := s.lock()
	defer st.unlock()
	st.eye(name).opening = false
}

// Open opens a reserved eye.
func (s *Set) Open(name, ffmpeg string, hold Hold) {
	st := s.lock()
	defer st.unlock()
	e := st.eye(name)
	e.opened = &hold
	st.hold(e, ffmpeg)
}

func (st *setState) hold(e *eye, ffmpeg string) Camera {
	if e.device == nil {
		e.device = st.set.OpenCamera(ffmpeg, e.Source)
	}
	return e.device
}

// Close ends what Open or Reserve began, and reports whether the eye was open. done closes once its device has.
func (s *Set) Close(name string) (done <-chan struct{}, wasOpen bool) {
	st := s.lock()
	defer st.unlock()
	e := st.eye(name)
	wasOpen = e.opened != nil
	e.opened, e.opening = nil, false
	return st.release(e, nil), wasOpen
}

// release closes the device if nothing holds it, and ends the recording if one is given.
func (st *setState) release(e *eye, recording Recorder) <-chan struct{} {
	var stop func()
	if recording != nil {
		stop = recording.Stop
	}
	if e.device != nil && e.opened == nil && !st.watches(e) {
		stop, e.device = e.device.Close, nil
	}
	done := make(chan struct{})
	if stop == nil {
		close(done)
		return done
	}
	st.set.work.Go(func() {
		defer close(done)
		stop()
	})
	return done
}

// Device returns an eye's device if it may be looked through now, and for how long yet.
func (s *Set) Device(name string, now time.Duration) (Camera, time.Duration) {
	st := s.lock()
	defer st.unlock()
	e := st.eye(name)
	var expires time.Duration
	if e.opened != nil {
		expires = e.opened.Expires
	}
	if st.watches(e) && st.watch.id != 0 {
		expires = max(expires, st.watch.Expires)
	}
	if expires <= now {
		return nil, 0
	}
	return e.device, expires - now
}

// Refusal passes on an error of a device or a recording, which is a whole sentence already.
func Refusal(err error) *code.Refusal {
	if errors.Is(err, movie.ErrNoSpace) {
		return code.Refuse(code.NoSpace, err)
	}
	return code.Refuse(code.EyeUnavailable, err)
}

func unknownEye(name string, known []string) *code.Refusal {
	if len(known) == 0 {
		return code.Refusef(code.UnknownEye, "There are no eyes.").ToAgent("Only " + text.Owner + " can add one.").ToOwner("Add one under Settings, Wiring.")
	}
	return code.Refusef(code.UnknownEye, "There is no eye %s. There are: %s.", text.Quote(name), text.List(known))
}
