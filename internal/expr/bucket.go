package expr

import (
	"math"
	"math/bits"
	"time"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	secondsPerDay = 24 * 60 * 60
	// maxBuckets bounds a dictionary of buckets. It holds two years of minutes.
	maxBuckets = 1 << 20
	firstSlots = 1 << 8
)

// bucketing is month(t) and its like. It cuts each time to a tick, which is a
// day, an hour or a minute, and finds the tick's bucket in a cache; only a tick
// that is new meets the calendar. The result is a code in a dictionary of buckets.
type bucketing struct {
	calendar
	column string
	clock  wallClock

	dict   *vector.Vector
	codes  map[int64]uint32 // by bucket
	slots  []slot           // by the low bits of the tick
	misses int

	ticks []int64
	out   vector.Vector
}

// slot is free while its code is 0, which is that of the missing bucket.
type slot struct {
	tick int64
	code uint32
}

func newBucketing(name, column string, zone *time.Location) kernel {
	return &bucketing{calendar: calendar{unit: name}, column: column, clock: wallClock{zone: zone}}
}

func (k *bucketing) apply(b *batch) *vector.Vector {
	in := b.args[0]
	if timeOfDay := in.Type == vector.Time; k.dict == nil || k.dict.Len() > maxBuckets || timeOfDay != k.timeOfDay {
		k.timeOfDay, k.dict, k.codes, k.slots = timeOfDay, k.newDict(), map[int64]uint32{}, make([]slot, firstSlots)
	}
	if k.timeOfDay && k.tickSeconds() == secondsPerDay {
		return k.refuse(b)
	}
	k.out.Make(k.dict.Type, vector.Codes, 0, b.rows)
	k.out.Dict = k.dict
	codes, slots := k.out.Codes, k.slots
	for i, tick := range k.cutToTicks(in) {
		s := slots[int(tick)&(len(slots)-1)]
		if s.tick != tick || s.code == 0 {
			if s.code = 0; !in.IsMissing(i) {
				s.code, slots = k.learn(tick), k.slots
			}
		}
		codes[i] = s.code
	}
	in.EachMissing(func(i int) { codes[i] = 0 })
	return &k.out
}

func (k *bucketing) refuse(b *batch) *vector.Vector {
	k.out.Make(k.dict.Type, k.dict.Layout, 0, b.rows)
	for i := range b.rows {
		if k.out.SetMissing(i); !b.args[0].IsMissing(i) {
			b.blame(&k.out, b.args[0], i, k.column, "is a time of day, which has no "+k.unit, "")
		}
	}
	return &k.out
}

func (k *bucketing) cutToTicks(in *vector.Vector) []int64 {
	ticks := vector.Sized(k.ticks[:0], in.Len())
	k.ticks = ticks
	if in.Layout != vector.Ints {
		for i := range ticks {
			if ticks[i] = 0; !in.IsMissing(i) {
				ticks[i] = floorDiv(k.wallSeconds(cellAt(in, i)), k.tickSeconds())
			}
		}
		return ticks
	}
	values, unit := in.Ints, k.tickSeconds()*exact.Pow10[in.Scale]
	if in.Type == vector.Instant {
		values = k.clock.showAll(in)
	}
	divideAll(ticks, values, unit)
	return ticks
}

func (k *bucketing) wallSeconds(c cell) int64 {
	seconds, _ := vector.SplitSeconds(c.number)
	if c.Type == vector.Instant {
		seconds += k.clock.offset(seconds)
	}
	return seconds
}

// divideAll is floorDiv for each value, by a multiplication that is at most one short.
func divideAll(out, values []int64, unit int64) {
	inverse := math.MaxUint64 / uint64(unit)
	out = out[:len(values)]
	for i, value := range values {
		negative := value >> 63
		quotient, _ := bits.Mul64(uint64(value^negative), inverse)
		out[i] = (int64(quotient) + bit(value^negative-int64(quotient)*unit >= unit)) ^ negative
	}
}

// learn returns the code of a tick that is not in the cache, and puts it there.
func (k *bucketing) learn(tick int64) uint32 {
	bucket := k.bucketOf(tick)
	code, ok := k.codes[bucket]
	if !ok {
		code = uint32(k.dict.Len())
		k.codes[bucket] = code
		k.appendBucket(k.dict, bucket)
	}
	if k.misses++; k.misses > 2*len(k.slots) && len(k.slots) < maxBuckets {
		k.slots, k.misses = make([]slot, 4*len(k.slots)), 0
	}
	k.slots[int(tick)&(len(k.slots)-1)] = slot{tick, code}
	return code
}
