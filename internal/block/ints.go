package block

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/vector"
)

// packInts writes the smallest value, then each one's distance from it in as
// few bytes as the largest needs.
func packInts(out []byte, values []int64) []byte {
	if len(values) == 0 {
		return out
	}
	low, high := bounds(values)
	width := (bits.Len64(uint64(high-low)) + 7) / 8
	out = append(binary.LittleEndian.AppendUint64(out, uint64(low)), byte(width))
	if width == 0 {
		return out
	}
	at, end := len(out), len(out)+width*len(values)
	out = vector.Sized(out, end+padding)
	narrow(out[at:], values, low, width)
	return out[:end]
}

func (d *Decoder) unpackInts(values []int64) {
	if len(values) == 0 {
		return
	}
	low := int64(binary.LittleEndian.Uint64(d.next(8)))
	width := int(d.next(1)[0])
	widen(values, d.block[d.at:], low, width)
	d.at += width * len(values)
}

func boundsPortable(values []int64) (low, high int64) {
	low, high = values[0], values[0]
	for _, v := range values {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

func narrowPortable(out []byte, values []int64, low int64, width int) {
	for i, v := range values {
		binary.LittleEndian.PutUint64(out[i*width:], uint64(v-low))
	}
}

func widenPortable(values []int64, packed []byte, low int64, width int) {
	mask := uint64(1)<<(8*width) - 1
	for i := range values {
		values[i] = low + int64(binary.LittleEndian.Uint64(packed[i*width:])&mask)
	}
}
