package key

import (
	"encoding/binary"
	"math"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A part that prints an int64 in more bytes than a view holds is packed instead:
// a mark, then the number's bits, seven to a byte from the lowest. Identifiers
// such as these are common keys, and so need no printing and no second buffer.
const (
	packedMark   = 0xfc
	packedLength = 11
	longestWhole = len("-9223372036854775808")
)

func isLong(n int64) bool { return uint64(n+(1e11-1)) >= 1e12+1e11-1 }

func pack(n int64) vector.View {
	low, high := uint64(n)&(1<<49-1), uint64(n)>>49
	low = low&(1<<28-1) | low>>28<<32
	low = low&0x00003fff00003fff | low&0x0fffc0000fffc000<<2
	low = low&0x007f007f007f007f | low&0x3f803f803f803f80<<1
	return vector.InlineView(packedMark|low<<8, high&0x7f|high&0x3f80<<1|high>>14<<16, packedLength)
}

func isPacked(view vector.View) bool { return view.Head&(1<<40-1) == packedMark<<32|packedLength }

// Unpack returns the number of a part that is packed.
func Unpack(part []byte) (n int64, ok bool) {
	if len(part) != packedLength || part[0] != packedMark {
		return 0, false
	}
	var all byte
	for i, c := range part[1:] {
		n, all = n|int64(c)<<(7*i), all|c
	}
	return n, all < 0x80
}

// parseLong returns the int64 that prints as text, which has over twelve bytes.
func parseLong(text []byte) (int64, bool) {
	digits, limit := text, uint64(math.MaxInt64)
	if text[0] == '-' {
		digits, limit = text[1:], limit+1
	}
	n := len(digits)
	if n >= longestWhole || digits[0]-'1' > 8 {
		return 0, false
	}
	// The first word gives what the last one or two leave, behind zeros.
	var magnitude, bad uint64
	rest := (n - 1) &^ 7
	word := (binary.LittleEndian.Uint64(digits) ^ exact.ASCIIZeros) << (8 * (8 - n + rest) & 63)
	for ; ; rest -= 8 {
		bad |= exact.NonDigits(word)
		if magnitude = magnitude*1e8 + exact.FromDigits8(word); rest == 0 {
			break
		}
		word = binary.LittleEndian.Uint64(digits[n-rest:]) ^ exact.ASCIIZeros
	}
	ok := bad == 0 && magnitude <= limit
	if text[0] == '-' {
		magnitude = -magnitude
	}
	return int64(magnitude), ok
}

// mayBeLongWhole is a first, cheap test.
func mayBeLongWhole(view vector.View) bool {
	return uint(view.Len()-vector.MaxInline-1) < uint(longestWhole-vector.MaxInline) && byte(view.Head>>32) <= '9'
}
