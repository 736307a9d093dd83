package key

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A part that prints an int64 in more bytes than a view holds is packed instead:
// a mark, then the number's bits, seven to a byte from the lowest. Identifiers
// such as these are common keys, and so need no printing and no second buffer.
const (
	packedMark   = 0xfc
	packedLength = 11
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

// mayBeLongWhole is a first, cheap test.
func mayBeLongWhole(view vector.View) bool {
	return uint(view.Len()-vector.MaxInline-1) < uint(exact.LongestWhole-vector.MaxInline) && byte(view.Head>>32) <= '9'
}
