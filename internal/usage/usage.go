// Package usage is about wrong calls: the error that marks one, and the
// helpers that word a message about the user's own text.
package usage

import (
	"fmt"
	"strconv"
	"strings"
)

// Error marks a fault in the call rather than in the data; it exits with 2.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for a wrong call.
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

// maxQuoted is enough to recognise a value by, and keeps a message to a few lines.
const maxQuoted = 120

// Quote returns the user's text fit for a message: quoted, escaped and cut short.
func Quote(text string) string {
	if len(text) > maxQuoted {
		return strconv.Quote(strings.ToValidUTF8(text[:maxQuoted], "")) + "..."
	}
	return strconv.Quote(text)
}

// Suggest returns `; did you mean "x"?` for the choice that asked is most
// likely a slip for, or "" if none is near.
func Suggest(asked string, choices []string) string {
	wanted := []rune(strings.ToLower(asked))
	best, nearest := "", len(wanted)/2+1
	for _, choice := range choices {
		if d := editDistance(wanted, []rune(strings.ToLower(choice))); d < nearest {
			best, nearest = choice, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + Quote(best) + "?"
}

func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
