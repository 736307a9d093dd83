// Package vector is a column of values in Arrow's memory layout, held as plain
// Go slices so that inner loops pay for no interface. A Vector becomes an Arrow
// array, and back, without a copy (see Wrapper and Unwrapper).
//
// Vectors are reused from batch to batch: one that is handed to a function is
// good until that function returns, and is not the function's to change.
package vector

import (
	"encoding/binary"
	"math/bits"

	"github.com/groupby-dev/groupby/internal/exact"
)

// Layout says which slice of a Vector holds its values.
type Layout uint8

const (
	// Views holds text. With a Type other than Text it holds the printed forms
	// of values of that type, as keys and very long sums do.
	Views Layout = iota
	// Ints holds value * 10^Scale, for a Scale from 0 to 18.
	Ints
	// Floats holds float64 values.
	Floats
	// Numbers holds what neither Ints nor Floats can: each row has its own scale.
	Numbers
	// Codes holds positions in Dict. A missing row is the code of a missing entry.
	Codes
)

// Vector is one column of a batch. A missing row holds its layout's zero value.
type Vector struct {
	Type   Type
	Layout Layout
	Scale  int

	Views   []View
	Data    []byte // the long texts of Views; may be borrowed from a reader's buffer
	Ints    []int64
	Floats  []float64
	Numbers []exact.Number
	Codes   []uint32
	// Dict never has the Codes layout. Entries may be added to it but not
	// changed: another dictionary is another pointer, so work done on the
	// entries can be kept for as long as the pointer stays the same.
	Dict *Vector

	// Valid has a 0 bit for each missing row and no other. Rows beyond it are present.
	Valid []byte

	owned []byte   // what Data is when it is not borrowed
	long  []uint32 // scratch
}

// Reset empties v, keeping its memory.
func (v *Vector) Reset(t Type, layout Layout, scale int) {
	v.Type, v.Layout, v.Scale, v.Dict = t, layout, scale, nil
	v.Views, v.Ints, v.Floats, v.Numbers, v.Codes = v.Views[:0], v.Ints[:0], v.Floats[:0], v.Numbers[:0], v.Codes[:0]
	v.Valid, v.owned = v.Valid[:0], v.owned[:0]
	v.Data = v.owned
}

// Make resets v to n present rows, all of which the caller must set.
func (v *Vector) Make(t Type, layout Layout, scale, n int) {
	v.Reset(t, layout, scale)
	v.extend(n)
}

// MakeMissing resets v to n missing rows.
func (v *Vector) MakeMissing(layout Layout, n int) {
	v.Make(v.Type, layout, 0, n)
	for i := range n {
		v.SetMissing(i)
	}
}

func (v *Vector) extend(n int) {
	switch v.Layout {
	case Views:
		v.Views = Sized(v.Views, len(v.Views)+n)
	case Ints:
		v.Ints = Sized(v.Ints, len(v.Ints)+n)
	case Floats:
		v.Floats = Sized(v.Floats, len(v.Floats)+n)
	case Numbers:
		v.Numbers = Sized(v.Numbers, len(v.Numbers)+n)
	case Codes:
		v.Codes = Sized(v.Codes, len(v.Codes)+n)
	}
}

// Sized returns s with length n. What lies beyond its old length is undefined.
func Sized[T any](s []T, n int) []T {
	if n > cap(s) {
		return grown(s, n)
	}
	return s[:n]
}

// Reserved returns s with the capacity for n. Memory that is never touched
// costs next to nothing, unlike growing to it step by step.
func Reserved[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(make([]T, 0, n), s...)
}

// grown leaves room beyond n, so that lengths that creep up allocate seldom.
func grown[T any](s []T, n int) []T {
	larger := make([]T, max(n+n/8, 2*cap(s)))
	copy(larger, s)
	return larger[:n]
}

// Len returns the number of rows.
func (v *Vector) Len() int {
	return len(v.Views) + len(v.Ints) + len(v.Floats) + len(v.Numbers) + len(v.Codes)
}

// Size returns about how many bytes the rows take.
func (v *Vector) Size() int {
	return 16*len(v.Views) + len(v.Data) + 8*(len(v.Ints)+len(v.Floats)) + 24*len(v.Numbers) + 4*len(v.Codes)
}

// HasMissing reports whether a row may be missing. Flatten Codes first.
func (v *Vector) HasMissing() bool { return len(v.Valid) > 0 }

// IsMissing reports whether row i is missing. Flatten Codes first.
func (v *Vector) IsMissing(i int) bool {
	return i>>3 < len(v.Valid) && v.Valid[i>>3]&(1<<(i&7)) == 0
}

