package collate

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/vector"
)

// A Sorter holds the sort keys of some rows, for one worker.
type Sorter struct {
	keys    []byte
	starts  []int
	printed []byte
	words   []uint64

	entries, spare []entry
	counts         []uint32
	order          []uint32
}

// entry is a row and the eight bytes of its key that are being sorted on.
type entry struct {
	word uint64
	row  uint32
}

// Encode makes the sort keys of the flat columns' rows.
func (s *Sorter) Encode(terms []Term, columns []*vector.Vector, rows int) {
	keys := s.keys[:0]
	s.starts = vector.Sized(s.starts[:0], rows+1)
	for row := range rows {
		s.starts[row] = len(keys)
		for i := range terms {
			keys = terms[i].appendKey(keys, columns[terms[i].Column], row, &s.printed)
		}
	}
	s.starts[rows] = len(keys)
	s.keys = append(keys, make([]byte, 8)...)
}

// Key returns a row's sort key, which lasts until the next Encode.
func (s *Sorter) Key(row int) []byte { return s.keys[s.starts[row]:s.starts[row+1]] }

// Word returns the eight bytes of a key from depth on as a number, padded with zeros.
func Word(key []byte, depth int) uint64 {
	if depth >= len(key) {
		return 0
	}
	if cap(key)-depth < 8 {
		var padded [8]byte
		copy(padded[:], key[depth:])
		return binary.BigEndian.Uint64(padded[:])
	}
	unused := 8 * max(depth+8-len(key), 0) & 63
	return binary.BigEndian.Uint64(key[depth:depth+8]) >> unused << unused
}

// Sort returns the numbers of the encoded rows in order. They last until the next call.
func (s *Sorter) Sort() []uint32 {
	s.number(len(s.starts) - 1)
	s.sortFrom(s.entries, 0)
	return s.sorted()
}

// Order is Encode and Sort, for a caller that needs no keys.
func (s *Sorter) Order(terms []Term, columns []*vector.Vector) []uint32 {
	words, ok := s.Wholes(terms, columns)
	if !ok {
		s.Encode(terms, columns, columns[0].Len())
		return s.Sort()
	}
	s.number(len(words))
	for row, word := range words {
		s.entries[row].word = word
	}
	s.sortWords(s.entries)
	return s.sorted()
}

func (s *Sorter) number(rows int) {
	s.entries, s.spare = vector.Sized(s.entries[:0], rows), vector.Sized(s.spare[:0], rows)
	for row := range s.entries {
		s.entries[row].row = uint32(row)
	}
}

func (s *Sorter) sorted() []uint32 {
	s.order = vector.Sized(s.order[:0], len(s.entries))
	for i, e := range s.entries {
		s.order[i] = e.row
	}
	return s.order
}

// sortFrom sorts entries whose keys agree before depth.
func (s *Sorter) sortFrom(entries []entry, depth int) {
	var varying uint64
	for ; varying == 0; depth += 8 {
		longest := 0
		for i := range entries {
			key := s.Key(int(entries[i].row))
			entries[i].word, longest = Word(key, depth), max(longest, len(key))
			varying |= entries[i].word ^ entries[0].word
		}
		if longest <= depth {
			return
		}
	}
	if varying&^lowNibbles == 0 && len(entries) > fewEntries {
		squeeze(entries)
	}
	s.sortWords(entries)
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].word == entries[start].word {
			end++
		}
		if end-start > 1 {
			s.sortFrom(entries[start:end], depth)
		}
	}
}

const lowNibbles = 0x0f0f0f0f0f0f0f0f

// squeeze keeps only the low half of each byte, which is all that differs among
// digits, so that a radix pass takes in twice as many.
func squeeze(entries []entry) {
	for i := range entries {
		word := entries[i].word & lowNibbles
		word = (word | word>>4) & 0x00ff00ff00ff00ff
		word = (word | word>>8) & 0x0000ffff0000ffff
		entries[i].word = (word | word>>16) & 0xffffffff
	}
}

const (
	// fewEntries is where insertion beats another radix pass.
	fewEntries = 16
	// maxRadixBits keeps the counts in cache, beside the entries.
	maxRadixBits = 16
)

// sortWords divides the range that the words span into buckets, and sorts each.
func (s *Sorter) sortWords(entries []entry) {
	if len(entries) <= fewEntries {
		insertionSort(entries)
		return
	}
	low, high := entries[0].word, entries[0].word
	for _, e := range entries {
		low, high = min(low, e.word), max(high, e.word)
	}
	if low == high {
		return
	}
	shift := uint(max(bits.Len64(high-low)-min(bits.Len(uint(len(entries)))+1, maxRadixBits), 0)) & 63
	base := len(s.counts)
	s.counts = vector.Sized(s.counts, base+int((high-low)>>shift)+1)
	ends := s.counts[base:]
	clear(ends)
	for _, e := range entries {
		ends[(e.word-low)>>shift]++
	}
	total := uint32(0)
	for i, count := range ends {
		ends[i], total = total, total+count
	}
	for _, e := range entries {
		end := &ends[(e.word-low)>>shift]
		s.spare[*end] = e
		*end++
	}
	copy(entries, s.spare)
	if shift > 0 {
		start := uint32(0)
		for _, end := range ends {
			if end-start > fewEntries {
				s.sortWords(entries[start:end])
			}
			start = end
		}
		insertionSort(entries) // of the small buckets, all at once
	}
	s.counts = s.counts[:base]
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].word > e.word; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
