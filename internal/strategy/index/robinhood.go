package index

import (
	"math/bits"

	"github.com/groupby-dev/groupby/internal/key"
)

// RobinHood is open addressing in which a key takes the place of any that is
// nearer to its own home slot. Homes rise with the hash, so the slots are in the
// order of the hashes, and of the keys where those tie. Probes do not wrap
// around: the array grows at its end instead. The zero RobinHood is empty.
type RobinHood struct {
	numbered
	slots []hashed // the last is always free
	homes int
}

type hashed struct {
	hash uint64
	id   uint32
	used bool
}

// share returns which of n equal ranges a hash is in.
func share(hash uint64, n int) int {
	high, _ := bits.Mul64(hash, uint64(n))
	return int(high)
}

// Assign implements Index.
func (r *RobinHood) Assign(keys *key.Batch, ids []uint32) error {
	if err := r.admit(len(ids)); err != nil {
		return err
	}
	for row := range ids {
		if 3*r.keys.Len() >= 2*r.homes {
			r.grow()
		}
		ids[row] = r.number(keys, uint32(row))
	}
	return nil
}

func (r *RobinHood) number(keys *key.Batch, row uint32) uint32 {
	hash := keys.Hashes[row]
	at := share(hash, r.homes)
	for ; r.slots[at].used && r.slots[at].hash <= hash; at++ {
		if held := r.slots[at]; held.hash == hash {
			if order := key.Compare(&r.keys, held.id, keys, row); order == 0 {
				return held.id
			} else if order > 0 {
				break
			}
		}
	}
	id := r.keys.Add(keys, int(row))
	for moving := (hashed{hash, id, true}); moving.used; at++ {
		moving = r.swap(at, moving)
	}
	return id
}

func (r *RobinHood) swap(at int, put hashed) (taken hashed) {
	if at == len(r.slots)-1 {
		r.slots = append(r.slots, hashed{})
	}
	taken, r.slots[at] = r.slots[at], put
	return taken
}

// grow needs no probing, since the keys keep their order.
func (r *RobinHood) grow() {
	const overflow = 64 // slots to spare, so that the end seldom moves the array
	old, at := r.slots, -1
	r.homes = max(2*r.homes, overflow)
	r.slots = make([]hashed, r.homes+overflow)
	for _, held := range old {
		if held.used {
			at = max(at+1, share(held.hash, r.homes))
			r.swap(at, held)
		}
	}
}

// InRange appends, in order, the numbers of the keys in one of so many equal
// ranges of hashes.
func (r *RobinHood) InRange(ids []uint32, part, parts int) []uint32 {
	lastHome := (part + 1) * r.homes / parts
	for at := part * r.homes / parts; at < len(r.slots) && (at <= lastHome || r.slots[at].used); at++ {
		if held := r.slots[at]; held.used && share(held.hash, parts) == part {
			ids = append(ids, held.id)
		}
	}
	return ids
}

// Size implements Index.
func (r *RobinHood) Size() int { return r.size() + 16*len(r.slots) }

// Reset implements Index.
func (r *RobinHood) Reset() {
	r.keys.Clear()
	clear(r.slots)
}
