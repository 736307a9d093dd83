package output

import (
	"encoding/binary"
	"io"

	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// blockCells is how many cells are formatted together, few enough to stay in the cache.
	blockCells = 4096
	// shortPunctuation is how much punctuation is copied in one move.
	shortPunctuation = 16
	cellRoom         = vector.MaxInline + shortPunctuation
)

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
	after []byte
	short [shortPunctuation]byte // the start of after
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
		s.views, s.data, s.after = c.views, c.data, s.after[:0]
		if c.inQuotes {
			s.after = append(s.after, '"')
		}
		if i == len(r.slots)-1 {
			s.after = append(s.after, r.syntax.rowEnd...)
		}
		s.after = r.appendLead(s.after, (i+1)%len(r.slots))
		copy(s.short[:], s.after)
		rowRoom += cellRoom + len(s.after)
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
	for row, column := 0, 0; row < count; row, column = row+1, 0 {
		for {
			if at, column = joinShort(dst, at, slots, column, row); column == len(slots) {
				break
			}
			s := &slots[column]
			cell := s.views[row].Bytes(s.data)
			dst = vector.Sized(dst, len(dst)+len(cell))
			at += copy(dst[at:], cell)
			at += copy(dst[at:], s.after)
			column++
		}
	}
	return dst[:at]
}

// joinShort writes a row from one column on, and stops at the first long cell.
// It makes no calls, so that its loop stays in registers.
func joinShort(dst []byte, at int, slots []slot, column, row int) (end, stopped int) {
	for ; column < len(slots); column++ {
		s := &slots[column]
		view := s.views[row]
		length := uint32(view.Head)
		if length > vector.MaxInline || len(s.after) > shortPunctuation {
			break
		}
		room := (*[cellRoom]byte)(dst[at : at+cellRoom])
		binary.LittleEndian.PutUint32(room[:], uint32(view.Head>>32))
		binary.LittleEndian.PutUint64(room[4:], view.Tail)
		*(*[shortPunctuation]byte)(room[length:]) = s.short
		at += int(length) + len(s.after)
	}
	return at, column
}
