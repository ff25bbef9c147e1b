package consent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// A Camera is an eye for as long as it points at one thing. Words and cards hold this and not a name,
// since a name can pass to another camera.
type Camera struct{ name atomic.Pointer[string] }

// NewCamera returns a camera that no word or card holds yet.
func NewCamera(name string) *Camera {
	c := new(Camera)
	c.Rename(name)
	return c
}

// Name is the camera's present name. It is empty once the eye is removed or pointed elsewhere.
func (c *Camera) Name() string { return *c.name.Load() }

func (c *Camera) Rename(name string) { c.name.Store(&name) }

func (c *Camera) Retire() { c.Rename("") }

// A Binding is the cameras that a word allows, as they were when it was said.
type Binding struct {
	Cameras []*Camera
	Chosen  bool // the owner picked or named them
}

// Bind finds the cameras that a message names, or else the only one that there is.
func Bind(message string, known []*Camera) (b Binding) {
	names := Binding{Cameras: known}.Names()
	found := named(text.Fold(message), names, locateCamera)
	for _, camera := range known {
		if len(known) == 1 || slices.Contains(found, camera.Name()) {
			b.Cameras = append(b.Cameras, camera)
		}
	}
	b.Chosen = found != nil
	return b
}

// Names are those of the cameras that are still there.
func (b Binding) Names() (names []string) {
	for _, camera := range b.Cameras {
		if name := camera.Name(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Gone reports whether the binding has lost all its cameras. Its word then allows nothing.
func (b Binding) Gone() bool { return b.Cameras != nil && b.Names() == nil }

// AllowsClip reports whether the word is about no camera in particular, and so may publish a clip of
// play.
func (b Binding) AllowsClip() bool { return !b.Chosen && !b.Gone() }

// named lists the names that stand in a message. The longest go first, so that "PS5 upstairs" does
// not also name "PS5".
func named(message string, names []string, find func(message, name string) (start, end int)) (found []string) {
	folded := text.Fold(message)
	rank := func(name string) int { // of two names that differ only in gaps, the exact spelling wins
		name = text.Fold(name)
		return 2*len(gap.ReplaceAllString(name, "")) + min(strings.Count(folded, name), 1)
	}
	for _, name := range slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return rank(b) - rank(a) }) {
		for start, end := find(message, name); end > 0; start, end = find(message, name) {
			message, found = message[:start]+" \x00 "+message[end:], append(found, name)
		}
	}
	return slices.Compact(found)
}

var (
	// gap is what people put in, or leave out of, a name: "kid's room" is "kids-room", and "아이 방" is
	// "아이방".
	gap = regexp.MustCompile(`[ _'-]*`)
	// joinedOn is what Korean may join to the name of a place. Anything else makes another word: "방해"
	// is no "방".
	joinedOn = regexp.MustCompile(`^(카메라|캠|쪽)*(으로|에서|이랑|이나|하고|부터|까지|[을를이가은는도만로에랑와과의나요])*` +
		`($|\P{Hangul}|좀|한번|잠깐|봐|보[여고면자아]|있|켜|열어|찍|녹화|확인)`)
)

// locateCamera finds a name in a folded message; end is 0 when it is not there.
func locateCamera(message, name string) (start, end int) {
	name = text.Fold(name)
	var letters []string
	for _, r := range cmp.Or(gap.ReplaceAllString(name, ""), name) {
		letters = append(letters, regexp.QuoteMeta(string(r)))
	}
	spelling := regexp.MustCompile(strings.Join(letters, gap.String()))
	for from := 0; from < len(message) && name != ""; {
		at := spelling.FindStringIndex(message[from:])
		if at == nil {
			break
		}
		start, end = from+at[0], from+at[1]
		if !inWord(message, start) && (!inWord(message, end) || isHangulAt(message, end) && joinedOn.MatchString(message[end:])) {
			return start, end
		}
		_, size := utf8.DecodeRuneInString(message[start:])
		from = start + size
	}
	return 0, 0
}

func inWord(message string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(message[:at])
	after, _ := utf8.DecodeRuneInString(message[at:])
	return unicode.IsMark(after) || spaced(before) && spaced(after) || unicode.Is(unicode.Hangul, before) && isHangulAt(message, at)
}

func isHangulAt(message string, at int) bool {
	r, _ := utf8.DecodeRuneInString(message[at:])
	return unicode.Is(unicode.Hangul, r)
}

// EyeBeingChanged is the refusal to open an eye while its wiring changes.
func EyeBeingChanged(name string) *code.Refusal {
	return code.Refusef(code.EyeUnavailable, "The eye %s is being changed.", text.Quote(name)).
		ToAgent("Try again.").ToOwner("Try again.")
}
