package aggregate

import (
	"math"
	"math/big"

	"github.com/groupby-dev/groupby/internal/exact"
)

// scaled is the number coef * 2^twos / 10^tens.
type scaled struct {
	coef       big.Int
	tens, twos int
}

// arithmetic finalizes the groups that machine words cannot. It keeps its
// scratch space, so that even those allocate nothing.
type arithmetic struct {
	exact.Divider
	x, y, product, left, right, term, count scaled
	scratch                                 big.Int
}

// total sets z to a group's sum over all lanes, leaving out infinities.
func (a *arithmetic) total(z *scaled, s *lanes, id uint32) *scaled {
	z.coef.SetInt64(0)
	z.tens, z.twos = 0, 0
	for _, l := range s.all {
		if words := l.of(id); l.width > 1 && !isZero(words) {
			setWords(&a.term.coef, words)
			a.term.tens, a.term.twos = int(l.tens), int(l.twos)
			a.add(z, &a.term)
		}
	}
	return z
}

func setWords(z *big.Int, words []uint64) {
	var unsigned [maxWidth]uint64
	copy(unsigned[:], words)
	negative := int64(words[len(words)-1]) < 0
	if negative {
		negateWords(unsigned[:len(words)])
	}
	digits := z.Bits()[:0]
	for _, word := range unsigned[:len(words)] {
		digits = append(digits, big.Word(word))
	}
	if z.SetBits(digits); negative {
		z.Neg(z)
	}
}

// add adds term to z, and may change term's unit.
func (a *arithmetic) add(z, term *scaled) {
	if z.coef.Sign() == 0 {
		z.tens, z.twos = term.tens, term.twos
	}
	a.align(z, term)
	z.coef.Add(&z.coef, &term.coef)
}

// align brings two numbers to the same unit.
func (a *arithmetic) align(x, y *scaled) {
	tens, twos := max(x.tens, y.tens), min(x.twos, y.twos)
	for _, z := range [...]*scaled{x, y} {
		if z.tens != tens {
			z.coef.Set(a.scratch.Mul(&z.coef, exact.BigPow10(tens-z.tens)))
		}
		z.coef.Lsh(&z.coef, uint(z.twos-twos))
		z.tens, z.twos = tens, twos
	}
}

func (z *scaled) mul(x, y *scaled) *scaled {
	z.coef.Mul(&x.coef, &y.coef)
	z.tens, z.twos = x.tens+y.tens, x.twos+y.twos
	return z
}

func (z *scaled) setInt(n int64) *scaled {
	z.coef.SetInt64(n)
	z.tens, z.twos = 0, 0
	return z
}

// ratio returns the float64 nearest to x / y, for a y that is not zero. It may
// change both.
func (a *arithmetic) ratio(x, y *scaled) float64 {
	twos := x.twos - y.twos
	y.twos = x.twos
	a.align(x, y)
	if y.coef.Sign() < 0 {
		x.coef.Neg(&x.coef)
		y.coef.Neg(&y.coef)
	}
	return a.Nearest(&x.coef, &y.coef, twos)
}

// spread sets z to n*sum(xy) - sum(x)*sum(y): n squared times the covariance.
func (a *arithmetic) spread(z *scaled, n int64, x, y, xy *lanes, id uint32) *scaled {
	z.mul(a.count.setInt(n), a.total(&a.x, xy, id))
	a.product.mul(a.total(&a.x, x, id), a.total(&a.y, y, id))
	a.product.coef.Neg(&a.product.coef)
	a.add(z, &a.product)
	return z
}

// tally returns how many terms of a kind a group has.
func (s *lanes) tally(kind unit, id uint32) int64 {
	if l := s.find(kind); l != nil {
		return int64(l.of(id)[0])
	}
	return 0
}

// infinity returns the sum of a group's infinite terms, if it has any.
func (s *lanes) infinity(id uint32) (float64, bool) {
	switch plus, minus := s.tally(plusInfTally, id) != 0, s.tally(minusInfTally, id) != 0; {
	case plus && minus:
		return math.NaN(), true
	case plus:
		return math.Inf(1), true
	case minus:
		return math.Inf(-1), true
	}
	return 0, false
}

// only returns the lane that holds a group's whole sum, if just one does and
// it has no infinities.
func (s *lanes) only(id uint32) *lane {
	found := s.sole()
	if found != nil {
		return found
	}
	for _, l := range s.all {
		if l.unit == floatTally || isZero(l.of(id)) {
			continue
		}
		if found != nil || l.width == 1 {
			return nil
		}
		found = l
	}
	return found
}

// sole returns the lane that holds every group's whole sum, if there is one
// and no group has an infinity.
func (s *lanes) sole() *lane {
	switch {
	case len(s.all) == 1 && s.all[0].width > 1:
		return s.all[0]
	case len(s.all) == 2 && s.all[0].unit == floatTally && s.all[1].width > 1:
		return s.all[1]
	}
	return nil
}

// over returns the float64 nearest to a group's sum divided by n.
func (a *arithmetic) over(s *lanes, id uint32, n int64) float64 {
	switch l := s.only(id); {
	case l == nil:
		if f, ok := s.infinity(id); ok {
			return f
		}
	case l.width == 2 && l.twos == 0:
		if f, ok := int128Of(l.of(id)).OverPow10(uint64(n), int(l.tens)); ok {
			return f
		}
	case l.width == 3 && l.tens == 0:
		words := l.of(id)
		return exact.Nearest(words[0], words[1], int64(words[2]), uint64(n), int(l.twos))
	}
	return a.ratio(a.total(&a.left, s, id), a.count.setInt(n))
}

func int128Of(words []uint64) exact.Int128 { return exact.Int128{Lo: words[0], Hi: int64(words[1])} }
