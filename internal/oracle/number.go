package oracle

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const mostExactDigits = 38

// A number is a fraction, or an infinity or NaN.
type number struct {
	value   *big.Rat // nil unless finite
	special float64
	isFloat bool // it came from a float64, so it prints as the nearest one
}

var numberSyntax = regexp.MustCompile(`(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$`)

func isMarker(cell string) bool {
	return slices.Contains([]string{"", "nan", "na", "n/a", "#n/a", "null", "none", `\n`}, strings.ToLower(cell))
}

// Number gives the value that a cell counts as, or nil for a missing one. The cell must not be infinite.
func Number(cell string) *big.Rat {
	if isMarker(cell) {
		return nil
	}
	return parseNumber(cell, false).value
}

func parseNumber(cell string, asFloat bool) number {
	if !numberSyntax.MatchString(cell) {
		panic("oracle: not a number: " + cell)
	}
	nearest, _ := strconv.ParseFloat(cell, 64) // the only error left is overflow, which gives an infinity
	if math.IsInf(nearest, 0) {
		return number{special: nearest, isFloat: true}
	}
	value := fraction(cell)
	digits := strings.ReplaceAll(strings.TrimLeft(Decimal(value), "-0"), ".", "")
	if asFloat || len(digits) > mostExactDigits {
		return number{value: value.SetFloat64(nearest), isFloat: true}
	}
	return number{value: value}
}

func fraction(decimal string) *big.Rat {
	value, ok := new(big.Rat).SetString(decimal)
	if !ok {
		panic("oracle: not a decimal: " + decimal)
	}
	return value
}

func whole(n int) number { return number{value: big.NewRat(int64(n), 1)} }

func (n number) float() float64 {
	if n.value == nil {
		return n.special
	}
	nearest, _ := n.value.Float64()
	return nearest
}

// combine is exact for finite numbers, and follows IEEE 754 for the others.
func combine(a, b number, exact func(z, x, y *big.Rat) *big.Rat, ieee func(x, y float64) float64) number {
	if a.value != nil && b.value != nil {
		return number{value: exact(new(big.Rat), a.value, b.value), isFloat: a.isFloat || b.isFloat}
	}
	result := ieee(a.signOrSpecial(), b.signOrSpecial())
	return number{value: new(big.Rat).SetFloat64(result), special: result, isFloat: true}
}

// signOrSpecial stands in for the number beside an infinity, where a finite one too large for a float64 must stay finite.
func (n number) signOrSpecial() float64 {
	if n.value == nil {
		return n.special
	}
	return float64(n.value.Sign())
}

func (n number) plus(m number) number {
	return combine(n, m, (*big.Rat).Add, func(x, y float64) float64 { return x + y })
}

func (n number) minus(m number) number {
	return combine(n, m, (*big.Rat).Sub, func(x, y float64) float64 { return x - y })
}

func (n number) times(m number) number {
	return combine(n, m, (*big.Rat).Mul, func(x, y float64) float64 { return x * y })
}

func (n number) over(m number) number {
	quotient := combine(n, m, (*big.Rat).Quo, func(x, y float64) float64 { return x / y })
	quotient.isFloat = true
	return quotient
}

func (n number) compare(m number) int {
	if n.value == nil || m.value == nil {
		return cmp.Compare(n.signOrSpecial(), m.signOrSpecial())
	}
	return n.value.Cmp(m.value)
}

func (n number) String() string {
	if n.isFloat {
		return printFloat(n.float())
	}
	return Decimal(n.value)
}

// Decimal writes out a fraction whose decimals come to an end.
func Decimal(value *big.Rat) string {
	decimals, _ := value.FloatPrec()
	return value.FloatString(decimals)
}

func printFloat(f float64) string {
	switch size := math.Abs(f); {
	case f == 0:
		return "0"
	case math.IsInf(f, 1):
		return "Inf"
	case size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
