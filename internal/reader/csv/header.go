package csv

import (
	"cmp"

	"github.com/groupby-dev/groupby/internal/usage"
)

// shape is what finding the header needs to know of a row.
type shape struct {
	start, end int
	width      int
	filled     int // the width without trailing empty cells
	kind       rowKind
}

// fits reports whether the row could lie under a header of the given width.
func (r shape) fits(width int) bool {
	return r.kind == wellFormed && r.filled <= width && width <= r.width
}

// table is the top of a file, read with one separator.
type table struct {
	*syntax
	lines      []byte
	start, end int     // of what was read
	rows       []shape // but for empty ones and comments
	header     int     // in rows
	rival      int     // a lower row that would be the header, had the header no wanted name
	wanted     int     // names that the header holds
	fitting    int     // rows from the header on that fit it
}

func readTable(s *syntax, lines []byte, start, limit int, opts Options) *table {
	t := &table{syntax: s, lines: lines, start: start, end: start}
	var starts []uint32
	for t.end < len(lines) && len(t.rows) < limit {
		r := shape{start: t.end}
		starts, r.kind = s.splitRow(lines, r.start, append(starts[:0], uint32(r.start)))
		r.width = len(starts) - 1
		r.end = int(starts[r.width])
		for r.filled = r.width; r.filled > 0; r.filled-- {
			if from, to, _ := s.content(lines, int(starts[r.filled-1]), int(starts[r.filled]), true); from < to {
				break
			}
		}
		if r.kind == unclosedQuote && opts.cut {
			break
		}
		if t.end = r.end; r.kind != commentLine && !s.isEmpty(lines[r.start:r.end]) {
			t.rows = append(t.rows, r)
		}
	}
	if len(t.rows) == 0 {
		return t
	}
	if !opts.NoHeader && opts.SkipRows == 0 {
		t.findHeader(opts.Wanted)
	}
	t.wanted = len(t.holds(t.header, opts.Wanted))
	for _, r := range t.rows[t.header:] {
		if r.fits(t.rows[t.header].filled) || r.kind == wellFormed && r.width == t.rows[t.header].width {
			t.fitting++
		}
	}
	return t
}

// findHeader passes over titles, but never over a row with a wanted column.
func (t *table) findHeader(wanted []string) {
	widest := t.firstAsWideAsMost(wanted)
	t.header = widest
	// Not every wanted name is a column, so a title may hold one by chance.
	held := t.holds(widest, wanted)
	if len(held) > 0 {
		wanted = held
	}
	for i := range widest {
		if len(t.holds(i, wanted)) > 0 {
			if t.header = i; len(held) > 0 {
				t.rival = widest
			}
			return
		}
	}
}

// firstAsWideAsMost returns the first row that, without its trailing empty
// cells, at least half of the rows below it fit; or else the first row.
func (t *table) firstAsWideAsMost(wanted []string) int {
	var fitting []int // by width, the rows below that fit it
	count := func(r shape, change int) {
		for len(fitting) <= r.width {
			fitting = append(fitting, 0)
		}
		for width := r.filled; r.fits(width); width++ {
			fitting[width] += change
		}
	}
	for _, r := range t.rows {
		count(r, 1)
	}
	for i, r := range t.rows {
		count(r, -1)
		below := len(t.rows) - i - 1
		if below == 0 && len(t.holds(i, wanted)) == 0 || r.kind != wellFormed || 2*fitting[r.filled] < below {
			continue
		}
		// Rows whose last cells are empty also fit a padded title; the header
		// under it then fills the cells that the title leaves.
		if below > 1 {
			if next := t.rows[i+1]; next.filled > r.filled && next.filled <= r.width && 2*fitting[next.filled] > below {
				continue
			}
		}
		return i
	}
	return 0
}

// holds returns those of names that a row has as cells.
func (t *table) holds(row int, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	var held []string
	cells := t.cells(t.lines, t.rows[row].start)
	for _, name := range names {
		if name != "" && len(usage.Named(cells, name)) > 0 {
			held = append(held, name)
		}
	}
	return held
}

// isSplit reports whether the separator divides the header at all.
func (t *table) isSplit() bool { return len(t.rows) > 0 && t.rows[t.header].width > 1 }

// isPlain reports whether the first row is the header beyond doubt.
func (t *table) isPlain(opts Options) bool {
	return t.header == 0 && t.fitting == len(t.rows) && (t.wanted > 0 || opts.NoHeader || len(opts.Wanted) == 0 && t.isSplit())
}

// compare is positive if t's separator suits the file better than other's.
func (t *table) compare(other *table) int {
	return cmp.Or(cmp.Compare(t.wanted, other.wanted), cmp.Compare(t.fitting, other.fitting))
}

// bodyWidth returns how many fields every row must have. That is the header's
// width, unless most rows differ from it by only empty cells at the end.
func (t *table) bodyWidth() int {
	header, votes := t.rows[t.header], map[int]int{}
	best := header.width
	for _, r := range t.rows[t.header+1:] {
		if r.kind == wellFormed && r.width >= header.filled && r.filled <= header.width {
			votes[r.width]++
			if votes[r.width] > votes[best] || votes[r.width] == votes[best] && r.width == header.width {
				best = r.width
			}
		}
	}
	return min(best, maxColumns)
}
