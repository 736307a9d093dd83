package exact

import (
	"encoding/binary"
	"math"
)

// LongestWhole is the most bytes in the print of an int64.
const LongestWhole = len("-9223372036854775808")

// ParseLong returns the int64 that prints as text, which has over twelve bytes.
func ParseLong(text []byte) (int64, bool) {
	digits, limit := text, uint64(math.MaxInt64)
	if text[0] == '-' {
		digits, limit = text[1:], limit+1
	}
	n := len(digits)
	if n >= LongestWhole || digits[0]-'1' > 8 {
		return 0, false
	}
	// The first word gives what the last one or two leave, behind zeros.
	var magnitude, bad uint64
	rest := (n - 1) &^ 7
	word := (binary.LittleEndian.Uint64(digits) ^ ASCIIZeros) << (8 * (8 - n + rest) & 63)
	for ; ; rest -= 8 {
		bad |= NonDigits(word)
		if magnitude = magnitude*1e8 + FromDigits8(word); rest == 0 {
			break
		}
		word = binary.LittleEndian.Uint64(digits[n-rest:]) ^ ASCIIZeros
	}
	ok := bad == 0 && magnitude <= limit
	if text[0] == '-' {
		magnitude = -magnitude
	}
	return int64(magnitude), ok
}
