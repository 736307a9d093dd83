package encoding

import (
	"encoding/binary"
	"math"
)

// Delta decodes DELTA_BINARY_PACKED integers: a first value, then blocks of
// differences, each block cut into miniblocks with a bit width of their own.
type Delta struct {
	data                     []byte // what follows the current miniblock
	miniblocks, perMiniblock int
	total                    int // values not yet read
	last                     int64
	atFirst                  bool

	minDelta int64
	widths   []byte // of the block's miniblocks that are still to come

	packed            []byte
	width, next, left int
}

// Reset starts on data. If its header is malformed, it has no values.
func (d *Delta) Reset(data []byte) {
	*d = Delta{}
	var header [3]int
	for i := range header {
		value, n := binary.Uvarint(data)
		if n <= 0 || value > math.MaxInt32 {
			return
		}
		header[i], data = int(value), data[n:]
	}
	perBlock, miniblocks, total := header[0], header[1], header[2]
	first, n := binary.Varint(data)
	if n <= 0 || perBlock == 0 || miniblocks == 0 || perBlock%(8*miniblocks) != 0 {
		return
	}
	*d = Delta{data: data[n:], miniblocks: miniblocks, perMiniblock: perBlock / miniblocks, total: total, last: first, atFirst: total > 0}
}

// nextMiniblock is called when wanted differences, one or more, are to come.
func (d *Delta) nextMiniblock(wanted int) error {
	if len(d.widths) == 0 {
		minDelta, n := binary.Varint(d.data)
		if n <= 0 || d.miniblocks > len(d.data)-n {
			return ErrShort
		}
		d.minDelta, d.widths, d.data = minDelta, d.data[n:n+d.miniblocks], d.data[n+d.miniblocks:]
	}
	d.width, d.widths = int(d.widths[0]), d.widths[1:]
	d.packed, d.next, d.left = d.data, 0, min(d.perMiniblock, wanted)
	if d.width > 64 {
		return errMalformed
	}
	if d.left*d.width > 8*len(d.data) {
		return ErrShort
	}
	d.data = d.data[min(d.perMiniblock/8*d.width, len(d.data)):]
	return nil
}

// rest returns what follows the values of a Delta that has only been Reset.
func (d Delta) rest() ([]byte, error) {
	for wanted := d.total - 1; wanted > 0; wanted -= d.left {
		if err := d.nextMiniblock(wanted); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}

// ReadDeltas fills dst from d. Sums wrap at the size of T, as the writer's did.
func ReadDeltas[T int32 | int64](d *Delta, dst []T) error {
	if len(dst) > d.total {
		return ErrShort
	}
	if d.atFirst && len(dst) > 0 {
		dst[0], d.atFirst = T(d.last), false
		dst, d.total = dst[1:], d.total-1
	}
	var narrow [128]uint32
	for len(dst) > 0 {
		if d.left == 0 {
			if err := d.nextMiniblock(d.total); err != nil {
				return err
			}
		}
		n := min(d.left, len(dst), len(narrow))
		if d.width <= 32 {
			unpack(narrow[:n], d.packed, d.next, d.width)
			d.last = addNarrow(dst[:n], narrow[:n], d.last, d.minDelta)
		} else {
			d.last = addWide(dst[:n], d)
		}
		dst, d.total, d.left, d.next = dst[n:], d.total-n, d.left-n, d.next+n
	}
	return nil
}

func addNarrow[T int32 | int64](dst []T, deltas []uint32, last, minDelta int64) int64 {
	for i, delta := range deltas[:len(dst)] {
		last += minDelta + int64(delta)
		dst[i] = T(last)
	}
	return last
}

func addWide[T int32 | int64](dst []T, d *Delta) int64 {
	last, bit := d.last, d.next*d.width
	for i := range dst {
		last += d.minDelta + int64(wideAt(d.packed, bit, d.width))
		dst[i] = T(last)
		bit += d.width
	}
	return last
}
