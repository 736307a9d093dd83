package output

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/klauspost/compress/s2"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// pageRows keeps a page in the cache from its encoding to its compression.
const pageRows = 1 << 14

// columnChunk is the encoded pages of one column of a Parquet row group.
type columnChunk struct {
	dictionary []byte // plain values
	entries    int    // 0 if there is no dictionary
	packed     []byte // the compressed data pages
	pages      []dataPage
	missing    int
}

type dataPage struct{ start, end, rows, plainSize int }

// pageEncoder sees every value as two words: a text's view, or another value's bits.
type pageEncoder struct {
	dictionary dictionary
	present    []vector.View
	plain      []byte
}

func (e *pageEncoder) encode(chunk *columnChunk, s *stored) error {
	values := e.presentValues(s)
	chunk.entries, chunk.packed, chunk.pages, chunk.missing = 0, chunk.packed[:0], chunk.pages[:0], s.rows.Len()-len(values)
	if s.column.storage != asBool && e.dictionary.build(values, s.rows.Data, s.column.storage == asText) {
		chunk.entries = len(e.dictionary.entries)
		chunk.dictionary = appendPlain(chunk.dictionary[:0], e.dictionary.entries, s)
	}
	first := 0
	for start := 0; start < s.rows.Len(); start += pageRows {
		end := min(start+pageRows, s.rows.Len())
		last := first + end - start - countMissing(s.rows, start, end)
		e.plain = appendLevels(e.plain[:0], s.rows, start, end)
		if chunk.entries > 0 {
			e.plain = appendCodes(e.plain, e.dictionary.codes[first:last], chunk.entries)
		} else {
			e.plain = appendPlain(e.plain, values[first:last], s)
		}
		// Page sizes are 32-bit, and compression can add a little.
		if len(e.plain) > math.MaxInt32-1<<20 {
			return textTooLong(s.column)
		}
		chunk.addPage(e.plain, end-start)
		first = last
	}
	return nil
}

// presentValues leaves out the missing rows, as Parquet does.
func (e *pageEncoder) presentValues(s *stored) []vector.View {
	values := s.rows.Views
	if s.column.storage != asText {
		values = vector.Cast[vector.View](s.bits)
	}
	if !s.rows.HasMissing() {
		return values
	}
	s.rows.FillValid()
	e.present = e.present[:0]
	for i, value := range values {
		if !s.rows.IsMissing(i) {
			e.present = append(e.present, value)
		}
	}
	return e.present
}

func (c *columnChunk) addPage(plain []byte, rows int) {
	start := len(c.packed)
	c.packed = vector.Sized(c.packed, start+s2.MaxEncodedLen(len(plain)))
	end := start + len(s2.EncodeSnappy(c.packed[start:], plain))
	c.packed, c.pages = c.packed[:end], append(c.pages, dataPage{start, end, rows, len(plain)})
}

// appendLevels appends the definition levels, 1 for a row that is present,
// behind their length: one run, or the validity bitmap as it is.
func appendLevels(dst []byte, v *vector.Vector, start, end int) []byte {
	at := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	if v.HasMissing() {
		bitmap := v.Valid[start/8 : (end+7)/8]
		dst = append(appendPackedHeader(dst, len(bitmap)), bitmap...)
	} else {
		dst = append(binary.AppendUvarint(dst, uint64(end-start)<<1), 1)
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(len(dst)-at-4))
	return dst
}

// appendPackedHeader starts a bit-packed run of some groups of eight values.
func appendPackedHeader(dst []byte, groups int) []byte {
	return binary.AppendUvarint(dst, uint64(groups)<<1|1)
}

// appendCodes appends dictionary codes as one bit-packed run, and leaves repeats to snappy.
func appendCodes(dst []byte, codes []uint16, entries int) []byte {
	width, groups := max(1, bits.Len(uint(entries-1))), (len(codes)+7)/8
	if dst = append(dst, byte(width)); groups == 0 {
		return dst
	}
	dst = appendPackedHeader(dst, groups)
	at, end := len(dst), len(dst)+groups*width
	dst = vector.Sized(dst, end+8)
	var held uint64
	filled := 0
	for _, code := range codes {
		held |= uint64(code) << (filled & 63)
		if filled += width; filled >= 32 {
			binary.LittleEndian.PutUint32(dst[at:], uint32(held))
			at, held, filled = at+4, held>>32, filled-32
		}
	}
	clear(dst[at:])
	binary.LittleEndian.PutUint32(dst[at:], uint32(held))
	return dst[:end]
}

func appendPlain(dst []byte, values []vector.View, s *stored) []byte {
	switch s.column.storage {
	case asText:
		for _, view := range values {
			dst = appendText(binary.LittleEndian.AppendUint32(dst, uint32(view.Len())), view, s.rows.Data)
		}
		return dst
	case asDecimal:
		for _, value := range vector.Cast[exact.Int128](values) {
			dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(value.Hi)), value.Lo)
		}
		return dst
	}
	return appendFixed(dst, vector.Cast[exact.Int128](values), s.column)
}
