package convert

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	notADate    = "is not a date"
	eitherOrder = "could have the day or the month first"
	sayTheOrder = "say which with --date-order dmy or --date-order mdy"
)

// timeReading reads a batch of dates and times.
type timeReading struct{ *Converter }

func (c *Converter) times(in *vector.Vector) *vector.Vector {
	c.kinds = 0
	c.fill(&c.out, in, vector.Date, timeReading{c})
	if c.kinds != 0 {
		c.out.Type = vector.Type(bits.Len(c.kinds) - 1)
	}
	if c.out.Type == vector.Instant && c.kinds != 1<<vector.Instant && c.style.form == vector.AsTime || c.hasWords() {
		return c.reprint(in)
	}
	return &c.out
}

func (r timeReading) kernel(in *vector.Vector, scale int, out []int64) (all bool) {
	if r.months == nil {
		r.months = new(months)
	}
	r.kinds, all = r.months.readTimes(in, r.style.order, scale, out)
	return all
}

// wideKernel leaves all rows to parse: times are wide only beyond the year
// 2262, and in the one batch that first shows a finer fraction.
func (r timeReading) wideKernel(_ *vector.Vector, out []exact.Number) {
	for i := range out {
		out[i].Scale = unread
	}
}

func (r timeReading) parse(row int, text []byte) (exact.Number, bool) {
	m, ok := r.style.readMoment(text)
	const clockOnly = 1 << vector.Time
	switch {
	case !ok && r.isMissing(text):
	case !ok:
		r.blameTime(row, text)
	case m.kind == vector.Time && (r.kinds&^clockOnly != 0 || r.style.form == vector.AsOrdered):
		r.blameUnreadable(row, text, "is a time of day among dates")
	case m.kind != vector.Time && r.kinds == clockOnly:
		r.blame(row, text, "is a date among times of day", "")
	default:
		r.kinds |= 1 << m.kind
		return m.number(), true
	}
	return exact.Number{}, false
}

// readMoment reads text in the column's order or, if it has none, in the only
// way that it can be read.
func (s *Style) readMoment(text []byte) (moment, bool) {
	if m, ok := parseMoment(text, s.order); ok || s.order != noOrder {
		return m, ok
	}
	a, dayFits := parseMoment(text, dayFirst)
	b, monthFits := parseMoment(text, monthFirst)
	if !dayFits {
		return b, monthFits
	}
	return a, !monthFits || a == b
}

func (c *Converter) blameTime(row int, text []byte) {
	_, dayFits := parseMoment(text, dayFirst)
	_, monthFits := parseMoment(text, monthFirst)
	switch {
	case dayFits && monthFits:
		c.blame(row, text, eitherOrder, sayTheOrder)
	case dayFits:
		c.blame(row, text, "has the day first, but the column has the month first", "--date-order dmy reads them all so")
	case monthFits:
		c.blame(row, text, "has the month first, but the column has the day first", "--date-order mdy reads them all so")
	default:
		c.blameUnreadable(row, text, notADate)
	}
}
