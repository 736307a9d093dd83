package aggregate

import (
	"maps"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Shelf keeps blocks of bytes outside a Set's memory.
type Shelf interface {
	Put(block []byte) error
	Each(visit func(block []byte) error) error
}

// heavyShare is the part of a bag, as a divisor, that makes a group worth shelving.
const heavyShare = 16

// shelvedRows bounds a block on a shelf, and so the memory for reading it back.
const shelvedRows = 1 << 15

// Shelve moves the values of the heaviest groups to shelves, since no division
// of the groups would make those fit in memory. After it the set can be
// finalized, but Export would leave the shelved values out.
func (s *Set) Shelve(newShelf func() Shelf) error {
	for _, a := range s.accumulators {
		if b, ok := a.(*bag); ok {
			if err := b.shelve(newShelf); err != nil {
				return err
			}
		}
	}
	return nil
}

// shelvedGroup is the part of a group's values that lies on a shelf.
type shelvedGroup struct {
	shelf Shelf
	count int64
}

func (b *bag) shelve(newShelf func() Shelf) error {
	if b.shelved == nil {
		b.shelved = map[uint32]*shelvedGroup{}
	}
	b.starts = b.starts[:0]
	b.sortByGroup()
	starts, heavy := slices.Clone(b.starts), len(b.ids)/heavyShare
	b.clearLog()
	var block []byte
	for id := range uint32(b.groups) {
		start, end := starts[id], starts[id+1]
		if end-start <= heavy {
			if values := b.grouped.Slice(start, end); end > start {
				b.add(id, &values)
			}
			continue
		}
		if b.shelved[id] == nil {
			b.shelved[id] = &shelvedGroup{shelf: newShelf()}
		}
		b.shelved[id].count += int64(end - start)
		for ; start < end; start += shelvedRows {
			values := b.grouped.Slice(start, min(start+shelvedRows, end))
			block = encodeValues(block[:0], &values)
			if err := b.shelved[id].shelf.Put(block); err != nil {
				return err
			}
		}
	}
	return nil
}

// each visits the shelved values and the rest, each with its rough key as unsigned.
func (g *shelvedGroup) each(rest *vector.Vector, visit func(n exact.Number, key uint64)) error {
	visitAll := func(values *vector.Vector) {
		for i := range values.Len() {
			n := values.Number(i)
			visit(n, uint64(roughKey(n))^1<<63)
		}
	}
	visitAll(rest)
	var values vector.Vector
	return g.shelf.Each(func(block []byte) error {
		if !decodeValues(block, &values) {
			return ErrState
		}
		visitAll(&values)
		return nil
	})
}

func (g *shelvedGroup) neighbours(rest *vector.Vector, rank int64, both bool) (low, high exact.Number, err error) {
	if low, err = g.atRank(rest, rank); err != nil || !both {
		return low, low, err
	}
	high, err = g.atRank(rest, rank+1)
	return low, high, err
}

// atRank finds the rough key of a rank 16 bits a pass, until few enough values
// share what it has found to count them one by one.
func (g *shelvedGroup) atRank(rest *vector.Vector, rank int64) (exact.Number, error) {
	const digitBits = 16
	var prefix uint64
	unknown := uint(64)
	counts := make([]int64, 1<<digitBits)
	for left := int64(shelvedRows + 1); unknown > 0 && left > shelvedRows; {
		clear(counts)
		err := g.each(rest, func(_ exact.Number, key uint64) {
			if key>>unknown == prefix {
				counts[uint16(key>>(unknown-digitBits))]++
			}
		})
		if err != nil {
			return exact.Number{}, err
		}
		digit := 0
		for ; rank >= counts[digit]; digit++ {
			rank -= counts[digit]
		}
		prefix, unknown, left = prefix<<digitBits|uint64(digit), unknown-digitBits, counts[digit]
	}
	candidates := map[exact.Number]int64{}
	err := g.each(rest, func(n exact.Number, key uint64) {
		if key>>unknown == prefix {
			candidates[n]++
		}
	})
	for _, n := range slices.SortedFunc(maps.Keys(candidates), compareValues) {
		if rank -= candidates[n]; rank < 0 {
			return n, err
		}
	}
	return exact.Number{}, err
}
