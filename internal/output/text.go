package output

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/groupby-dev/groupby/internal/vector"
)

// blockCells is how many cells are formatted together, few enough to stay in the cache.
const blockCells = 4096

// syntax is all that tells one text format from another.
type syntax struct {
	columns  []Column
	decimals int

	header, footer string
	leads          []string // what comes before each cell
	rowEnd         string
	skipFirst      int // how many bytes the first row of the file goes without

	isJSON bool
	// isPlain reports whether all of v's texts are written as they are. It may say no when in doubt.
	isPlain    func(v *vector.Vector) bool
	appendText func(dst, text []byte) []byte
}

// newSyntax returns a syntax for rows of cells with a separator between them.
func newSyntax(columns []Column, opts Options, rowStart, separator, rowEnd string) *syntax {
	s := &syntax{columns: columns, decimals: opts.Decimals, rowEnd: rowEnd}
	s.isPlain = func(*vector.Vector) bool { return false }
	for lead := rowStart; len(s.leads) < len(columns); lead = separator {
		s.leads = append(s.leads, lead)
	}
	return s
}

// names returns the row of column names.
func (s *syntax) names() string {
	var row []byte
	for i, column := range s.columns {
		row = s.appendText(append(row, s.leads[i]...), []byte(column.Name))
	}
	return string(row) + s.rowEnd
}

// textFile is a format that is written row by row as it comes.
type textFile struct {
	w       io.Writer
	syntax  *syntax
	started bool
}

func (f *textFile) newPiece() piece { return &textPiece{file: f, rows: rows{syntax: f.syntax}} }

func (f *textFile) finish() error {
	rest := f.syntax.footer
	if !f.started {
		rest = f.syntax.header + rest
	}
	_, err := io.WriteString(f.w, rest)
	return err
}

type textPiece struct {
	file *textFile
	rows rows
}

func (p *textPiece) encode(columns []*vector.Vector) error {
	p.rows.add(columns, func([]cells) {})
	return nil
}

func (p *textPiece) flush() error {
	f, text := p.file, p.rows.take()
	if !f.started {
		f.started, text = true, text[f.syntax.skipFirst:]
		if _, err := io.WriteString(f.w, f.syntax.header); err != nil {
			return err
		}
	}
	_, err := f.w.Write(text)
	return err
}

// rows is a buffer of formatted rows.
type rows struct {
	syntax *syntax
	text   []byte
	cells  []cells
	slots  []slot
}

// slot is a column's cells with the punctuation that follows each.
type slot struct {
	views []vector.View
	data  []byte
	after []byte // has a word of capacity
}

// take empties r. What it returns is good until the next add.
func (r *rows) take() []byte {
	text := r.text
	r.text = text[:0]
	return text
}

// add formats the rows, and shows each block of them to observe.
func (r *rows) add(columns []*vector.Vector, observe func([]cells)) {
	if r.cells == nil {
		r.cells, r.slots = make([]cells, len(columns)), make([]slot, len(columns))
	}
	total, step := columns[0].Len(), max(64, blockCells/len(columns)&^7)
	for start := 0; start < total; start += step {
		for i, v := range columns {
			r.cells[i].fill(v, start, min(start+step, total), &r.syntax.columns[i], r.syntax)
		}
		observe(r.cells)
		r.addBlock()
	}
}

// addBlock writes the start of each row as part of the end of the row before.
func (r *rows) addBlock() {
	rowRoom := 0
	for i := range r.slots {
		c, s := &r.cells[i], &r.slots[i]
		s.views, s.data, s.after = c.views, c.data, slices.Grow(s.after[:0], 8)
		if c.inQuotes {
			s.after = append(s.after, '"')
		}
		if i == len(r.slots)-1 {
			s.after = append(s.after, r.syntax.rowEnd...)
		}
		s.after = r.appendLead(s.after, (i+1)%len(r.slots))
		rowRoom += vector.MaxInline + max(8, len(s.after))
	}
	start := len(r.text)
	r.text = r.appendLead(r.text, 0)
	lead := len(r.text) - start
	r.text = join(r.text, r.slots, rowRoom)
	r.text = r.text[:len(r.text)-lead]
}

func (r *rows) appendLead(dst []byte, column int) []byte {
	dst = append(dst, r.syntax.leads[column]...)
	if r.cells[column].inQuotes {
		dst = append(dst, '"')
	}
	return dst
}

// join appends the slots' cells row by row. rowRoom is enough for a row of short cells.
func join(dst []byte, slots []slot, rowRoom int) []byte {
	at, count := len(dst), len(slots[0].views)
	dst = vector.Sized(dst, at+count*rowRoom)
	for row := range count {
		for i := range slots {
			s := &slots[i]
			view := &s.views[row]
			length := view.Len()
			if length <= vector.MaxInline {
				cell := (*[vector.MaxInline]byte)(dst[at:])
				binary.LittleEndian.PutUint32(cell[:], uint32(view.Head>>32))
				binary.LittleEndian.PutUint64(cell[4:], view.Tail)
			} else {
				dst = vector.Sized(dst, len(dst)+length)
				copy(dst[at:], s.data[view.Offset():][:length])
			}
			at += length
			if len(s.after) <= 8 {
				*(*[8]byte)(dst[at:]) = [8]byte(s.after[:8])
			} else {
				copy(dst[at:], s.after)
			}
			at += len(s.after)
		}
	}
	return dst[:at]
}
