package reader

import (
	"fmt"
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A sighting is the first value of a type in a column that is to be ordered.
// No one worker can tell that another file, or a distant part of one whose top
// is empty, holds values of another kind; the ledger can.
type sighting struct {
	spot
	column int
	t      vector.Type
	file   string // set by the ledger
}

func hasSeen(sightings []sighting, column int, t vector.Type) bool {
	return slices.ContainsFunc(sightings, func(s sighting) bool { return s.column == column && s.t == t })
}

// sight adds the types that are new in this piece to its report.
func (st *stage) sight(live []uint32) {
	for i := st.filtered(); i < len(st.vectors); i++ {
		column, v := &st.binding.columns[i], st.vectors[i]
		if column.Form != vector.AsOrdered || column.lenient || v.Type == vector.Marker || hasSeen(st.report.sightings, i, v.Type) {
			continue
		}
		for row := range v.Len() {
			if !v.IsMissing(row) && (v.Type != vector.Text || !convert.IsMarker(v.Bytes(row))) {
				value := scan.Fault{Column: column.Name, Text: string(v.AppendPrinted(nil, row))}
				st.report.sightings = append(st.report.sightings, sighting{spot: spot{st.lineOf(int(live[row])), value}, column: i, t: v.Type})
				break
			}
		}
	}
}

// findClash makes a sighting that cannot be ordered with an earlier one the
// report's fault, unless it has an earlier fault.
func (l *ledger) findClash(r *report) {
	for _, s := range r.sightings {
		if hasSeen(l.sightings, s.column, s.t) {
			continue
		}
		at := slices.IndexFunc(l.sightings, func(earlier sighting) bool {
			return earlier.column == s.column && vector.Common(earlier.t, s.t) == vector.Text
		})
		if at < 0 {
			s.file = r.label()
			l.sightings = append(l.sightings, s)
		} else if earlier := l.sightings[at]; r.fault == nil || s.line < r.fault.line {
			s.Problem = fmt.Sprintf("cannot be ordered with the column's %v values, such as %s in %s", earlier.t, usage.Quote(earlier.Text), earlier.file)
			s.Remedy, s.Fatal = convert.CompareAsText(s.Column), true
			r.fault, r.above = &s.spot, r.pieces.above()
		}
	}
}
