package reader

import (
	"math"
	"math/bits"
)

// share is the bytes of one file that fall to this shard. What cannot be cut
// there, be it a row, a row group or a compressed file, goes to one side whole.
type share struct{ from, to int64 }

var everything = share{0, math.MaxInt64}

func (s share) isEmpty() bool { return s.from >= s.to }

// shares lays the files end to end and cuts that length into equal shards, so
// that a shard has whole files, and at most two parts of files.
func (in *Input) shares() []share {
	shares := make([]share, len(in.entries))
	shard, shards := int64(in.opts.Shard), int64(in.opts.Shards)
	if shard == 0 {
		shard, shards = 1, 1
	}
	var total, start int64
	for _, entry := range in.entries {
		total += max(entry.Size, 0)
	}
	from, to := scaled(total, shard-1, shards), scaled(total, shard, shards)
	for i, entry := range in.entries {
		switch size := entry.Size; {
		case size <= 0 && int64(i)%shards == shard-1:
			shares[i] = everything
		case size > 0 && from < start+size && to > start:
			shares[i] = share{max(from-start, 0), to - start}
			if to >= start+size {
				shares[i].to = everything.to
			}
		}
		start += max(entry.Size, 0)
	}
	return shares
}

// scaled returns total*part/whole, for a part no greater than the whole.
func scaled(total, part, whole int64) int64 {
	high, low := bits.Mul64(uint64(total), uint64(part))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return int64(quotient)
}
