package expr

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/groupby-dev/groupby/internal/usage"
)

// shownAround is how many characters a message shows on each side of a place.
const shownAround = 50

// place is a position in the text of an expression.
type place struct {
	source string
	at     int
}

// errorf returns a usage error that shows the text with a caret under the
// place. Those go after the message's first line.
func (p place) errorf(format string, args ...any) error {
	before, after := printable(p.source[:p.at]), printable(p.source[p.at:])
	if len(before) > shownAround {
		before = append([]rune("..."), before[len(before)-shownAround:]...)
	}
	if len(after) > shownAround {
		after = append(after[:shownAround], []rune("...")...)
	}
	first, rest, more := strings.Cut(fmt.Sprintf(format, args...), "\n")
	if more {
		rest = "\n" + rest
	}
	indent := strings.Repeat(" ", uniseg.StringWidth(string(before)))
	return usage.Errorf("%s\n  %s%s\n  %s^%s", first, string(before), string(after), indent, rest)
}

// printable replaces what a terminal would act on.
func printable(text string) []rune {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsSpace(r) {
			runes[i] = ' '
		} else if !unicode.IsPrint(r) {
			runes[i] = unicode.ReplacementChar
		}
	}
	return runes
}
