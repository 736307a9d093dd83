package csv

import (
	"bytes"
	"errors"
	"io"
)

// firstLookBack is how far before a place the search for its row's start
// begins. It grows by lookBackGrowth for as long as the answer is in doubt.
const (
	firstLookBack  = 1 << 10
	lookBackGrowth = 16
)

// lastRowEnd returns where the last row that ends in lines does so, or 0.
// The lines begin either inside quotes or with a row.
func (s *syntax) lastRowEnd(lines []byte, inside bool) int {
	at, last, comment := 0, 0, !inside && s.isComment(lines)
	for at < len(lines) {
		if inside {
			if at = afterQuotes(lines, at); at < 0 {
				return last
			}
		}
		i := bytes.IndexByte(lines[at:], quote)
		if i < 0 {
			break
		}
		if end := lastLineEnd(lines[at : at+i]); end > 0 {
			last = at + end
			comment = s.isComment(lines[last:])
		}
		inside = !comment && s.opensField(lines[:at+i])
		at += i + 1
	}
	return len(lines)
}

// opensField reports whether a quote that follows before, outside quotes, is
// the first thing in its field.
func (s *syntax) opensField(before []byte) bool {
	end := len(before)
	for end > 0 && s.class[before[end-1]]&(padding|endsField) == padding {
		end--
	}
	return end == 0 || s.class[before[end-1]]&endsField != 0
}

// rowEnds is lastRowEnd for both ways in which lines can begin.
type rowEnds struct{ outside, inside int }

// findRowEnds reads as few of the lines as it can: in most text with quotes,
// the two readings fall into step within a row or two.
func (s *syntax) findRowEnds(lines []byte) rowEnds {
	for back := firstLookBack; back < len(lines); back *= lookBackGrowth {
		from := lineEnd(lines, len(lines)-back)
		if end := s.lastRowEnd(lines[from:], true); end > 0 && end == s.lastRowEnd(lines[from:], false) {
			return rowEnds{from + end, from + end}
		}
	}
	return rowEnds{s.lastRowEnd(lines, false), s.lastRowEnd(lines, true)}
}

// RowStart returns the start of the row that holds the byte at offset in body,
// which begins with a row. Readers that cut a file there need not agree on
// anything else. It reads backwards only as far as it must to be sure.
func (d *Dialect) RowStart(body io.ReaderAt, offset int64) (int64, error) {
	for back := int64(firstLookBack); back < offset; back *= lookBackGrowth {
		back = min(back, max(back/lookBackGrowth, d.maxRowSize)*2)
		if back >= offset {
			break
		}
		from, err := nextLine(body, offset-back, offset)
		if err != nil {
			return 0, err
		}
		outside, errOutside := d.follow(body, from, offset, false)
		inside, errInside := d.follow(body, from, offset, true)
		// A row over the limit is refused by whoever reads its start.
		_, tooLong := errors.AsType[*LongRowError](errInside)
		if errOutside == nil && (errInside == nil && inside == outside && inside > from || tooLong) {
			return outside, nil
		}
	}
	return d.follow(body, 0, offset, false)
}

// nextLine returns the start of the first line after from, or limit.
func nextLine(body io.ReaderAt, from, limit int64) (int64, error) {
	var window [firstLookBack]byte
	for ; from < limit-1; from += firstLookBack - 1 {
		text := window[:min(firstLookBack, limit-from)]
		if _, err := body.ReadAt(text, from); err != nil {
			return 0, err
		}
		if lines := WholeLines(text); len(lines) > 0 {
			return from + int64(lineEnd(lines, 0)), nil
		}
	}
	return limit, nil
}

// follow returns the end of the last row between from, the start of a line,
// and to; or from, if no row ends there.
func (d *Dialect) follow(body io.ReaderAt, from, to int64, inside bool) (int64, error) {
	stitcher, block := Stitcher{inside: inside}, new(Block)
	for at := from; at < to; at += BlockSize {
		room := block.Room(int(min(BlockSize, to-at)))
		if _, err := body.ReadAt(room, at); err != nil {
			return 0, err
		}
		block.Survey(d, len(room), false)
		if err := stitcher.Stitch(d, block); err != nil {
			return 0, err
		}
	}
	return from + stitcher.offset, nil
}
