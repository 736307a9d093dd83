package csv

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

// stride is how many bytes a scanner takes at a time: one for each bit of a word.
const stride = 64

// What a scanner can notice in a chunk.
const (
	// sawStray is a quote that neither opens nor closes a whole field. The
	// fields found are then not to be trusted.
	sawStray = 1 << iota
	sawEscape
	sawNonASCII
)

// A scanner lists in starts where each field of chunk but the first begins,
// and returns how many it listed, how many of those begin a row, and what it
// saw. The chunk begins with a row and is a multiple of stride long, with one
// more byte of capacity; offset is added to each start; and starts has room
// for len(chunk)+stride.
type scanner func(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int)

// masks has a bit for each of stride bytes.
type masks struct{ separator, lf, cr, quote uint64 }

// A classifier fills in the masks of each stride of text, and reports whether
// there is a byte beyond ASCII.
type classifier func(text []byte, separator byte, out *maskGroup) bool

type maskGroup [64]masks

// maskGroups spares scan an allocation: what a classifier is given escapes.
var maskGroups = sync.Pool{New: func() any { return new(maskGroup) }}

// scan is the scanner for machines on which at most the classifying is done in
// assembly.
func (classify classifier) scan(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int) {
	group := maskGroups.Get().(*maskGroup)
	defer maskGroups.Put(group)
	var inside, closed, stray, escapes uint64
	edge := uint64(1) << 63
	for at := 0; at < len(chunk); {
		text := chunk[at:min(len(chunk), at+len(group)*stride)]
		if classify(text, separator, group) {
			saw |= sawNonASCII
		}
		for _, m := range group[:len(text)/stride] {
			at += stride
			ends, before := m.lf, edge>>63
			if m.cr != 0 {
				ends |= m.cr &^ (m.lf >> 1)
				if chunk[:at+1][at] == '\n' {
					ends &^= m.cr & (1 << 63)
				}
			}
			edge = m.separator | m.lf | m.cr | m.quote
			if inside = uint64(int64(inside) >> 63); m.quote|closed>>63 != 0 {
				inside ^= prefixParity(m.quote)
				opens, afterClose := m.quote&inside, (m.quote&^inside)<<1|closed>>63
				stray |= opens&^(edge<<1|before) | afterClose&^edge
				escapes |= opens & afterClose
				closed = m.quote &^ inside
			}
			rows += bits.OnesCount64(ends &^ inside)
			fields += listBits(starts[fields:], (m.separator|ends)&^inside, offset+uint32(at-stride+1))
		}
	}
	if stray != 0 {
		saw |= sawStray
	}
	if escapes != 0 {
		saw |= sawEscape
	}
	return fields, rows, saw
}

// prefixParity sets each bit that has an odd number of set bits at or below it.
func prefixParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

// listBits writes base plus the place of each set bit, and returns how many
// there are. It writes four at a time, which spares most mispredicted branches.
func listBits(out []uint32, mask uint64, base uint32) int {
	n := bits.OnesCount64(mask)
	for i := 0; i < n; i += 4 {
		four := (*[4]uint32)(out[i:])
		four[0], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		four[1], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		four[2], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		four[3], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
	}
	return n
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// classifyWords is the portable classifier.
func classifyWords(text []byte, separator byte, out *maskGroup) bool {
	var all uint64
	for i := range len(text) / stride {
		var m masks
		block := (*[stride]byte)(text[i*stride:])
		for at := stride - 8; at >= 0; at -= 8 {
			word := binary.LittleEndian.Uint64(block[at:])
			all |= word
			m.separator = m.separator<<8 | matches(word, separator)
			m.lf = m.lf<<8 | matches(word, '\n')
			m.cr = m.cr<<8 | matches(word, '\r')
			m.quote = m.quote<<8 | matches(word, quote)
		}
		out[i] = m
	}
	return all&highBits != 0
}

// matches returns a bit for each byte of word that is c.
func matches(word uint64, c byte) uint64 {
	const lowBits, gather = 0x7f * eachByte, 0x0002040810204081
	x := word ^ uint64(c)*eachByte
	return (^(x&lowBits + lowBits | x) & highBits) * gather >> 56
}
