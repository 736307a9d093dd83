package encoding

import (
	"encoding/binary"
	"math"
)

// Runs decodes the mix of repeated and bit-packed runs that holds definition
// levels, dictionary codes and booleans.
type Runs struct {
	data  []byte // what follows the current run
	width int

	left     int // values of the current run
	repeated bool
	value    uint32 // of a repeated run
	packed   []byte // a bit-packed run
	next     int    // the number of the next value in packed
}

// Reset starts on data, whose values have width bits, 32 at most.
func (r *Runs) Reset(data []byte, width int) { *r = Runs{data: data, width: width} }

// ResetBits starts on data that is one run of bits, with no header.
func (r *Runs) ResetBits(data []byte) { *r = Runs{width: 1, packed: data, left: 8 * len(data)} }

// advance moves to the next run that is not empty, and reports whether there is one.
func (r *Runs) advance() bool {
	for r.left == 0 {
		header, n := binary.Uvarint(r.data)
		if n <= 0 || header > math.MaxUint32 {
			return false
		}
		data, count := r.data[n:], int(header>>1)
		if r.repeated = header&1 == 0; r.repeated {
			size := (r.width + 7) >> 3
			if size > len(data) {
				return false
			}
			r.left, r.value, r.data = count, uint32(wordAt(data, 0)&(1<<(8*size&63)-1)), data[size:]
			continue
		}
		size := count * r.width
		r.left, r.packed, r.next = 8*count, data, 0
		if size > len(data) { // some writers leave out the last run's padding
			size, r.left = len(data), 8*len(data)/r.width
		}
		r.data = data[size:]
	}
	return true
}

// Read fills dst, and returns the largest value.
func (r *Runs) Read(dst []uint32) (largest uint32, err error) {
	for len(dst) > 0 {
		if !r.advance() {
			return 0, ErrShort
		}
		n := min(r.left, len(dst))
		if r.repeated {
			fill(dst[:n], r.value)
			largest = max(largest, r.value)
		} else {
			largest = max(largest, unpack(dst[:n], r.packed, r.next, r.width))
		}
		dst, r.left, r.next = dst[n:], r.left-n, r.next+n
	}
	return largest, nil
}

// SkipRepeated passes over n values if they are one run of value, and reports whether it did.
func (r *Runs) SkipRepeated(value uint32, n int) bool {
	if !r.advance() || !r.repeated || r.value != value || r.left < n {
		return false
	}
	r.left -= n
	return true
}

// ReadBits reads n values of width 1 into a zeroed bitmap that has a word to spare.
func (r *Runs) ReadBits(bitmap []uint64, n int) error {
	const step = 56 // whole bytes, and within what wordAt gives
	for at := 0; at < n; {
		if r.left == 0 && !r.advance() {
			return ErrShort
		}
		count := min(r.left, n-at, step)
		word := -uint64(r.value)
		if !r.repeated {
			word = wordAt(r.packed, r.next)
		} else if r.value > 1 {
			return errMalformed
		}
		word &= 1<<(count&63) - 1
		bitmap[at>>6] |= word << (at & 63)
		bitmap[at>>6+1] = word >> 1 >> (^at & 63)
		at, r.left, r.next = at+count, r.left-count, r.next+count
	}
	return nil
}

func fill[T any](dst []T, value T) {
	const seed = 16 // below this, a loop beats a call of copy
	for i := range dst[:min(len(dst), seed)] {
		dst[i] = value
	}
	for done := seed; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
