package usage

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxListed keeps the list of columns in a message to about a screen.
const maxListed = 60

// FindColumn returns the position in names of the column that asked means: by
// exact name, then ignoring case and surrounding spaces, then counting from 1.
func FindColumn(names []string, asked string) (int, error) {
	switch found := Named(names, asked); len(found) {
	case 0:
	case 1:
		return found[0], nil
	default:
		return 0, Errorf("columns %d and %d are both named %s; ask for one by its position", found[0]+1, found[1]+1, Quote(asked))
	}
	if position, err := strconv.ParseUint(strings.TrimSpace(asked), 10, 31); err == nil && position >= 1 && int(position) <= len(names) {
		return int(position) - 1, nil
	}
	return 0, Error{&UnknownColumn{asked, names}}
}

// UnknownColumn is the wrong call of asking for a column that is not there.
type UnknownColumn struct {
	Name    string
	columns []string
}

func (e *UnknownColumn) Error() string {
	return fmt.Sprintf("no column %s%s\nthe columns are: %s", Quote(e.Name), Suggest(e.Name, e.columns), list(e.columns))
}

// Named returns the positions of the columns whose names match asked best.
func Named(names []string, asked string) []int {
	var exactly, loosely []int
	plain := plainName(asked)
	for i, name := range names {
		if name == asked {
			exactly = append(exactly, i)
		} else if strings.EqualFold(plainName(name), plain) {
			loosely = append(loosely, i)
		}
	}
	if exactly != nil {
		return exactly
	}
	return loosely
}

func plainName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

func list(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxListed)] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > maxListed {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-maxListed))
	}
	return strings.Join(quoted, ", ")
}
