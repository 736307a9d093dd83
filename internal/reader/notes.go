package reader

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/usage"
)

// notes gathers what the user may want to know of a scan that went well.
type notes struct {
	titles, rules, headless, totals perFile
	header                          string
	empty                           int64
	skipped, skippedLines           int64
	firstSkipped                    string

	rows  int64  // of the file so far
	total string // the note, should the file have no more rows
}

// perFile is a note that is given in full for only the first file that earns it.
type perFile struct {
	first string
	more  int64
}

func (p *perFile) add(note string) {
	if p.first == "" {
		p.first = note
	} else {
		p.more++
	}
}

func (p perFile) String() string {
	if p.more == 0 {
		return p.first
	}
	return fmt.Sprintf("%s (likewise in %s)", p.first, counted(p.more, "more file"))
}

func (l *ledger) note(r *report) {
	if r.piece == 0 && r.pieces != nil && r.dialect != nil {
		l.noteTop(r.label(), r.dialect)
	}
	if r.header != nil && l.header == "" {
		l.header = fmt.Sprintf("%s: %s repeats the header and was counted; name each file as an input instead of joining them",
			l.place(r, r.header), usage.Quote(r.header.Text))
	}
	if l.skipped == 0 && r.skipped > 0 {
		l.firstSkipped = fmt.Sprintf("%s: %s", l.place(r, r.firstSkipped), &r.firstSkipped.Fault)
	}
	l.empty += r.empty
	l.skipped += r.skipped
	l.skippedLines += r.skippedLines
	if l.rows += r.rows; r.rows > 0 {
		l.total = ""
	}
	if r.total != nil && l.rows > 1 {
		l.total = fmt.Sprintf("%s: the last row, %s, looks like a total and was counted; --where can leave it out",
			l.place(r, r.total), usage.Quote(r.total.Text))
	}
	if r.last {
		if l.total != "" && l.scanner.shares[r.index].to == everything.to {
			l.totals.add(l.total)
		}
		l.rows, l.total = 0, ""
	}
}

func (n *notes) noteTop(file string, d *csv.Dialect) {
	if d.Titles > 0 {
		n.titles.add(fmt.Sprintf("%s: passed over %s above the header, %s; --skip-rows or --no-header would say otherwise",
			file, counted(int64(d.Titles), "title row"), usage.Quote(d.Header)))
	}
	if d.Ruled {
		n.rules.add(file + ": passed over the line of dashes under the header")
	}
	if d.HeaderLooksLikeData {
		n.headless.add(fmt.Sprintf("%s: %s was taken for the header, but looks like data; --no-header would count it", file, usage.Quote(d.Header)))
	}
}

func (n *notes) all(s *scanner) []string {
	all := []string{n.titles.String(), n.rules.String(), n.headless.String(), n.header, n.totals.String()}
	if n.empty > 0 {
		all = append(all, fmt.Sprintf("passed over %s; --keep-empty-rows counts such rows, as missing values", counted(n.empty, "empty row")))
	}
	for i := range s.markers {
		if markers := s.markers[i].Load(); markers > 0 {
			note := fmt.Sprintf("column %s: %s such as NA or NaN counted as missing", usage.Quote(s.Request.Columns[i].Name), counted(markers, "value"))
			if !slices.Contains(all, note) {
				all = append(all, note)
			}
		}
	}
	if s.late != nil {
		all = nil // the first Scan has given them
	}
	if n.skipped > 0 {
		rows := counted(n.skipped, "bad row")
		if n.skippedLines > n.skipped {
			rows += " on " + counted(n.skippedLines, "line")
		}
		all = append(all, fmt.Sprintf("skipped %s; the first was at %s", rows, n.firstSkipped))
	}
	return slices.DeleteFunc(all, func(note string) bool { return note == "" })
}

func counted(n int64, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(n) + " " + thing
}
