package convert

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Options is what the user said about how values are written.
type Options struct {
	DecimalMark byte     // 0, '.' or ','
	DateOrder   string   // "", "dmy" or "mdy"
	Nulls       []string // texts that stand for a missing value in any column
	Accounting  bool     // (4.25) and 4.25- are negative
}

// Style is how one column of one file is read. Workers share it.
type Style struct {
	column     string
	form       vector.Form
	guarded    bool
	nulls      []string
	fromCSV    bool
	markGiven  bool
	accounting bool
	number     numberStyle
	order      dateOrder
	scale      int      // the most decimals at the top
	witness    *witness // under AsOrdered, if the top has one
}

// Settle works out a column's style from its text at the top of a file. With
// no top, as for Parquet, numbers are plain and dates have only one reading,
// unless the options say otherwise. It fails only where two readings fit:
// values that fit none are left for Convert to report.
func Settle(column string, form vector.Form, top *vector.Vector, semicolons bool, opts Options) (*Style, *scan.Fault) {
	s := &Style{
		column: column, form: form.Strict(), guarded: form != form.Strict(),
		nulls: opts.Nulls, fromCSV: top != nil, markGiven: opts.DecimalMark != 0, accounting: opts.Accounting,
	}
	s.number = numberStyle{mark: '.', unproven: semicolons}
	if s.markGiven {
		s.number = numberStyle{mark: opts.DecimalMark, grouped: true}
	}
	switch opts.DateOrder {
	case "dmy":
		s.order = dayFirst
	case "mdy":
		s.order = monthFirst
	}
	if top == nil || form == vector.AsWritten {
		return s, nil
	}
	c := s.NewConverter()
	top = c.withLeadingSigns(c.withoutNulls(top.Flat(&c.flat)))
	content := allNumbers
	switch s.form {
	case vector.AsTime:
		content = allDates
	case vector.AsOrdered:
		if s.witness = firstWitness(top); s.witness == nil {
			return s, nil
		}
		content = s.witness.content
	}
	switch content {
	case allNumbers:
		return s, s.settleNumbers(top)
	case allDates:
		return s, s.settleDates(top)
	}
	return s, nil
}

func (s *Style) fault(row int, text []byte, problem, remedy string) *scan.Fault {
	return &scan.Fault{Row: row, Column: s.column, Text: string(text), Problem: problem, Remedy: remedy}
}

func (s *Style) settleDates(top *vector.Vector) *scan.Fault {
	doubtful := -1
	for i := 0; i < len(top.Views) && s.order == noOrder; i++ {
		if start := top.Views[i].Head >> 32; isDigit(byte(start>>8)) && isDigit(byte(start>>16)) {
			continue // a year
		}
		a, dayFits := parseMoment(top.Bytes(i), dayFirst)
		b, monthFits := parseMoment(top.Bytes(i), monthFirst)
		switch {
		case dayFits && !monthFits:
			s.order = dayFirst
		case monthFits && !dayFits:
			s.order = monthFirst
		case dayFits && a != b && doubtful < 0:
			doubtful = i
		}
	}
	if s.order != noOrder || doubtful < 0 {
		return nil
	}
	// Dates with points have the day first wherever they are written.
	text := top.Bytes(doubtful)
	if _, rest := cutDigits(bytes.TrimSpace(text)); rest[0] == '.' {
		s.order = dayFirst
		return nil
	}
	return s.fault(doubtful, text, eitherOrder, sayTheOrder)
}
