package csv

import (
	"bytes"
	"fmt"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// A chunk and the starts of its fields should stay in the first-level
	// cache, but it must hold several rows, as the last is scanned twice.
	minChunk     = 16 << 10
	maxChunk     = 1 << 20
	minChunkRows = 8
)

// Column is one field of a batch's rows, as text: trimmed, unescaped and in
// NFC, with empty text missing.
type Column struct {
	Vector vector.Vector
	// Faults are the rows that are not UTF-8, and so have been made missing.
	Faults []scan.Fault
}

// BadRow is a row that cannot be split into the header's columns.
type BadRow struct {
	Start, End int
	Fault      scan.Fault
}

// A Parser turns the rows of a Block into batches. The zero value is ready for
// Reset. Its exported fields describe the batch made by the last call of Next.
type Parser struct {
	Columns []Column
	Starts  []uint32 // of each row, in Text
	Bad     []BadRow
	// Empty counts, since Reset, the empty rows that were passed over but could
	// be rows of missing values.
	Empty int64

	*Dialect
	kernels *kernels
	fields  []int
	text    []byte // the block's rows
	data    []byte // text, slack, then fields that had to be rewritten
	quoted  bool
	at      int
	lines   int64 // if there are no quotes
	chunk   int
	saw     int // in the chunk
	starts  []uint32
	odd     []uint32
	normal  *normalTexts
}

// Reset starts on a stitched block, of whose rows the given fields are wanted.
func (p *Parser) Reset(d *Dialect, fields []int, b *Block) {
	p.Dialect, p.fields, p.text, p.quoted = d, fields, b.rows(), b.quoted
	p.data, p.at, p.lines, p.Empty = p.text[:len(p.text)+slack], 0, 0, 0
	p.Columns, p.chunk = vector.Sized(p.Columns, len(fields)), max(p.chunk, minChunk)
	if p.kernels == nil {
		p.kernels = &fastest
	}
}

// Text returns the rows of the block, as they were written.
func (p *Parser) Text() []byte { return p.text }

// Lines returns how many lines the block has, once Next has returned false.
func (p *Parser) Lines() int64 {
	if p.quoted {
		return CountLines(p.text)
	}
	return p.lines
}

// RowEnd returns where the row that starts at start in Text ends.
func (p *Parser) RowEnd(start int) int {
	p.odd, _ = p.splitRow(p.text, start, p.odd[:0])
	return int(p.odd[len(p.odd)-1])
}

// Next makes a batch of at most limit rows. It returns false at the block's end.
func (p *Parser) Next(limit int) bool {
	if p.at == len(p.text) {
		return false
	}
	p.Starts, p.Bad, p.data = p.Starts[:0], p.Bad[:0], p.data[:len(p.text)+slack]
	for i := range p.Columns {
		p.Columns[i].Vector.Reset(vector.Text, vector.Views, 0)
		p.Columns[i].Faults = p.Columns[i].Faults[:0]
	}
	// Stopping short of the limit spares scanning a chunk for only a few rows.
	for gained := 0; p.at < len(p.text) && len(p.Starts)+gained < limit; {
		before := len(p.Starts)
		p.parseChunk(limit - before)
		gained = len(p.Starts) - before
	}
	for i := range p.Columns {
		p.Columns[i].Vector.Data = p.data
	}
	return true
}

// parseChunk adds up to room rows to the batch.
func (p *Parser) parseChunk(room int) {
	size := min(p.chunk, (len(p.text)-p.at+stride-1)/stride*stride)
	chunk := p.data[p.at : p.at+size]
	if p.whitespace || len(p.comment) > 0 && bytes.Contains(chunk, p.comment) {
		p.parseSlowly(size, room)
		return
	}
	p.starts = vector.Sized(p.starts[:0], 1+size+stride)
	p.starts[0] = uint32(p.at)
	fields, rows, saw := p.kernels.scan(chunk, uint32(p.at), p.separator, p.starts[1:])
	if rows < minChunkRows && size == p.chunk && size < maxChunk {
		p.chunk *= 2
	}
	if rows == 0 || saw&sawStray != 0 {
		p.parseSlowly(size, room)
		return
	}
	if p.saw = saw; saw&sawNonASCII != 0 && p.kernels.simpleText(chunk) {
		p.saw &^= sawNonASCII
	}
	if !p.takeRegular(p.starts[:1+fields], rows, room) {
		p.takeIrregular(p.starts[:1+fields], min(rows, room))
	}
}

