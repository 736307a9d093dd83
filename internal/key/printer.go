package key

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A printer turns flat columns into parts.
type printer struct {
	text vector.Vector
	// short has those rows of a column of long whole numbers that are not long.
	short, shortText vector.Vector
	rows             []uint32
}

// print returns the rows as parts, in the printer's memory or the column's own.
func (p *printer) print(column *vector.Vector) *vector.Vector {
	if column.Layout == vector.Ints && column.Scale == 0 && column.Type.IsNumber() {
		return p.markMissing(p.printWhole(column), column)
	}
	text := column.Printed(&p.text)
	if slices.ContainsFunc(text.Views, mayBeLongWhole) {
		text = p.own(text)
		for i, view := range text.Views {
			if !mayBeLongWhole(view) {
				continue
			}
			if n, ok := exact.ParseLong(text.Bytes(i)); ok {
				text.Views[i] = pack(n)
			}
		}
	}
	return p.markMissing(text, column)
}

func (p *printer) printWhole(column *vector.Vector) *vector.Vector {
	if !slices.ContainsFunc(column.Ints, isLong) {
		return column.Printed(&p.text)
	}
	p.text.Make(vector.Text, vector.Views, 0, len(column.Ints))
	views := p.text.Views[:len(column.Ints)]
	p.short.Reset(vector.Integer, vector.Ints, 0)
	p.rows = p.rows[:0]
	for i, n := range column.Ints {
		if views[i] = pack(n); !isLong(n) {
			p.short.Ints, p.rows = append(p.short.Ints, n), append(p.rows, uint32(i))
		}
	}
	for i, view := range p.short.Printed(&p.shortText).Views {
		views[p.rows[i]] = view
	}
	return &p.text
}

// own returns text in views that the printer may change.
func (p *printer) own(text *vector.Vector) *vector.Vector {
	if text != &p.text {
		p.text.Reset(vector.Text, vector.Views, 0)
		p.text.Views, p.text.Data = append(p.text.Views, text.Views...), text.Data
	}
	return &p.text
}

func (p *printer) markMissing(text, column *vector.Vector) *vector.Vector {
	if !column.HasMissing() {
		return text
	}
	text = p.own(text)
	column.EachMissing(func(i int) { text.Views[i] = missingView })
	text.Valid = text.Valid[:0]
	return text
}
