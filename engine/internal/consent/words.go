package consent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oriel/engine/internal/text"
)

// findWords returns a name as it is spelt in a message, or "" if no whole words there are that name.
func findWords(message, name string) string {
	message = text.Line(message)
	start, end := locate(message, name)
	return strings.TrimSpace(message[start:end])
}

// locate finds name among the whole words of a one-line message; end is 0 when it is not there.
// "Lan" is not in "Lantern", nor "랜" in "랜턴을", but "Lantern" is in "Lantern을" and "랜턴" in "랜턴을".
func locate(message, name string) (start, end int) {
	name = text.Fold(name)
	if name == "" || !strings.Contains(text.Fold(message), name) {
		return 0, 0
	}
	var starts, ends []int
	before := ' '
	for i, r := range message {
		inHangul := unicode.Is(unicode.Hangul, before) && unicode.Is(unicode.Hangul, r)
		if !unicode.IsMark(r) && (!spaced(before) || !spaced(r)) {
			if !inHangul {
				starts = append(starts, i)
			}
			if !inHangul || isKoreanEnding(message[i:]) {
				ends = append(ends, i)
			}
		}
		before = r
	}
	ends = append(ends, len(message))
	for _, start := range starts {
		first, _ := slices.BinarySearch(ends, start+1)
		for _, end := range ends[first:] {
			part := message[start:end]
			folded := text.Fold(part)
			if folded == name {
				return start, end
			}
			if !strings.HasPrefix(name, folded) || utf8.RuneCountInString(part) > 2*len(name) {
				break
			}
		}
	}
	return 0, 0
}

// spaced reports whether a rune is of a script that sets a space after a name.
func spaced(r rune) bool {
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Nd)
}

// koreanEndings are the particles and verb stems that Korean joins to a name.
var koreanEndings = strings.Fields("을 를 이 가 은 는 도 만 로 으로 에 랑 와 과 의 나 부터 까지 좀 하 해 할 한")

func isKoreanEnding(rest string) bool {
	return slices.ContainsFunc(koreanEndings, func(ending string) bool { return strings.HasPrefix(rest, ending) })
}

// fillers are the words that any permission is made of. A game called "It" needs the word's title field.
var fillers = strings.Fields(`a an the this that these those it its some any all one two no not only just also too again now then today tonight
	and or but so if as at by for from in into of off on to up with until till while after before about over more bit little half
	i me my you your we us our he she her his they s t d m ll re ve don is are be am do does can may could will would should shall let
	go get have has had try want like feel free keep start open play plays playing game games console ahead on ok okay yes sure fine
	please thanks thank hey hi fun enjoy good luck long time minute minutes min mins hour hours h ps ps4 ps5 playstation pippa dad
	해 해도 해라 해줘 해봐 하자 돼 된다 좋아 그래 이제 지금 오늘 한 두 시간 분 동안 만 좀 게임 플레이 콘솔 연습 피파 피파야 아빠 을 를 이 가 은 는 도`)

// namesSomething reports whether a title holds more than fillers, short numbers and consoles' names.
func namesSomething(title string, consoles []string) bool {
	title = text.Fold(title)
	for _, console := range consoles {
		if start, end := locate(title, console); end > 0 {
			title = title[:start] + " " + title[end:]
		}
	}
	return slices.ContainsFunc(strings.FieldsFunc(title,
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), func(word string) bool {
		rest := strings.TrimLeft(word, "0123456789")
		return len(word)-len(rest) > 3 || rest != "" && !slices.Contains(fillers, rest)
	})
}
