package convert

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	notANumber = "is not a number"
	becauseOf  = ": "
	nameAsNull = "if it stands for a missing value, name it with --null"
	sayTheMark = "say which with --decimal-comma or --decimal-point"
	eitherMark = "could have a decimal mark or a thousands mark"
)

// numberStyle is how a column writes its numbers.
type numberStyle struct {
	mark     byte   // the decimal mark
	grouped  bool   // thousands marks are allowed
	currency string // the one sign that is allowed
	// unproven says that nothing has shown which mark is the decimal one,
	// in a file where that cannot be taken for granted.
	unproven bool
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// numberReading reads a batch in a column's numberStyle.
type numberReading struct{ *Converter }

func (c *Converter) numbers(in *vector.Vector) *vector.Vector {
	c.wide = c.wide || oftenLong(in.Views)
	c.fill(&c.out, in, vector.Decimal, numberReading{c})
	if c.hasWords() {
		return c.reprint(in)
	}
	return &c.out
}

// oftenLong reports whether a sample has several texts that are not inline.
func oftenLong(views []vector.View) bool {
	long := 0
	for _, view := range views[:min(len(views), 32)] {
		if view.Len() > vector.MaxInline {
			long++
		}
	}
	return long > 4
}

func (r numberReading) kernel(in *vector.Vector, scale int, out []int64) bool {
	style := &r.style.number
	if style.unproven && scale > 0 {
		for i := range out {
			out[i] = unread
		}
		return false
	}
	return readShort(in.Views, style.mark, scale, out)
}

func (r numberReading) wideKernel(in *vector.Vector, out []exact.Number) {
	readLong(in.Views, in.Data, r.style.number.mark, out)
	for i := 0; r.style.number.unproven && i < len(out); i++ {
		if out[i].Scale > 0 {
			out[i].Scale = unread
		}
	}
}

func (r numberReading) parse(row int, text []byte) (exact.Number, bool) {
	style := &r.style.number
	if n, ok := style.readUsual(text); ok && !style.unproven {
		return n, true
	}
	if r.isMissing(text) {
		return exact.Number{}, false
	}
	n, ok := parseWritten(text, style.mark)
	switch {
	case !ok || n.grouped && !style.grouped:
		r.blameNumber(row, text)
	case len(n.currency) > 0 && string(n.currency) != style.currency:
		r.blame(row, text, style.currencyProblem(), "")
	case style.unproven && readsTwoWays(text):
		r.blame(row, text, eitherMark, sayTheMark)
	default:
		return n.value, true
	}
	return exact.Number{}, false
}

// isMissing reports whether text is blank or a marker, and counts the markers.
func (c *Converter) isMissing(text []byte) bool {
	if text = bytes.TrimSpace(text); IsMarker(text) {
		c.markers++
		return true
	}
	return len(text) == 0
}

func (c *Converter) blameNumber(row int, text []byte) {
	_, point := parseWritten(text, '.')
	_, comma := parseWritten(text, ',')
	const unlike = "is not written like the column's other numbers"
	switch {
	case !point && !comma:
		c.blameUnreadable(row, text, notANumber)
	case c.style.markGiven:
		c.blame(row, text, "is not a number with the decimal mark "+usage.Quote(string(c.style.number.mark)), "")
	case point && comma:
		c.blame(row, text, unlike, "say how to read them with --decimal-comma or --decimal-point")
	case point:
		c.blame(row, text, unlike, "--decimal-point reads them all as 1,234.5")
	default:
		c.blame(row, text, unlike, "--decimal-comma reads them all as 1.234,5")
	}
}

func (s *numberStyle) currencyProblem() string {
	if s.currency == "" {
		return "has a currency sign, unlike the column's other numbers"
	}
	return "is in another currency than the column's " + usage.Quote(s.currency)
}

// readsTwoWays reports whether text is one number with a decimal point and
// another with a decimal comma.
func readsTwoWays(text []byte) bool {
	a, point := parseWritten(text, '.')
	b, comma := parseWritten(text, ',')
	return point && comma && exact.Compare(a.value, b.value) != 0
}

// IsMarker reports whether text stands for a missing value where a number or
// a date is needed. C prints some NaNs with a sign.
func IsMarker(text []byte) bool {
	var lower [4]byte
	if len(text) > len(lower) {
		return false
	}
	for i, b := range text {
		if lower[i] = b; b-'A' < 26 {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(text)]) {
	case "na", "n/a", "#n/a", "nan", "-nan", "null", "none", `\n`:
		return true
	}
	return false
}
