package index

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/vector"
)

// rank is what an ordered index holds of a key: enough to settle most
// comparisons without a visit to the key itself.
type rank struct {
	prefix uint64 // the first bytes, padded with zeros
	length uint32
	id     uint32 // the key's place in its batch
}

const prefixBytes = 8

func rankOf(keys *key.Batch, id uint32) rank {
	view := keys.Views[id]
	first, _ := view.Words()
	if view.Len() > vector.MaxInline {
		first = binary.LittleEndian.Uint64(keys.Data[view.Offset():])
	}
	return rank{bits.ReverseBytes64(first), uint32(view.Len()), id}
}

// compareRanks orders a key of aKeys and one of bKeys by their bytes.
func compareRanks(aKeys *key.Batch, a rank, bKeys *key.Batch, b rank) int {
	switch {
	case a.prefix < b.prefix:
		return -1
	case a.prefix > b.prefix:
		return 1
	case min(a.length, b.length) <= prefixBytes:
		return int(a.length) - int(b.length)
	}
	return key.Compare(aKeys, a.id, bKeys, b.id)
}
