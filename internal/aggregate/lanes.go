package aggregate

import (
	"math"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
)

// unit is what one step of a lane is worth: 2^twos / 10^tens.
type unit struct {
	tens, twos int16
	// width is the lane's words for each group. A lane of width 1 is a tally,
	// and tens says of what.
	width int16
}

// Tallies count the terms that are not decimals.
var (
	floatTally    = unit{tens: 0, width: 1}
	plusInfTally  = unit{tens: 1, width: 1}
	minusInfTally = unit{tens: 2, width: 1}
)

const (
	maxWidth = 5
	// floatWindow is the span of exponents that share a lane: a 53-bit mantissa
	// shifted by less than this fits 128 bits.
	floatWindow = 64
	// windowShift places the windows so that 2^-24 to 2^40, where nearly all
	// real data lies, is one of them.
	windowShift = 25
	// scaleStep is how coarsely decimals that each have their own scale share
	// lanes; a 17-digit number has room for that many more digits.
	scaleStep = 12
)

// lane is a two's complement integer for each group, low word first. It is
// wide enough that 2^63 terms cannot overflow it.
type lane struct {
	unit
	*cells
	offset int
}

func (l *lane) of(id uint32) []uint64 { return l.words[int(id)*l.stride()+l.offset:][:l.width] }

// lanes is an exact sum for each group. Terms are added as integers, each into
// the lane of its unit; lanes are made as units appear and are brought together
// only in finalizing. Most columns have one.
type lanes struct {
	all   []*lane
	cells *cells
}

func (s *lanes) attach(c *cells) { s.cells = c }

// lane may move the cells' words.
func (s *lanes) lane(u unit) *lane {
	l := s.find(u)
	if l == nil {
		l = &lane{unit: u, cells: s.cells, offset: s.cells.add(int(u.width), 0)}
		s.all = append(s.all, l)
	}
	return l
}

func (s *lanes) find(u unit) *lane {
	for _, l := range s.all {
		if l.unit == u {
			return l
		}
	}
	return nil
}

func (s *lanes) resize(groups int) {
	if groups == 0 {
		s.all = s.all[:0]
	}
}

func (s *lanes) size() int { return 0 }

func (s *lanes) negate() {
	for _, l := range s.all {
		for id := range s.cells.groups {
			negateWords(l.of(uint32(id)))
		}
	}
}

func negateWords(words []uint64) {
	var borrow uint64
	for i, word := range words {
		words[i], borrow = bits.Sub64(0, word, borrow)
	}
}

// addWords adds a signed term, which may have fewer words than the sum.
func addWords(sum, term []uint64) {
	var carry uint64
	for i := range sum {
		word := uint64(int64(term[len(term)-1]) >> 63)
		if i < len(term) {
			word = term[i]
		}
		sum[i], carry = bits.Add64(sum[i], word, carry)
	}
}

func isZero(words []uint64) bool {
	var all uint64
	for _, word := range words {
		all |= word
	}
	return all == 0
}

// splitFloat returns a finite float as a signed mantissa, its window, and how
// far to shift the one to count in the other's unit.
func splitFloat(f float64) (mantissa int64, window int, shift uint) {
	raw := math.Float64bits(f)
	exponent := raw >> 52 & 0x7ff
	mantissa = int64(raw&(1<<52-1) | min(exponent, 1)<<52)
	sign := int64(raw) >> 63
	place := max(exponent, 1) + windowShift
	return mantissa ^ sign - sign, int(place / floatWindow), uint(place % floatWindow)
}

func windowTwos(window int) int16 { return int16(window*floatWindow - windowShift - 1075) }

func shifted(mantissa int64, shift uint) exact.Int128 {
	return exact.Int128{Lo: uint64(mantissa) << (shift & 63), Hi: mantissa >> 1 >> (^shift & 63)}
}

// fixedPoint returns a finite number as an integer and its unit, less the width.
func fixedPoint(n exact.Number) (exact.Int128, unit) {
	if n.IsFloat() {
		mantissa, window, shift := splitFloat(n.Float64())
		return shifted(mantissa, shift), unit{twos: windowTwos(window)}
	}
	scale := laneScale(int(n.Scale))
	if coef, ok := n.Rescale(scale); ok {
		return coef, unit{tens: int16(scale)}
	}
	return n.Coef, unit{tens: int16(n.Scale)}
}

// commonScale returns the scale of the lane that is likely to suit most numbers.
func commonScale(numbers []exact.Number) int {
	const sample = 64
	scale := 0
	for _, n := range numbers[:min(len(numbers), sample)] {
		scale = max(scale, int(n.Scale))
	}
	return laneScale(scale)
}

func laneScale(scale int) int { return min((scale+scaleStep-1)/scaleStep*scaleStep, exact.MaxDigits) }

// atScale returns a decimal at a scale, and whether one product gave that.
func atScale(n *exact.Number, scale int) (exact.Int128, bool) {
	shift := uint(scale - int(n.Scale))
	if shift >= uint(len(exact.Pow10)) || n.Scale < 0 || !n.Coef.IsInt64() {
		return exact.Int128{}, false
	}
	return multiply(int64(n.Coef.Lo), exact.Pow10[shift]), true
}

func multiply(a, b int64) exact.Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return exact.Int128{Lo: lo, Hi: int64(hi) - a>>63&b - b>>63&a}
}
