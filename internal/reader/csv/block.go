package csv

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// BlockSize suits a Block. Larger ones leave the second-level cache between
	// reading and parsing; smaller ones let the cost of a system call show.
	BlockSize = 256 << 10
	// headroom is kept before a block's bytes for the start of its first row.
	headroom = 4 << 10
	// slack follows a block's rows, so that vector code can read past their end.
	slack = 2 * stride
)

// LongRowError says that the row after those of a Block is over the size limit.
type LongRowError struct{ scan.Fault }

// A Block is a stretch of a file that was cut without regard to its rows. Fill
// its Room, Survey it, Stitch it, and give it to a Parser. It can be reused.
type Block struct {
	// Offset is how many bytes lie in the rows of earlier blocks.
	Offset int64

	buffer []byte
	text   []byte // the bytes read, in buffer
	last   bool
	quoted bool    // whether there is a quote in text or lead
	head   int     // the end of text's first line, or 0 if it has none
	lines  int     // the end of its last line
	ends   rowEnds // from head
	lead   []byte  // what earlier blocks hold of the first row
	end    int     // the end of the last row in text
	joined []byte  // lead and text, if lead is longer than headroom
}

// Room returns the place for the block's next size bytes.
func (b *Block) Room(size int) []byte {
	if need := headroom + size + 2*slack; len(b.buffer) < need {
		b.buffer = make([]byte, need)
	}
	return b.buffer[headroom : headroom+size]
}

// Survey looks for row ends in the first n bytes of the block's Room. The last
// block of a file ends its last row, with a line break or without.
func (b *Block) Survey(d *Dialect, n int, last bool) {
	b.text, b.last, b.head = b.buffer[headroom:headroom+n], last, 0
	b.quoted = bytes.IndexByte(b.text, quote) >= 0
	lines := WholeLines(b.text)
	if b.lines = len(lines); b.lines == 0 || last {
		return
	}
	b.head = lineEnd(lines, 0)
	if b.ends = (rowEnds{outside: b.lines - b.head}); b.quoted {
		b.ends = d.findRowEnds(lines[b.head:])
	}
}

// rows returns the whole rows of a stitched block, with zeroed slack after them.
func (b *Block) rows() []byte {
	var rows []byte
	if len(b.lead) <= headroom {
		rows = b.buffer[headroom-len(b.lead) : headroom+b.end]
		copy(rows, b.lead)
	} else {
		b.joined = vector.Sized(b.joined[:0], len(b.lead)+b.end+2*slack)
		rows = append(append(b.joined[:0], b.lead...), b.text[:b.end]...)
	}
	if len(rows) > 0 && !isBreak(rows[len(rows)-1]) {
		rows = append(rows, '\n')
	}
	clear(rows[len(rows) : len(rows)+slack])
	return rows
}

// A Stitcher hands the row that is unfinished at the end of each block of a
// file on to the next. The zero value stands at the start of a row.
type Stitcher struct {
	offset  int64
	carry   []byte // the unfinished row
	checked int    // the start of carry's last line
	inside  bool   // whether that is inside quotes
}

// Stitch takes the next surveyed block. Its work is in proportion to a row,
// not to the block. After a LongRowError the block's own rows are still good.
func (s *Stitcher) Stitch(d *Dialect, b *Block) error {
	b.Offset, b.end, b.lead = s.offset, s.endOfRows(d, b), b.lead[:0]
	if b.end > 0 || b.last {
		b.lead, s.carry = s.carry, b.lead
		b.quoted = b.quoted || bytes.IndexByte(b.lead, quote) >= 0
		s.offset += int64(len(b.lead) + b.end)
	}
	if b.head > 0 {
		s.checked, s.inside = len(s.carry)+b.lines-b.end, b.end < b.lines
	}
	if s.carry = append(s.carry, b.text[b.end:]...); int64(len(s.carry)) > d.maxRowSize+1 {
		return &LongRowError{longRow(s.carry, d.maxRowSize)}
	}
	return nil
}

func (s *Stitcher) endOfRows(d *Dialect, b *Block) int {
	if b.last {
		return len(b.text)
	}
	if b.head == 0 {
		return 0
	}
	carried := len(s.carry) - s.checked
	line := append(s.carry, b.text[:b.head]...)
	s.carry, line = line[:len(s.carry)], line[s.checked:]
	switch {
	case d.lastRowEnd(line, s.inside) == carried+b.head:
		return b.head + b.ends.outside
	case b.ends.inside > 0:
		return b.head + b.ends.inside
	}
	return 0
}
