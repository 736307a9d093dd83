package encoding

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Levels turns the definition levels of a column outside any list into a
// bitmap of the rows that are present.
type Levels struct {
	runs     Runs
	present  uint32 // the level of a value; any lower one is a null
	bitmap   []uint64
	levels   []uint32
	repacked []byte
}

// Reset starts on a page's levels. With a present level of 0 there are none.
func (l *Levels) Reset(data []byte, present int) {
	l.present = uint32(present)
	l.runs.Reset(data, bits.Len32(l.present))
}

// ResetBitPacked starts on n levels in the deprecated encoding, which fills
// each byte from its highest bit, and returns what follows them.
func (l *Levels) ResetBitPacked(data []byte, present, n int) ([]byte, error) {
	width := bits.Len(uint(present))
	size := (n*width + 7) / 8
	if size > len(data) {
		return nil, ErrShort
	}
	l.repacked = binary.AppendUvarint(Buffer(l.repacked, binary.MaxVarintLen64+size)[:0], uint64(n+7)/8<<1|1)
	header := len(l.repacked)
	l.repacked = l.repacked[:header+size]
	clear(l.repacked[header:])
	for from := range n * width {
		to := from - from%width + width - 1 - from%width
		l.repacked[header+to/8] |= data[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	l.Reset(l.repacked, present)
	return data[size:], nil
}

// Read returns how many of the next n rows are present and, unless all are,
// which: a bitmap of whole words whose bits from n on are 0.
func (l *Levels) Read(n int) (bitmap []uint64, count int, err error) {
	if l.present == 0 || l.runs.SkipRepeated(l.present, n) {
		return nil, n, nil
	}
	words := (n + 63) / 64
	l.bitmap = vector.Sized(l.bitmap, words+1)
	clear(l.bitmap)
	if l.present == 1 {
		err = l.runs.ReadBits(l.bitmap, n)
	} else {
		err = l.readNested(n)
	}
	for _, word := range l.bitmap {
		count += bits.OnesCount64(word)
	}
	return l.bitmap[:words], count, err
}

func (l *Levels) readNested(n int) error {
	l.levels = vector.Sized(l.levels, n)
	largest, err := l.runs.Read(l.levels)
	if largest > l.present {
		return errMalformed
	}
	for i, level := range l.levels {
		l.bitmap[i>>6] |= uint64((l.present-level-1)>>31) << (i & 63)
	}
	return err
}

// SpreadSlack is the capacity that SpreadCodes needs beyond its slices' lengths.
const SpreadSlack = 8

// Spread puts the values of src, in order, in the rows of dst that have a bit
// in present, and null in the others.
func Spread[T any](dst, src []T, present []uint64, null T) {
	fill(dst, null)
	for i, word := range present {
		rows, values := dst[64*i:], src[:bits.OnesCount64(word)]
		src = src[len(values):]
		if len(values) == 64 {
			copy(rows, values)
			continue
		}
		for _, value := range values {
			rows[bits.TrailingZeros64(word)] = value
			word &= word - 1
		}
	}
}
