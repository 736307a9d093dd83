package expr

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/vector"
)

const noEscape = -1

// textTest is x like 'pattern'.
type textTest struct {
	matches func(text []byte) bool
	out     vector.Vector
}

func (k *textTest) apply(b *batch) *vector.Vector {
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	for i := range k.out.Ints {
		k.out.Ints[i] = bit(k.matches(b.args[0].Bytes(i)))
	}
	return b.inheritMissing(&k.out)
}

// compileLike reads a pattern in which % is any text and _ any one character.
// Most have no _, and need only searches for the parts between the % signs.
func compileLike(pattern string, escape rune) (func(text []byte) bool, error) {
	var expression strings.Builder
	parts, plain, escaped := [][]byte{nil}, true, false
	for _, r := range pattern {
		switch {
		case !escaped && r == escape:
			escaped = true
		case !escaped && r == '%':
			parts = append(parts, nil)
			expression.WriteString(".*")
		case !escaped && r == '_':
			plain = false
			expression.WriteString(".")
		default:
			parts[len(parts)-1], escaped = utf8.AppendRune(parts[len(parts)-1], r), false
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	if escaped {
		return nil, errors.New("the pattern ends in its escape character")
	}
	if plain {
		return func(text []byte) bool { return hasParts(text, parts) }, nil
	}
	compiled, err := regexp.Compile("(?s)^" + expression.String() + "$")
	return compiled.Match, err
}

// hasParts reports whether text is the parts in order, with anything between them.
func hasParts(text []byte, parts [][]byte) bool {
	text, ok := bytes.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && len(text) == 0
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = bytes.Cut(text, part); !ok {
			return false
		}
	}
	return bytes.HasSuffix(text, parts[len(parts)-1])
}
