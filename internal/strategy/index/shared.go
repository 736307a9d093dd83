package index

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Shared is open addressing for all workers at once. A new key is first stored
// under a number from an atomic counter and then published in a cell, so whoever
// finds the cell can read the key. A number whose key is never published stays
// unused. The zero Shared is empty.
//
// Workers wait for one another only when it grows, which they keep off for a
// whole batch by holding growth for reading.
type Shared struct {
	growth sync.RWMutex
	cells  []atomic.Uint64 // 32 bits of hash, lockBit, and a key's number + 1 or 0
	keys   key.Batch       // as long as there is room for
	used   []bool          // for each number

	_ [64]byte // keeps what every new key changes off the cache lines that every row reads
	// numbers and bytes count what has been handed out. Either may pass the room
	// that there is, which calls for growth.
	numbers, bytes atomic.Int64
}

// Protocol is how workers keep out of one another's way in the cells of a
// Shared. LockFree must not be used beside the others.
type Protocol int

const (
	// LockFree reads cells without a lock, and fills one by compare-and-swap.
	LockFree Protocol = iota
	// Spin locks each cell that it visits, and waits for one that is locked.
	Spin
	// Try is Spin that gives Refused rather than wait or probe far. It passes
	// over the rows that are Refused already.
	Try
)

// Refused stands for a number that Try did not get.
const Refused = 1<<32 - 1

// Assign sets ids[i] to the number of key i.
func (s *Shared) Assign(protocol Protocol, keys *key.Batch, ids []uint32) error {
	for row := 0; ; {
		if row = s.assignFrom(row, protocol, keys, ids); row == len(ids) {
			return nil
		}
		if err := s.grow(); err != nil {
			return err
		}
	}
}

// assignFrom returns the first row for which there was no room.
func (s *Shared) assignFrom(row int, protocol Protocol, keys *key.Batch, ids []uint32) int {
	s.growth.RLock()
	defer s.growth.RUnlock()
	if len(s.cells) == 0 {
		return row
	}
	for _, hash := range keys.Hashes[row:] {
		s.cell(hash).Load() // with no branch between them, these cache misses overlap
	}
	for ; row < len(ids); row++ {
		id, ok := uint32(Refused), true
		if protocol == LockFree {
			id, ok = s.numberLockFree(keys, uint32(row))
		} else if protocol == Spin || ids[row] != Refused {
			id, ok = s.numberLocking(keys, uint32(row), protocol == Spin)
		}
		if !ok {
			break
		}
		ids[row] = id
	}
	return row
}

func (s *Shared) cell(at uint64) *atomic.Uint64 { return &s.cells[at&uint64(len(s.cells)-1)] }

func cellFor(hash uint64, id uint32) uint64 { return hash>>32<<32 | uint64(id+1) }

// holds reports whether a full cell is that of the key.
func (s *Shared) holds(cell uint64, keys *key.Batch, row uint32) bool {
	return cell>>32 == keys.Hashes[row]>>32 && key.Equal(&s.keys, uint32(cell)-1, keys, row)
}

// store keeps a key under a new number, and returns the cell that would publish
// it, or 0 if there is no room.
func (s *Shared) store(keys *key.Batch, row uint32) uint64 {
	id, view := int(s.numbers.Add(1))-1, keys.Views[row]
	if id >= len(s.used) {
		return 0
	}
	if view.Len() > vector.MaxInline {
		end := int(s.bytes.Add(int64(view.Len())))
		if end > len(s.keys.Data) {
			return 0
		}
		copy(s.keys.Data[end-view.Len():end], keys.Bytes(int(row)))
		view = view.At(end - view.Len())
	}
	s.keys.Views[id], s.keys.Hashes[id] = view, keys.Hashes[row]
	return cellFor(keys.Hashes[row], uint32(id))
}

// grow makes room, unless another worker just has.
func (s *Shared) grow() error {
	s.growth.Lock()
	defer s.growth.Unlock()
	if bytes := int(s.bytes.Load()); bytes > len(s.keys.Data) {
		s.keys.Data = vector.Sized(s.keys.Data, 2*bytes)
	}
	numbers := s.Len()
	if numbers >= MaxKeys {
		return ErrFull
	}
	if numbers < len(s.used) {
		return nil
	}
	room := 1 << bits.Len(uint(numbers)|31)
	s.keys.Views, s.keys.Hashes = vector.Sized(s.keys.Views, room), vector.Sized(s.keys.Hashes, room)
	s.cells = make([]atomic.Uint64, 2*room)
	for id, used := range s.used {
		if used {
			at := s.keys.Hashes[id]
			for s.cell(at).Load() != 0 {
				at++
			}
			s.cell(at).Store(cellFor(s.keys.Hashes[id], uint32(id)))
		}
	}
	s.used = append(s.used, make([]bool, room-len(s.used))...)
	return nil
}

// Len returns a number above all that Assign has given.
func (s *Shared) Len() int { return int(s.numbers.Load()) }

// Size returns about how many bytes are in use.
func (s *Shared) Size() int {
	const perKey = 16 + 8 + 1 + 3*8 // a view, a hash, a flag, and two to four cells
	return perKey*s.Len() + int(s.bytes.Load())
}

// Keys returns the keys by number, once no worker assigns any more. Only those
// that InRange gives are meaningful.
func (s *Shared) Keys() *key.Batch { return &s.keys }

// InRange appends, in order, the numbers in use in one of so many equal ranges.
func (s *Shared) InRange(ids []uint32, part, parts int) []uint32 {
	n := min(s.Len(), len(s.used))
	for id := part * n / parts; id < (part+1)*n/parts; id++ {
		if s.used[id] {
			ids = append(ids, uint32(id))
		}
	}
	return ids
}
