package convert

import (
	"bytes"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// content is what a column holds, for min and max.
type content uint8

const (
	nothingYet content = iota
	allNumbers
	allDates
	allText
)

func (c content) String() string { return [...]string{"nothing", "numbers", "dates", "text"}[c] }

// witness is the first value that showed what a column holds.
type witness struct {
	content content
	text    string
}

// classify says what kind of column text belongs in. An infinity is at home
// among numbers and, as a word, among text; it is no evidence of either.
func classify(text []byte) content {
	text = bytes.TrimSpace(text)
	switch {
	case len(text) == 0 || IsMarker(text):
		return nothingYet
	case isNumber(text):
		if !bytes.ContainsAny(text, "0123456789") {
			return nothingYet
		}
		return allNumbers
	case isDate(text):
		return allDates
	}
	return allText
}

func isNumber(text []byte) bool {
	_, ok := parseWritten(text, '.')
	if !ok {
		_, ok = parseWritten(text, ',')
	}
	return ok
}

func isDate(text []byte) bool {
	m, ok := parseMoment(text, dayFirst)
	if !ok {
		m, ok = parseMoment(text, monthFirst)
	}
	return ok && m.kind != vector.Time
}

// firstWitness returns nil if in has nothing but missing values.
func firstWitness(in *vector.Vector) (first *witness) {
	for i := range in.Views {
		text := in.Bytes(i)
		if content := classify(text); content != nothingYet {
			return &witness{content, string(text)}
		}
		if first == nil && isNumber(text) {
			first = &witness{allNumbers, string(text)}
		}
	}
	return first
}

// ordered reads a batch as what the top of the file showed. If that showed
// nothing, each batch goes by its own first value, so that no worker's timing
// matters; batches that disagree then differ in Type, as files may.
func (c *Converter) ordered(in *vector.Vector) *vector.Vector {
	if c.witness = c.style.witness; c.witness == nil {
		c.witness = firstWitness(in)
	}
	if c.witness == nil {
		return c.retyped(in, vector.Marker)
	}
	switch c.witness.content {
	case allNumbers:
		return c.numbers(in)
	case allDates:
		return c.times(in)
	}
	return c.onlyText(in)
}

func (c *Converter) onlyText(in *vector.Vector) *vector.Vector {
	out := in
	for i := range in.Views {
		if startsAsWord(in.Views[i]) || isPlainlyText(in.Bytes(i)) {
			continue
		}
		if content := classify(in.Bytes(i)); content == allNumbers || content == allDates {
			if out == in {
				out = copyViews(&c.out, in)
			}
			out.SetMissing(i)
			c.blameUnreadable(i, in.Bytes(i), "")
		}
	}
	return out
}

// startsAsWord is a quick test that most text passes, and no number or date:
// it starts with a letter, but not with the first three of a month.
func startsAsWord(view vector.View) bool {
	start := view.Head>>32 | 0x202020
	if byte(start)-'a' >= 26 {
		return view.Len() == 0
	}
	const monthInitials = 1<<('j'-'a') | 1<<('f'-'a') | 1<<('m'-'a') | 1 | 1<<('s'-'a') | 1<<('o'-'a') | 1<<('n'-'a') | 1<<('d'-'a')
	return view.Len() < len("May 1 2024") || monthInitials>>(byte(start)-'a')&1 == 0 ||
		!strings.Contains("jan feb mar apr may jun jul aug sep oct nov dec", string([]byte{byte(start), byte(start >> 8), byte(start >> 16)}))
}

// isPlainlyText is a quick test for paths, identifiers and words in other
// scripts: text that has no digit, or a letter straight after its first ones.
func isPlainlyText(text []byte) bool {
	digits, rest := cutDigits(text)
	if len(digits) == 0 {
		return text[0] == '/' || !slices.ContainsFunc(text, isDigit)
	}
	return len(rest) > 0 && (rest[0]|0x20)-'a' < 26 && rest[0]|0x20 != 'e'
}

// blameUnreadable blames a value that is not of the column's kind at all.
func (c *Converter) blameUnreadable(row int, text []byte, problem string) {
	first := c.witness
	if first == nil || first.content == allNumbers && withLeadingSign(text) != nil {
		cause, remedy := c.style.nearMiss(text, problem)
		if cause != "" {
			problem += becauseOf + cause
		}
		c.blame(row, text, problem, remedy)
		return
	}
	problem = "cannot be ordered with the column's " + first.content.String() + ", such as " + usage.Quote(first.text)
	c.blame(row, text, problem, CompareAsText(c.style.column))
}

// CompareAsText is the remedy for a column whose values have no order.
func CompareAsText(column string) string {
	return "text(" + identifier(column) + ") compares them all as text"
}

// IsWord reports whether text is neither a number, nor a date, nor missing.
func IsWord(text string) bool { return classify([]byte(text)) == allText }

// identifier returns a column's name as an expression would have it.
func identifier(name string) string {
	if name != "" && !isDigit(name[0]) && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
		return name
	}
	return usage.Quote(name)
}