// SetMissing makes row i missing.
func (v *Vector) SetMissing(i int) {
	if i>>3 >= len(v.Valid) {
		v.FillValid()
	}
	v.Valid[i>>3] &^= 1 << (i & 7)
	switch v.Layout {
	case Views:
		v.Views[i] = View{}
	case Ints:
		v.Ints[i] = 0
	case Floats:
		v.Floats[i] = 0
	case Numbers:
		v.Numbers[i] = exact.Number{}
	}
}

// FillValid extends Valid over all rows.
func (v *Vector) FillValid() {
	for size := (v.Len() + 7) / 8; len(v.Valid) < size; {
		v.Valid = append(v.Valid, 0xff)
	}
}

// AppendMissing adds a missing row.
func (v *Vector) AppendMissing() {
	v.extend(1)
	v.SetMissing(v.Len() - 1)
}

// Bytes returns the text of row i without copying it.
func (v *Vector) Bytes(i int) []byte { return v.Views[i].Bytes(v.Data) }

// Keep copies text, if it is long, into v's own data and returns its view.
// It must not be mixed with borrowed Data.
func (v *Vector) Keep(text []byte) View {
	if len(text) <= MaxInline {
		return ViewOf(text, 0, len(text))
	}
	offset := len(v.owned)
	v.owned = Sized(v.owned, offset+len(text))
	copy(v.owned[offset:], text)
	v.Data = v.owned
	// Reading the copy back would stall on the stores that made it.
	return View{Head: uint64(len(text)) | uint64(binary.LittleEndian.Uint32(text))<<32}.At(offset)
}

// Reserve sets memory aside for that many rows of a flat vector, like those so far.
func (v *Vector) Reserve(rows int) {
	switch v.Layout {
	case Views:
		v.owned = Reserved(v.owned, (len(v.owned)/max(len(v.Views), 1)+min(len(v.owned), 1))*rows)
		v.Views, v.Data = Reserved(v.Views, rows), v.owned
	case Ints:
		v.Ints = Reserved(v.Ints, rows)
	case Floats:
		v.Floats = Reserved(v.Floats, rows)
	case Numbers:
		v.Numbers = Reserved(v.Numbers, rows)
	}
}

// AppendBytes adds a row with a copy of text.
func (v *Vector) AppendBytes(text []byte) { v.Views = append(v.Views, v.Keep(text)) }

// Number returns row i of a vector of Ints, Floats or Numbers.
func (v *Vector) Number(i int) exact.Number {
	switch v.Layout {
	case Ints:
		return exact.Decimal(v.Ints[i], v.Scale)
	case Floats:
		return exact.Float(v.Floats[i])
	}
	return v.Numbers[i]
}

// Widen changes a vector of Ints or Floats to the Numbers layout.
func (v *Vector) Widen() {
	if v.Layout == Numbers {
		return
	}
	v.Numbers = Sized(v.Numbers, v.Len())
	for i := range v.Numbers {
		v.Numbers[i] = v.Number(i)
	}
	v.Layout, v.Scale, v.Ints, v.Floats = Numbers, 0, v.Ints[:0], v.Floats[:0]
	v.EachMissing(v.SetMissing)
}

// EachMissing calls visit with the number of each missing row, in order.
func (v *Vector) EachMissing(visit func(row int)) {
	for i, valid := range v.Valid {
		for missing := ^valid; missing != 0; missing &= missing - 1 {
			visit(8*i + bits.TrailingZeros8(missing))
		}
	}
}

// AllMissing reports whether no row is present.
func (v *Vector) AllMissing() bool {
	missing := 0
	for _, valid := range v.Valid {
		if missing += bits.OnesCount8(^valid); valid != 0 {
			break
		}
	}
	return missing == v.Len()
}

// Memory returns the bytes of the slice that holds the values.
func (v *Vector) Memory() []byte {
	switch v.Layout {
	case Views:
		return Cast[byte](v.Views)
	case Ints:
		return Cast[byte](v.Ints)
	case Floats:
		return Cast[byte](v.Floats)
	case Numbers:
		return Cast[byte](v.Numbers)
	}
	return Cast[byte](v.Codes)
}

// Slice returns the rows from start up to end of a vector of numbers with none
// missing, without a copy.
func (v *Vector) Slice(start, end int) Vector {
	slice := Vector{Type: v.Type, Layout: v.Layout, Scale: v.Scale}
	switch v.Layout {
	case Ints:
		slice.Ints = v.Ints[start:end]
	case Floats:
		slice.Floats = v.Floats[start:end]
	case Numbers:
		slice.Numbers = v.Numbers[start:end]
	}
	return slice
}
