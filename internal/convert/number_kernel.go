package convert

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	eachByte = 0x0101010101010101
	// kernelDigits is how many digits, before and after the mark, readShort has room for.
	kernelDigits = 16
)

// nonDigits has the top bit set in each byte of word that is not from 0 to 9.
func nonDigits(word uint64) uint64 {
	return (word&(0x7f*eachByte) + 0x76*eachByte | word) & (0x80 * eachByte)
}

// eightDigits returns the value of eight digits, the first in the lowest byte.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// readShortPortable is the kernel for inline texts of a minus sign, digits and
// a decimal mark. It takes those of up to eight bytes as one word.
func readShortPortable(views []vector.View, mark byte, scale int, out []int64) bool {
	all := true
	for i := range views {
		var coef int64
		var whole, decimals int
		var ok bool
		if length := views[i].Len(); length <= 8 {
			word, _ := views[i].Words()
			coef, whole, decimals, ok = readWord(word, length, mark)
		} else if length <= vector.MaxInline {
			coef, whole, decimals, ok = readDigits(views[i].Bytes(nil), mark)
		}
		if !ok || decimals > scale || whole+scale > kernelDigits {
			out[i], all = unread, false
			continue
		}
		out[i] = coef * exact.Pow10[scale-decimals]
	}
	return all
}

// readWord is readDigits for a text of up to eight bytes.
func readWord(word uint64, length int, mark byte) (coef int64, whole, decimals int, ok bool) {
	var negative int
	if byte(word) == '-' {
		negative = 1
	}
	// With the text at the top of the word, the bytes below it are leading zeros.
	size := length - negative
	word = (word>>(8*negative&63) ^ exact.ASCIIZeros) << (8 * (8 - size) & 63)
	odd := nonDigits(word)
	whole, ok = length, size > 0
	if odd != 0 {
		at := bits.TrailingZeros64(odd) &^ 7
		ok = size > 1 && odd&(odd-1) == 0 && byte(word>>(at&63)) == mark^'0'
		below := uint64(1)<<(at&63) - 1
		word = word&below<<8 | word&^(below<<8|0xff)
		decimals = 7 - at/8
		whole -= decimals + 1
	}
	return int64(eightDigits(word)) ^ -int64(negative) + int64(negative), whole, decimals, ok
}

// readDigits reads a minus sign, up to 18 digits after any leading zeros, and a
// decimal mark. It also returns how many bytes stand before and after the mark.
func readDigits(text []byte, mark byte) (coef int64, whole, decimals int, ok bool) {
	negative := 0
	if len(text) > 0 && text[0] == '-' {
		negative = 1
	}
	value, whole := digitRun(text, negative, 0)
	end := whole
	if end < len(text) && text[end] == mark {
		value, end = digitRun(text, whole+1, value)
		decimals = end - whole - 1
	}
	ok = end == len(text) && whole+decimals > negative && decimals <= exact.MaxDigits
	return int64(value) ^ -int64(negative) + int64(negative), whole, decimals, ok
}

// digitRun appends the digits from text[at] on to value, stopping short of an
// overflow, and returns where it stopped.
func digitRun(text []byte, at int, value uint64) (uint64, int) {
	for at+8 <= cap(text) {
		word := binary.LittleEndian.Uint64(text[at:at+8]) ^ exact.ASCIIZeros
		count := min(bits.TrailingZeros64(nonDigits(word))/8, len(text)-at)
		if count == 0 || value >= uint64(exact.Pow10[18-count]) {
			return value, at
		}
		value, at = value*uint64(exact.Pow10[count])+eightDigits(word<<(8*(8-count)&63)), at+count
		if count < 8 {
			return value, at
		}
	}
	for ; at < len(text) && isDigit(text[at]) && value < 1e17; at++ {
		value = 10*value + uint64(text[at]-'0')
	}
	return value, at
}

// readLongPortable is the kernel for what readDigits reads.
func readLongPortable(views []vector.View, data []byte, mark byte, out []exact.Number) {
	for i := range views {
		coef, _, decimals, ok := readDigits(views[i].Bytes(data), mark)
		if out[i] = exact.Decimal(coef, decimals); !ok {
			out[i].Scale = unread
		}
	}
}

// readUsual is a short cut past parseWritten, for numbers of up to 18 digits
// with a short exponent, or with the style's thousands marks and currency sign.
func (s *numberStyle) readUsual(text []byte) (n exact.Number, ok bool) {
	if len(text) == 0 {
		return n, false
	}
	negative := int64(0)
	if text[0] == '-' {
		negative = 1
	}
	if text = text[negative:]; s.currency != "" {
		text = s.withoutCurrency(text)
	}
	value, at := digitRun(text, 0, 0)
	if at == 0 {
		return n, false
	}
	firstGroup := at
	if s.grouped && at <= 3 && text[0] != '0' {
		value, at = groupsOfThree(text, at, otherMark(s.mark), value)
	}
	grouped, scale := at > firstGroup, 0
	if at < len(text) && text[at] == s.mark {
		start := at + 1
		value, at = digitRun(text, start, value)
		scale = at - start
	}
	if at < len(text) {
		exponent, valid := parseExponent(text[at:])
		if scale -= exponent; !valid || grouped {
			return n, false
		}
	}
	if scale < 0 && scale >= -18 && value < uint64(exact.Pow10[18+scale]) {
		value, scale = value*uint64(exact.Pow10[-scale]), 0
	}
	return exact.Decimal(int64(value)^-negative+negative, scale), uint(scale) <= exact.MaxDigits
}

func (s *numberStyle) withoutCurrency(text []byte) []byte {
	size := len(s.currency)
	switch {
	case len(text) <= size:
	case text[0] == s.currency[0] && (size == 1 || string(text[:size]) == s.currency):
		return text[size:]
	case string(text[len(text)-size:]) == s.currency:
		return bytes.TrimSuffix(text[:len(text)-size], []byte(" "))
	}
	return text
}

// groupsOfThree is digitRun for digits that follow a thousands mark or a space, in threes.
func groupsOfThree(text []byte, at int, separator byte, value uint64) (uint64, int) {
	if at < len(text) && text[at] == ' ' {
		separator = ' '
	}
	for ; at+4 <= len(text) && text[at] == separator && value < 1e15; at += 4 {
		group := uint64(binary.LittleEndian.Uint32(text[at:])>>8) ^ 0x303030
		if nonDigits(group) != 0 {
			break
		}
		value = 1000*value + 100*(group&0xff) + 10*(group>>8&0xff) + group>>16
	}
	return value, at
}
