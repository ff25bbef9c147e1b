package cue

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxText is room for the most patches, with their pixels.
const maxText = 3 << 20

// Parse reads and checks a cue as a player writes it, taking any form whose
// meaning is clear: fields in any case, numbers in quotes, an object inside a string.
func Parse(raw []byte) (Cue, error) {
	if len(raw) > maxText {
		return Cue{}, mistake("", "a cue may take %d MB, and this takes %d bytes", maxText>>20, len(raw))
	}
	if !json.Valid(raw) {
		return Cue{}, mistake("", "%s is not JSON", shown(string(raw)))
	}
	c, err := new(parser).cue(bytes.TrimSpace(raw), 1)
	if err == nil {
		err = c.Check()
	}
	if err != nil {
		return Cue{}, err
	}
	return c, nil
}

// Fold gives the form in which names are compared, so that low_health and "Low Health" are one.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Pd) || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// A parser counts as it reads, so that a huge cue is refused early.
type parser struct{ parts int }

func (p *parser) cue(raw []byte, depth int) (c Cue, err error) {
	p.parts++
	if err := checkSize(p.parts, depth); err != nil {
		return c, err
	}
	raw = unwrap(raw)
	if raw[0] == '"' {
		return Cue{Name: text(raw)}, nil
	}
	if raw[0] != '{' {
		return c, mistake("", "%s is not a cue, which is an object or a name from the playbook", shown(string(raw)))
	}
	err = members(raw, func(name string, value []byte) error { return p.field(&c, name, value, depth) })
	return c, err
}

func (p *parser) field(c *Cue, name string, raw []byte, depth int) (err error) {
	switch Fold(name) {
	case "name":
		c.Name, err = word("name", raw)
	case "box":
		c.Box = new(Box)
		*c.Box, err = box("box", raw)
	case "color", "colour":
		c.Color, err = word("color", raw)
	case "tolerance":
		c.Tolerance, err = number("tolerance", raw)
	case "like":
		c.Like, err = patches(raw)
	case "facing":
		c.Facing, err = word("facing", raw)
	case "changed":
		c.Changed, err = yes("changed", raw)
	case "stillms":
		c.StillMS, err = millis("still_ms", raw)
		if err == nil && c.StillMS == 0 {
			err = mistake("still_ms", "0 is outside 1 to %d", MaxMS)
		}
	case "rumble":
		c.Rumble, err = yes("rumble", raw)
	case "any":
		c.Any, err = p.list("any", raw, depth)
	case "all":
		c.All, err = p.list("all", raw, depth)
	case "not":
		c.Not = new(Cue)
		*c.Not, err = p.cue(raw, depth+1)
		err = Within(err, "not")
	case "above":
		c.Above, err = number("above", raw)
	case "below":
		c.Below, err = number("below", raw)
	case "forms":
		c.ForMS = new(int)
		*c.ForMS, err = millis("for_ms", raw)
	default:
		err = mistake("", "a cue has no field %s; it takes box, one of color like changed still_ms rumble any all not, and above below for_ms tolerance facing", quote(name))
	}
	return err
}

func (p *parser) list(field string, raw []byte, depth int) ([]Cue, error) {
	cues := []Cue{}
	err := items(raw, func(item []byte) error {
		c, err := p.cue(item, depth+1)
		cues = append(cues, c)
		return Within(err, fmt.Sprintf("%s %d", field, len(cues)))
	})
	return cues, err
}

func patches(raw []byte) ([]Patch, error) {
	list := []Patch{}
	err := items(raw, func(item []byte) error {
		if len(list) == MaxLike {
			return mistake("like", "it takes at most %d patches", MaxLike)
		}
		item = unwrap(item)
		if item[0] != '{' {
			return mistake("like", "%s is not a patch, which is a picture's id and a crop of it", shown(string(item)))
		}
		patch := Patch{Crop: Whole}
		err := members(item, patch.field)
		list = append(list, patch)
		return Within(err, fmt.Sprintf("like %d", len(list)))
	})
	return list, err
}

func (p *Patch) field(name string, raw []byte) (err error) {
	switch Fold(name) {
	case "picture":
		p.Picture, err = word("picture", raw)
	case "crop":
		p.Crop, err = box("crop", raw)
	case "from":
		p.From, err = word("from", raw)
	case "png":
		p.PNG, err = base64.StdEncoding.DecodeString(text(raw))
		if err != nil {
			err = mistake("png", "it is not base64")
		}
	default:
		err = &Mistake{Problem: "a patch has no field " + quote(name) + "; it takes picture and crop", Example: exampleLike}
	}
	return err
}

// members visits the fields of an object that are not null.
func members(object []byte, visit func(name string, value []byte) error) error {
	decoder, given := json.NewDecoder(bytes.NewReader(object)), map[string]bool{}
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		token, _ := decoder.Token() // the JSON is valid
		name, _ := token.(string)
		var value json.RawMessage
		err = decoder.Decode(&value)
		if err != nil || string(value) == "null" {
			continue
		}
		key := strings.Replace(Fold(name), "colour", "color", 1)
		if given[key] {
			return mistake("", "%s is given twice", quote(name))
		}
		given[key] = true
		if err := visit(name, value); err != nil {
			return err
		}
	}
	return nil
}

// items visits the items of a list. Anything else is a list of one.
func items(raw []byte, visit func(item []byte) error) error {
	raw = unwrap(raw)
	if raw[0] != '[' {
		return visit(raw)
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	for _, err := decoder.Token(); err == nil && decoder.More(); {
		var item json.RawMessage
		err = decoder.Decode(&item)
		if err != nil {
			return err
		}
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// unwrap opens an object or list that was sent inside a string, as models often send them.
func unwrap(raw []byte) []byte {
	if raw[0] != '"' {
		return raw
	}
	if inner := []byte(text(raw)); json.Valid(inner) && (inner[0] == '{' || inner[0] == '[') {
		return inner
	}
	return raw
}

// text is a value without the quotes and spaces around it.
func text(raw []byte) string {
	var s string
	if raw[0] != '"' || json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return strings.TrimSpace(s)
}

func word(field string, raw []byte) (string, error) {
	if strings.ContainsRune("{[tf", rune(raw[0])) {
		return "", mistake(field, "%s is not text", shown(string(raw)))
	}
	return text(raw), nil
}

func number(field string, raw []byte) (*float64, error) {
	n, err := strconv.ParseFloat(text(raw), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil, mistake(field, "%s is not a number", shown(string(raw)))
	}
	return &n, nil
}

func millis(field string, raw []byte) (int, error) {
	n, err := number(field, raw)
	if err != nil {
		return 0, err
	}
	if *n != math.Trunc(*n) || *n < 0 || *n > MaxMS {
		return 0, mistake(field, "%g is not a whole number of milliseconds up to %d", *n, MaxMS)
	}
	return int(*n), nil
}

func yes(field string, raw []byte) (bool, error) {
	switch strings.ToLower(text(raw)) {
	case "true", "yes", "on", "1":
		return true, nil
	}
	return false, mistake(field, `it takes only true; for the opposite, put the cue inside {"not": …}`)
}

func box(field string, raw []byte) (b Box, err error) {
	wrong, count := mistake(field, "%s is not [x, y, width, height]", shown(string(raw))), 0
	err = items(raw, func(item []byte) error {
		n, err := number(field, item)
		if err != nil || count == len(b) {
			return wrong
		}
		b[count] = *n
		count++
		return nil
	})
	if count != len(b) {
		return b, wrong
	}
	return b, err
}
