package expr

import (
	"encoding/binary"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/vector"
)

// printing is text(x).
type printing struct{ scratch, out vector.Vector }

func (k *printing) apply(b *batch) *vector.Vector {
	k.out = *b.args[0].Printed(&k.scratch)
	k.out.Type = vector.Text
	return &k.out
}

// caseChange is lower(x) or upper(x).
type caseChange struct {
	first  uint64 // of the ASCII letters that change
	change func(rune) rune
	buffer []byte
	out    vector.Vector
}

func newCaseChange(upper bool) kernel {
	if upper {
		return &caseChange{first: 'a', change: unicode.ToUpper}
	}
	return &caseChange{first: 'A', change: unicode.ToLower}
}

const (
	eachByte = 0x0101010101010101
	nonASCII = 0x80 * eachByte
)

// changeWord changes the case of eight ASCII characters.
func (k *caseChange) changeWord(word uint64) uint64 {
	letters := (word + (0x80-k.first)*eachByte) &^ (word + (0x80-26-k.first)*eachByte) & nonASCII
	return word ^ letters>>2
}

func (k *caseChange) apply(b *batch) *vector.Vector {
	in := b.args[0]
	k.out.Make(vector.Text, vector.Views, 0, b.rows)
	for i, view := range in.Views {
		if first, second := view.Words(); view.Len() <= vector.MaxInline && (first|second)&nonASCII == 0 {
			k.out.Views[i] = vector.InlineView(k.changeWord(first), k.changeWord(second), view.Len())
		} else {
			k.out.Views[i] = k.out.Keep(k.changeText(in.Bytes(i)))
		}
	}
	return b.inheritMissing(&k.out)
}

func (k *caseChange) changeText(text []byte) []byte {
	changed := k.buffer[:0]
	for len(text) > 0 {
		if len(text) >= 8 && binary.LittleEndian.Uint64(text)&nonASCII == 0 {
			changed, text = binary.LittleEndian.AppendUint64(changed, k.changeWord(binary.LittleEndian.Uint64(text))), text[8:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		changed, text = utf8.AppendRune(changed, k.change(r)), text[size:]
	}
	k.buffer = changed
	return changed
}

// slicing takes a part of each text, without a copy.
type slicing struct {
	find func(text []byte) (start, end int) // a negative start makes the row missing
	out  vector.Vector
}

func (k *slicing) apply(b *batch) *vector.Vector {
	in := b.args[0]
	k.out.Make(vector.Text, vector.Views, 0, b.rows)
	k.out.Data = in.Data
	for i, view := range in.Views {
		text := in.Bytes(i)
		switch start, end := k.find(text); {
		case start < 0:
			k.out.SetMissing(i)
		case view.Len() > vector.MaxInline:
			k.out.Views[i] = vector.ViewOf(in.Data, view.Offset()+start, end-start)
		default:
			k.out.Views[i] = vector.ViewOf(text, start, end-start)
		}
	}
	return b.inheritMissing(&k.out)
}

// newSubstring counts characters from 1, or back from -1 at the end. A
// negative length takes all the rest.
func newSubstring(from, length int) kernel {
	return &slicing{find: func(text []byte) (start, end int) {
		skipped := from - 1
		if from < 0 {
			skipped = utf8.RuneCount(text) + from
		}
		start = skipRunes(text, 0, skipped)
		if length < 0 {
			return start, len(text)
		}
		return start, skipRunes(text, start, length+min(skipped, 0))
	}}
}

func skipRunes(text []byte, at, count int) int {
	for ; count > 0 && at < len(text); count-- {
		for at++; at < len(text) && !utf8.RuneStart(text[at]); {
			at++
		}
	}
	return at
}

// newExtraction takes the pattern's first group or, if it has none, its whole match.
func newExtraction(pattern *regexp.Regexp) kernel {
	group := 2 * min(pattern.NumSubexp(), 1)
	return &slicing{find: func(text []byte) (start, end int) {
		if match := pattern.FindSubmatchIndex(text); match != nil {
			return match[group], match[group+1]
		}
		return -1, -1
	}}
}
