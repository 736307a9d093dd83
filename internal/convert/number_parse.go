package convert

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/exact"
)

// maxExponent is far beyond any float64, even after a row's worth of zeros,
// and keeps the arithmetic on exponents from overflowing.
const maxExponent = 1 << 40

// written is a number and the way it was written.
type written struct {
	value    exact.Number
	currency []byte
	grouped  bool
}

// ParseNumber reads a plain number: a sign, digits with a decimal point, and an
// exponent, or an infinity. Beyond exact.MaxDigits it is the nearest float64.
func ParseNumber(text []byte) (exact.Number, bool) {
	n, ok := parseWritten(text, '.')
	return n.value, ok && !n.grouped && len(n.currency) == 0
}

// parseWritten reads a number in any style that has the given decimal mark.
func parseWritten(text []byte, mark byte) (n written, ok bool) {
	body, negative, signed := cutSign(bytes.TrimSpace(text))
	if len(body) == 0 {
		return n, false
	}
	if body[0]|0x20 == 'i' {
		n.value, ok = exact.Float(math.Inf(1)), bytes.EqualFold(body, []byte("inf")) || bytes.EqualFold(body, []byte("infinity"))
	} else {
		if body, n.currency = cutCurrency(body); !signed {
			body, negative, _ = cutSign(body)
		}
		n.value, n.grouped, ok = parseUnsigned(body, mark)
	}
	if negative {
		n.value = n.value.Neg()
	}
	return n, ok
}

func cutSign(text []byte) (rest []byte, negative, found bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-', true
	}
	rest, found = bytes.CutPrefix(text, []byte("\u2212"))
	return rest, found, found
}

// cutCurrency takes one currency sign off either end of text, which is not empty.
func cutCurrency(text []byte) (rest, sign []byte) {
	if !isDigit(text[0]) {
		if r, size := utf8.DecodeRune(text); unicode.Is(unicode.Sc, r) {
			return bytes.TrimSpace(text[size:]), text[:size]
		}
	}
	if !isDigit(text[len(text)-1]) {
		if r, size := utf8.DecodeLastRune(text); unicode.Is(unicode.Sc, r) {
			return bytes.TrimSpace(text[:len(text)-size]), text[len(text)-size:]
		}
	}
	return text, nil
}

func isDigit(b byte) bool { return b-'0' < 10 }

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func parseUnsigned(text []byte, mark byte) (value exact.Number, grouped, ok bool) {
	var buffer [48]byte
	first, text := cutDigits(text)
	digits := append(buffer[:0], first...)
	if separator := thousandsMark(text, mark); len(separator) > 0 {
		if len(first) == 0 || len(first) > 3 || first[0] == '0' {
			return value, false, false
		}
		for grouped = true; bytes.HasPrefix(text, separator); {
			var group []byte
			if group, text = cutDigits(text[len(separator):]); len(group) != 3 {
				return value, false, false
			}
			digits = append(digits, group...)
		}
	}
	var fraction []byte
	if len(text) > 0 && text[0] == mark {
		fraction, text = cutDigits(text[1:])
		digits = append(digits, fraction...)
	}
	exponent, ok := parseExponent(text)
	if !ok || len(digits) == 0 || grouped && len(text) > 0 {
		return value, false, false
	}
	return fromDigits(digits, exponent-len(fraction)), grouped, true
}

// thousandsMark returns the one that text starts with, if any.
func thousandsMark(text []byte, mark byte) []byte {
	switch r, size := utf8.DecodeRune(text); r {
	case rune(otherMark(mark)), ' ', '\u00a0', '\u2009', '\u202f', '\'', '\u2019':
		return text[:size]
	}
	return nil
}

// parseExponent reads all of text, which may be empty.
func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 || text[0]|0x20 != 'e' {
		return 0, len(text) == 0
	}
	text, negative, _ := cutSign(text[1:])
	digits, rest := cutDigits(text)
	for _, digit := range digits {
		exponent = min(10*exponent+int(digit-'0'), maxExponent)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(digits) > 0 && len(rest) == 0
}

// fromDigits returns digits * 10^exponent.
func fromDigits(digits []byte, exponent int) exact.Number {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	if len(digits) == 0 {
		return exact.Number{}
	}
	for exponent < 0 && digits[len(digits)-1] == '0' {
		digits, exponent = digits[:len(digits)-1], exponent+1
	}
	if len(digits)+max(exponent, 0) > exact.MaxDigits || -exponent > exact.MaxDigits {
		// The only error is one of range, for which an infinity is the nearest.
		f, _ := strconv.ParseFloat("0."+string(digits)+"e"+strconv.Itoa(exponent+len(digits)), 64)
		return exact.Float(f)
	}
	var coef exact.Int128
	for start := 0; start < len(digits); start += 18 {
		chunk := digits[start:min(start+18, len(digits))]
		if start > 0 {
			coef, _ = coef.MulPow10(len(chunk))
		}
		coef = coef.Add(exact.Int128From(int64(wholeNumber(chunk))))
	}
	coef, _ = coef.MulPow10(max(exponent, 0))
	return exact.Number{Coef: coef, Scale: int64(max(-exponent, 0))}
}

// wholeNumber returns the value of up to 18 digits.
func wholeNumber(digits []byte) (n int) {
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

func isNaN(n exact.Number) bool { return !n.IsFinite() && math.IsNaN(n.Float64()) }