// takeRegular takes a scanned chunk if all its rows are plainly good. If every
// width-th field ends a row, and that accounts for all the row ends, then every
// row has width fields.
func (p *Parser) takeRegular(starts []uint32, rows, room int) bool {
	if rows*p.width >= len(starts) || int64(p.chunk) > p.maxRowSize {
		return false
	}
	before := len(p.Starts)
	p.Starts = vector.Sized(p.Starts, before+rows)
	if p.kernels.regularRows(p.Starts[before:], p.data, starts, p.width, &p.class) < rows || !p.sparesAreEmpty(starts, rows) {
		p.Starts = p.Starts[:before]
		return false
	}
	rows = min(rows, room)
	p.Starts, p.at = p.Starts[:before+rows], int(starts[rows*p.width])
	p.lines += int64(rows)
	p.extract(starts[:rows*p.width+1])
	return true
}

// sparesAreEmpty reports whether the rows hold nothing beyond the header's width.
func (p *Parser) sparesAreEmpty(starts []uint32, rows int) bool {
	for field := len(p.Names); field < p.width; field++ {
		for i := field; i < rows*p.width; i += p.width {
			if from, to, _ := p.content(p.text, int(starts[i]), int(starts[i+1]), true); from < to {
				return false
			}
		}
	}
	return true
}

// takeIrregular takes the good rows of a scanned chunk, in runs.
func (p *Parser) takeIrregular(starts []uint32, rows int) {
	run, first := 0, 0
	for range rows {
		last := first + 1
		for p.text[starts[last]-1] == p.separator {
			last++
		}
		if !p.admit(starts[first:last+1], wellFormed) {
			p.extract(starts[run : first+1])
			run = last
		}
		first = last
	}
	p.extract(starts[run : first+1])
}

// parseSlowly takes up to room rows that start in the next size bytes.
func (p *Parser) parseSlowly(size, room int) {
	p.saw = sawStray | sawEscape | sawNonASCII
	p.starts = append(p.starts[:0], uint32(p.at))
	for end := min(p.at+size, len(p.text)); p.at < end && room > 0; room-- {
		first := len(p.starts) - 1
		var kind rowKind
		if p.starts, kind = p.splitRow(p.text, p.at, p.starts); !p.admit(p.starts[first:], kind) {
			p.extract(p.starts[:first+1])
			p.starts = append(p.starts[:0], uint32(p.at))
		}
	}
	p.extract(p.starts)
}

// admit moves past the row with the given starts, and reports whether it is data.
func (p *Parser) admit(starts []uint32, kind rowKind) bool {
	width := len(starts) - 1
	start, end := int(starts[0]), int(starts[width])
	row := p.text[start:end]
	p.at = end
	p.lines++
	var fault scan.Fault
	switch {
	case int64(len(row)) > p.maxRowSize && int64(len(bytes.TrimRight(row, "\r\n"))) > p.maxRowSize:
		fault = longRow(row, p.maxRowSize)
	case kind == commentLine:
		return false
	case kind == unclosedQuote:
		fault.Problem = "has a quote that is never closed"
	case kind == textAfterQuote:
		fault.Problem = `has text after a closing quote (a quote inside quotes is written "")`
	case p.isEmpty(row) && (width != p.width || !p.keepEmpty):
		if width == p.width {
			p.Empty++
		}
		return false
	case width != p.width || !p.sparesAreEmpty(starts, 1):
		if fault = p.wrongWidth(width); bytes.HasPrefix(row, []byte("```")) {
			fault = scan.Fault{Problem: "is a Markdown code fence, not a row", Remedy: "take it out of the file"}
		}
	default:
		p.Starts = append(p.Starts, uint32(start))
		return true
	}
	fault.Text = excerpt(row)
	p.Bad = append(p.Bad, BadRow{start, end, fault})
	return false
}

func (d *Dialect) wrongWidth(width int) scan.Fault {
	fields := fmt.Sprintf("%d fields", width)
	switch {
	case width == 1:
		fields = "1 field"
	case width > maxColumns:
		fields = fmt.Sprintf("over %d fields", maxColumns)
	}
	switch {
	case width == d.width:
		return scan.Fault{Problem: fmt.Sprintf("has text beyond the header's %d fields", len(d.Names))}
	case d.width > len(d.Names):
		return scan.Fault{Problem: fmt.Sprintf("has %s where other rows have %d", fields, d.width)}
	case d.width == 1:
		return scan.Fault{Problem: fmt.Sprintf("has %s, not 1", fields), Remedy: "if the file has one column, say so with --delimiter ';'"}
	}
	return scan.Fault{Problem: fmt.Sprintf("has %s, not %d", fields, d.width)}
}

// excerpt returns enough of a row for a message.
func excerpt(row []byte) string {
	const enough = 200
	return string(bytes.TrimRight(row[:min(len(row), enough)], "\r\n"))
}
