package key

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/vector"
)

// IsValid reports whether b, read from outside, holds keys of so many parts.
func (b *Batch) IsValid(parts int) bool {
	if b.Layout != vector.Views || b.HasMissing() {
		return false
	}
	for i := range b.Views {
		if !isKey(b.Bytes(i), parts) {
			return false
		}
	}
	return true
}

func isKey(key []byte, parts int) bool {
	// Most keys have no high bytes but their separators.
	high, rest := 0, key
	for ; len(rest) >= 8; rest = rest[8:] {
		high += bits.OnesCount64(binary.LittleEndian.Uint64(rest) & 0x8080808080808080)
	}
	for _, c := range rest {
		high += int(c >> 7)
	}
	if high == parts-1 && (high == 0 || bytes.Count(key, []byte{separator}) == high) {
		return true
	}
	for ; parts > 1; parts-- {
		end := bytes.IndexByte(key, separator)
		if end < 0 || !isPart(key[:end]) {
			return false
		}
		key = key[end+1:]
	}
	return len(key) == 0 || parts == 1 && isPart(key)
}

func isPart(part []byte) bool {
	_, packed := Unpack(part)
	return packed || utf8.Valid(part) || len(part) == 1 && part[0] == missing
}

// SetLeadingParts sets b to the keys of src without their last part, hashed.
// It borrows the data of src.
func (b *Batch) SetLeadingParts(src *Batch) {
	b.Make(vector.Text, vector.Views, 0, src.Len())
	b.Data = src.Data
	for i, view := range src.Views {
		key := src.Bytes(i)
		length := max(bytes.LastIndexByte(key, separator), 0)
		if b.Views[i] = vector.ViewOf(key, 0, length); length > vector.MaxInline {
			b.Views[i] = b.Views[i].At(view.Offset())
		}
	}
	b.Hash()
}
