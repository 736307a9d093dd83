package expr

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// cell is one value: a literal, or a row on a slow path.
type cell struct {
	Type    vector.Type
	missing bool
	number  exact.Number
	text    []byte
}

func isText(t vector.Type) bool { return t == vector.Text || t == vector.Marker }

// cell returns a literal's value.
func (n *Node) cell() cell {
	switch {
	case n.kind == nullKind:
		return cell{Type: vector.Marker, missing: true}
	case n.kind == boolKind:
		return cell{Type: vector.Bool, number: exact.Decimal(bit(n.name == "true"), 0)}
	case n.kind == numberKind && n.number.Scale == 0:
		return cell{Type: vector.Integer, number: n.number}
	case n.kind == numberKind:
		return cell{Type: vector.Decimal, number: n.number}
	}
	return cell{Type: vector.Text, text: []byte(n.name)}
}

// cellAt returns a row that is not missing.
func cellAt(v *vector.Vector, i int) cell {
	if v.Layout != vector.Views {
		return cell{Type: v.Type, number: v.Number(i)}
	}
	return cell{Type: vector.Text, text: v.Bytes(i)}.readAs(v.Type)
}

// readAs returns text as a number or a time, if t is one and the text is too.
// Anything else it returns as it is.
func (c cell) readAs(t vector.Type) cell {
	switch {
	case c.Type != vector.Text:
	case t.IsNumber():
		if n, ok := convert.ParseNumber(c.text); ok {
			return cell{Type: vector.Decimal, number: n}
		}
	case t.IsTemporal():
		if n, class, ok := convert.ParseTime(c.text); ok {
			return cell{Type: class, number: n}
		}
	}
	return c
}

func (c cell) key() string { return fmt.Sprint(uint8(c.Type), c.missing, c.number, string(c.text)) }

// constant is a literal as a column.
type constant struct {
	value    cell
	one, out vector.Vector
	zeros    []uint32
}

func (k *constant) apply(b *batch) *vector.Vector {
	if k.one.Len() == 0 {
		k.value.store(&k.one)
	} else if k.out.Len() == b.rows {
		return &k.out
	}
	if len(k.zeros) < b.rows {
		k.zeros = make([]uint32, 2*b.rows)
	}
	k.out.Take(&k.one, k.zeros[:b.rows])
	return &k.out
}

// store makes the value the only row of v.
func (c cell) store(v *vector.Vector) {
	if isText(c.Type) {
		v.Reset(c.Type, vector.Views, 0)
		v.AppendBytes(c.text)
	} else {
		v.Make(c.Type, vector.Numbers, 0, 1)
		v.Numbers[0] = c.number
		convert.Narrow(v, 0)
	}
	if c.missing {
		v.SetMissing(0)
	}
}

// conversion brings a computed or a guarded column into a form.
type conversion struct {
	form      vector.Form
	converter *convert.Converter
}

func (k conversion) apply(b *batch) *vector.Vector {
	if k.form == vector.AsTime && b.args[0].Type.IsTemporal() {
		return b.args[0]
	}
	out, faults := k.converter.Convert(b.args[0])
	b.faults = append(b.faults, faults...)
	return out
}
