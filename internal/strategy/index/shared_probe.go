package index

import (
	"runtime"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/key"
)

const (
	lockBit = 1 << 31
	// longProbe is where Try gives up. Few keys are so far from home in a table half full.
	longProbe = 8
	// spins outlast any holder of a cell that is running.
	spins = 100
)

// numberLockFree reports false if the key is new and there is no room for it.
func (s *Shared) numberLockFree(keys *key.Batch, row uint32) (uint32, bool) {
	var stored uint64
	for at := keys.Hashes[row]; ; at++ {
		cell := s.cell(at)
		if cell.Load() == 0 {
			if stored == 0 {
				if stored = s.store(keys, row); stored == 0 {
					return 0, false
				}
			}
			if cell.CompareAndSwap(0, stored) {
				return s.published(stored), true
			}
		}
		if held := cell.Load(); s.holds(held, keys, row) {
			return uint32(held) - 1, true
		}
	}
}

// numberLocking reports false if the key is new and there is no room for it.
func (s *Shared) numberLocking(keys *key.Batch, row uint32, patient bool) (uint32, bool) {
	for probe := uint64(0); patient || probe < longProbe; probe++ {
		cell := s.cell(keys.Hashes[row] + probe)
		held, locked := lock(cell, patient)
		if !locked {
			break
		}
		if held == 0 {
			stored := s.store(keys, row)
			if cell.Store(stored); stored == 0 {
				return 0, false
			}
			return s.published(stored), true
		}
		if cell.Store(held); s.holds(held, keys, row) {
			return uint32(held) - 1, true
		}
	}
	return Refused, true
}

// lock returns what a cell holds. Storing to the cell unlocks it.
func lock(cell *atomic.Uint64, patient bool) (held uint64, locked bool) {
	for tries := 1; ; tries++ {
		held = cell.Load()
		if locked = held&lockBit == 0 && cell.CompareAndSwap(held, held|lockBit); locked || !patient {
			return held, locked
		}
		if tries%spins == 0 {
			runtime.Gosched()
		}
	}
}

// published records that a stored key has got a cell, and returns its number.
func (s *Shared) published(cell uint64) uint32 {
	id := uint32(cell) - 1
	s.used[id] = true
	return id
}
