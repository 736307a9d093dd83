package vector

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/groupby-dev/groupby/internal/exact"
)

// MaxInline is the longest text that a View holds itself.
const MaxInline = 12

// View is Arrow's string view as two words. Head is the length, then the first
// four bytes. Tail is the next eight, padded with zeros, or for longer text a
// buffer number (0) and an offset into Vector.Data. Short texts are therefore
// equal exactly when their views are. The zero View is the empty text.
type View struct{ Head, Tail uint64 }

// Len returns the length of the text in bytes.
func (w View) Len() int { return int(uint32(w.Head)) }

// Offset returns where a text of over MaxInline bytes starts in its data.
func (w View) Offset() int { return int(bits.RotateLeft64(w.Tail, 32)) }

// At returns the view of the same long text at another offset.
func (w View) At(offset int) View {
	return View{Head: w.Head, Tail: bits.RotateLeft64(uint64(offset), 32)}
}

// Words returns the bytes of a short text, eight and then four, zero-padded.
func (w View) Words() (first, second uint64) { return w.Head>>32 | w.Tail<<32, w.Tail >> 32 }

// InlineView is the inverse of View.Words.
func InlineView(first, second uint64, length int) View {
	return View{Head: uint64(length) | first<<32, Tail: first>>32 | second<<32}
}

// Bytes returns the text without copying it: short text stays in w.
func (w *View) Bytes(data []byte) []byte {
	n := w.Len()
	if n <= MaxInline {
		return (*[16]byte)(unsafe.Pointer(w))[4 : 4+n]
	}
	return data[w.Offset():][:n]
}

// LongRows returns, in the memory of rows, those whose text is not in its view.
// It has no branch, which a mix of long and short would make unpredictable.
func LongRows(rows []uint32, views []View) []uint32 {
	rows = Sized(rows[:0], len(views))
	n := 0
	for row, view := range views {
		rows[n] = uint32(row)
		n += int(uint(MaxInline-view.Len()) >> 63)
	}
	return rows[:n]
}

// inlineMasks keeps the bytes of a view that a text of each length uses.
var inlineMasks = [16]View{
	{0, 0}, {0xff << 32, 0}, {0xffff << 32, 0}, {0xffffff << 32, 0}, {0xffffffff << 32, 0},
	{0xffffffff << 32, 1<<8 - 1}, {0xffffffff << 32, 1<<16 - 1}, {0xffffffff << 32, 1<<24 - 1},
	{0xffffffff << 32, 1<<32 - 1}, {0xffffffff << 32, 1<<40 - 1}, {0xffffffff << 32, 1<<48 - 1},
	{0xffffffff << 32, 1<<56 - 1}, {0xffffffff << 32, 1<<64 - 1}, {0xffffffff << 32, 0},
}

// ZerosView returns the view of that many of the digit 0, up to MaxInline.
func ZerosView(length int) View {
	mask := &inlineMasks[length&15]
	return View{uint64(length) | exact.ASCIIZeros&mask.Head, exact.ASCIIZeros & mask.Tail}
}

// PaddedView is ViewOf for a caller that has MaxInline bytes of capacity in
// data from offset on. It has no unpredictable branch and inlines.
func PaddedView(data []byte, offset, length int) View {
	text := (*[MaxInline]byte)(data[offset : offset+MaxInline])
	mask := &inlineMasks[min(length, MaxInline+1)&15]
	tail := binary.LittleEndian.Uint64(text[4:]) & mask.Tail
	if length > MaxInline {
		tail = bits.RotateLeft64(uint64(offset), 32)
	}
	return View{uint64(length) | uint64(binary.LittleEndian.Uint32(text[:]))<<32&mask.Head, tail}
}

// ViewOf returns the view of data[offset:offset+length].
func ViewOf(data []byte, offset, length int) View {
	if cap(data)-offset >= MaxInline {
		return PaddedView(data, offset, length)
	}
	var padded [MaxInline]byte
	copy(padded[:], data[offset:offset+length])
	return PaddedView(padded[:], 0, length)
}
