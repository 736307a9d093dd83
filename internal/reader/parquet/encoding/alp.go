package encoding

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/groupby-dev/groupby/internal/vector"
)

const alpHeaderSize = 7

// ALP decodes floats that are stored as bit-packed integers times a power of
// ten, in blocks that each list the values that this does not give exactly.
type ALP struct {
	data            []byte // what follows the current block
	width           int    // of a float, in bytes
	perBlock, total int

	block  []byte
	unread []byte // the end of block
}

// Reset starts on a page of floats of 4 or 8 bytes.
func (a *ALP) Reset(data []byte, width int) error {
	*a = ALP{width: width, block: a.block}
	if len(data) < alpHeaderSize {
		return nil // only nulls can be read
	}
	if data[0] != 0 || data[1] != 0 || data[2] < 3 || data[2] > 15 {
		return errors.New("a page has a variant of ALP that is not known")
	}
	a.perBlock, a.total = 1<<data[2], int(binary.LittleEndian.Uint32(data[3:]))
	// The blocks are end to end, so their offsets are not needed.
	start := alpHeaderSize + 4*((a.total+a.perBlock-1)/a.perBlock)
	a.data = data[min(start, len(data)):]
	return nil
}

// Read fills dst with plain floats.
func (a *ALP) Read(dst []byte) error {
	for len(dst) > 0 {
		if len(a.unread) == 0 {
			if err := a.nextBlock(); err != nil {
				return err
			}
		}
		n := copy(dst, a.unread)
		dst, a.unread = dst[n:], a.unread[n:]
	}
	return nil
}

// alpBlock is the integers of one block.
type alpBlock struct {
	exponent, factor int
	base             uint64
	bits             int
	packed           []byte
}

func (a *ALP) nextBlock() error {
	n, headerSize := min(a.perBlock, a.total), 5+a.width
	if n == 0 || len(a.data) < headerSize {
		return ErrShort
	}
	b := alpBlock{
		exponent: int(a.data[0]), factor: int(a.data[1]), base: wordAt(a.data[4:], 0),
		bits: int(a.data[4+a.width]), packed: a.data[headerSize:],
	}
	exceptions, packedSize := int(binary.LittleEndian.Uint16(a.data[2:])), (n*b.bits+7)/8
	size := packedSize + exceptions*(2+a.width)
	if maxExponent := 2 + 2*a.width; b.exponent > maxExponent || b.factor > b.exponent || b.bits > 8*a.width || size > len(b.packed) {
		return errMalformed
	}
	a.block = Buffer(a.block, n*a.width)
	a.data, a.total, a.unread = b.packed[size:], a.total-n, a.block
	if a.width == 4 {
		scaleALP[int32](vector.Cast[float32](a.block), &b)
	} else {
		scaleALP[int64](vector.Cast[float64](a.block), &b)
	}
	return a.patch(b.packed[packedSize:size], exceptions)
}

// scaleALP multiplies in the order, and at the precision, that the format fixes.
func scaleALP[Int int32 | int64, Float float32 | float64](dst []Float, b *alpBlock) {
	up, down := Float(math.Pow10(b.factor)), Float(math.Pow10(-b.exponent))
	for i := range dst {
		dst[i] = Float(Int(b.base+wideAt(b.packed, i*b.bits, b.bits))) * up * down
	}
}

// patch applies a block's exceptions: all their positions, then all their values.
func (a *ALP) patch(data []byte, exceptions int) error {
	for i := range exceptions {
		at := a.width * int(binary.LittleEndian.Uint16(data[2*i:]))
		if at >= len(a.block) {
			return errMalformed
		}
		copy(a.block[at:at+a.width], data[2*exceptions+i*a.width:])
	}
	return nil
}
