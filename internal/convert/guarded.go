package convert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// isWord reports whether a fault is for text that no style could read. A value
// that contradicts the column's style is a fault even in a guarded column.
func isWord(fault scan.Fault) bool {
	return fault.Remedy == nameAsNull || strings.HasPrefix(fault.Problem, notANumber+becauseOf) || strings.HasPrefix(fault.Problem, notADate+becauseOf)
}

// reprint returns the values just read from in as printed forms, each time as
// its own type. In a guarded column, words take the place of their faults.
func (c *Converter) reprint(in *vector.Vector) *vector.Vector {
	printed, t := &c.typed, c.out.Type
	printed.Reset(t, vector.Views, 0)
	var text []byte
	for i := range in.Len() {
		if c.out.IsMissing(i) {
			printed.AppendMissing()
			continue
		}
		if t.IsTemporal() {
			m, _ := c.style.readMoment(in.Bytes(i))
			c.out.Type = m.kind
		}
		text = c.out.AppendPrinted(text[:0], i)
		if n := c.out.Number(i); n.IsFloat() && n.IsFinite() {
			// A last digit beyond those of any decimal makes it read back as a float.
			text = strconv.AppendFloat(text[:0], n.Float64(), 'e', 40, 64)
			text[slices.Index(text, 'e')-1] = '1'
		}
		printed.AppendBytes(text)
	}
	if c.hasWords() {
		c.restoreWords(printed)
	}
	return printed
}

func (c *Converter) hasWords() bool { return c.style.guarded && slices.ContainsFunc(c.faults, isWord) }

func (c *Converter) restoreWords(printed *vector.Vector) {
	printed.Type = vector.Text
	for _, fault := range c.faults {
		if isWord(fault) {
			printed.Views[fault.Row] = printed.Keep([]byte(fault.Text))
			printed.Valid[fault.Row>>3] |= 1 << (fault.Row & 7)
		}
	}
	c.faults = slices.DeleteFunc(c.faults, isWord)
}
