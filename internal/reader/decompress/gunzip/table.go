package gunzip

import "math/bits"

const (
	maxCodeLength = 15
	// A code of up to rootBits is found in one look; a longer one leads to a
	// second table. More would take longer to fill for each block.
	rootBits = 10
	// tableSize has room for a second table for every other symbol.
	tableSize = 1 << 13
)

// An entry has, from the lowest bit up: how many bits its code and the extra
// bits after it take (8 bits), how many the code alone (6), two flags, and the
// value to which the extra bits are added (16). In an entry that isOther, the
// value is endOfBlock, invalid, or where a second table starts.
type entry uint32

const (
	isLiteral entry = 1 << 14
	isOther   entry = 1 << 15

	invalid    = isOther
	endOfBlock = isOther | 1<<16
)

// value returns the entry's value, given bits that begin with its code.
func (e entry) value(bits uint64) int {
	return int(e>>16) + int(bits&(1<<(e&63)-1)>>(e>>8&63))
}

// table decodes a Huffman code.
type table [tableSize]entry

// second follows an entry for a long code.
func (t *table) second(e entry, bits uint64) entry {
	if e>>16 < 1<<rootBits {
		return e
	}
	return t[(uint64(e>>16)+bits>>rootBits%(1<<(maxCodeLength-rootBits)))%tableSize]
}

// build sets t to the code with the given length for each symbol, and reports
// whether there is such a code. Only one of at most one symbol may be incomplete.
func (t *table) build(lengths []uint8, meaning func(symbol int) entry) bool {
	var counts, next [maxCodeLength + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	code := 0
	for length := 1; length <= maxCodeLength; length++ {
		next[length] = code << 1
		code = next[length] + counts[length]
	}
	if used := len(lengths) - counts[0]; code != 1<<maxCodeLength && (used > 1 || used != counts[1]) {
		return false
	}
	root, free := t[:1<<rootBits], 1<<rootBits
	for i := range root {
		root[i] = invalid
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		at, step, slots := int(bits.Reverse16(uint16(next[length]))>>(16-length)), 1<<length, root
		if next[length]++; length > rootBits {
			const size = 1 << (maxCodeLength - rootBits)
			link := &root[at%len(root)]
			if *link == invalid {
				*link, free = isOther|entry(free)<<16, free+size
			}
			at, step, slots = at>>rootBits, step>>rootBits, t[*link>>16:][:size]
		}
		for e := meaning(symbol) + entry(length)<<8 + entry(length); at < len(slots); at += step {
			slots[at] = e
		}
	}
	return true
}

func literalMeaning(symbol int) entry { return isLiteral | entry(symbol)<<16 }

func lengthMeaning(symbol int) entry {
	switch n := symbol - 257; {
	case symbol < 256:
		return literalMeaning(symbol)
	case symbol == 256:
		return endOfBlock
	case n < 8:
		return entry(n+3) << 16
	case n < 28:
		extra := n/4 - 1
		return entry((4+n%4)<<extra+3)<<16 | entry(extra)
	case n == 28:
		return 258 << 16
	}
	return invalid
}

func distanceMeaning(symbol int) entry {
	switch {
	case symbol < 4:
		return entry(symbol+1) << 16
	case symbol < 30:
		extra := symbol/2 - 1
		return entry((2+symbol%2)<<extra+1)<<16 | entry(extra)
	}
	return invalid
}
