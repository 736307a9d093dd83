package aggregate

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxLanes is above what any mix of scales and exponents needs in a product.
const maxLanes = 8192

// export writes, for each lane that is not zero, its unit and its words
// without those that only repeat the sign.
func (s *lanes) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		for _, l := range s.all {
			words := l.of(id)
			last := len(words) - 1
			for last > 0 && int64(words[last]) == int64(words[last-1])>>63 {
				last--
			}
			if last == 0 && words[0] == 0 {
				continue
			}
			dst = binary.AppendVarint(append(dst, byte(l.width)<<4|byte(last+1), byte(l.tens)), int64(l.twos))
			for _, word := range words[:last] {
				dst = binary.LittleEndian.AppendUint64(dst, word)
			}
			dst = binary.AppendVarint(dst, int64(words[last]))
		}
		return dst
	})
}

func (s *lanes) merge(ids []uint32, state *vector.Vector) error {
	return mergeBytes(ids, state, s.mergeGroup)
}

// mergeGroup runs for every group of a large result, so it does without a decoder.
func (s *lanes) mergeGroup(encoded []byte, id uint32) bool {
	for len(encoded) >= 4 {
		width, last := int(encoded[0]>>4), int(encoded[0]&15)-1
		twos, size := shortVarint(encoded[2], encoded[3])
		u, at := unit{tens: int16(encoded[1]), twos: int16(twos), width: int16(width)}, 2+size
		if size == 0 || last < 0 || last >= width || at+8*last >= len(encoded) {
			return false
		}
		l := s.find(u)
		if l == nil {
			if width > maxWidth || u.tens > 2*exact.MaxDigits || len(s.all) >= maxLanes {
				return false
			}
			l = s.lane(u)
		}
		sum, carry := l.of(id), uint64(0)
		for i := range sum[:last] {
			sum[i], carry = bits.Add64(sum[i], binary.LittleEndian.Uint64(encoded[at:]), carry)
			at += 8
		}
		top, size := binary.Varint(encoded[at:])
		if size <= 0 {
			return false
		}
		for i := last; i < len(sum); i++ {
			sum[i], carry = bits.Add64(sum[i], uint64(top), carry)
			top >>= 63
		}
		encoded = encoded[at+size:]
	}
	return len(encoded) == 0
}

// shortVarint is binary.Varint for one or two bytes, which hold every exponent.
func shortVarint(first, second byte) (value, size int) {
	switch value = int(first); {
	case first < 0x80:
		size = 1
	case second < 0x80:
		value, size = value&0x7f|int(second)<<7, 2
	}
	return value>>1 ^ -(value & 1), size
}

// windowBits is the part of a float sum's Scale that holds its window.
const windowBits = 6

// exportFloats is a quicker export for floats that all lie in one window, and
// reports whether they did. Each sum's Scale is its tally and the window. This
// form stays within one run: Set.Save does not use it.
func (s *lanes) exportFloats(ids []uint32, state *vector.Vector) bool {
	l := s.sole()
	if l == nil || len(s.all) != 2 || l.width != 3 || l.tens != 0 || l.twos == 0 {
		return false
	}
	state.Make(vector.Float64, vector.Numbers, 0, len(ids))
	window := int64(l.twos-windowTwos(0)) / floatWindow
	sums, tallies, stride, numbers := l.at(l.offset), l.at(s.all[0].offset), l.stride(), state.Numbers[:len(ids)]
	var beyond uint64
	for i, id := range ids {
		sum, tally := (*[3]uint64)(sums[int(id)*stride:]), int64(tallies[int(id)*stride])
		numbers[i].Coef, numbers[i].Scale = int128Of(sum[:]), tally<<windowBits|window
		beyond |= sum[2] ^ uint64(int64(sum[1])>>63) | uint64(tally<<windowBits>>windowBits^tally)
	}
	return beyond == 0 && windowTwos(int(window)) == l.twos
}

func (s *lanes) mergeFloats(ids []uint32, numbers []exact.Number) {
	const windowMask = 1<<windowBits - 1
	tally := s.lane(floatTally)
	for row := 0; row < len(ids); {
		window := numbers[row].Scale & windowMask
		l := s.lane(unit{twos: windowTwos(int(window)), width: 3})
		sums, tallies, stride := l.at(l.offset), l.at(tally.offset), l.stride()
		for ; row < len(ids) && numbers[row].Scale&windowMask == window; row++ {
			add192(sums[int(ids[row])*stride:], numbers[row].Coef)
			tallies[int(ids[row])*stride] += uint64(numbers[row].Scale >> windowBits)
		}
	}
}
