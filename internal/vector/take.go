package vector

import (
	"math"
	"slices"

	"github.com/groupby-dev/groupby/internal/exact"
)

// Take sets v to the given rows of src, borrowing its Data and Dict.
func (v *Vector) Take(src *Vector, rows []uint32) {
	v.Make(src.Type, src.Layout, src.Scale, len(rows))
	v.Data, v.Dict = src.Data, src.Dict
	switch src.Layout {
	case Views:
		Gather(v.Views, src.Views, rows)
	case Ints:
		Gather(v.Ints, src.Ints, rows)
	case Floats:
		Gather(v.Floats, src.Floats, rows)
	case Numbers:
		Gather(v.Numbers, src.Numbers, rows)
	case Codes:
		Gather(v.Codes, src.Codes, rows)
	}
	v.Valid = src.TakeValid(v.Valid, rows)
}

// TakeValid returns the Valid of the given rows, in the memory of valid.
func (v *Vector) TakeValid(valid []byte, rows []uint32) []byte {
	if valid = valid[:0]; !v.HasMissing() {
		return valid
	}
	for range (len(rows) + 7) / 8 {
		valid = append(valid, 0xff)
	}
	var seen byte
	for i, row := range rows {
		if int(row>>3) < len(v.Valid) {
			missing := ^v.Valid[row>>3] >> (row & 7) & 1
			valid[i>>3] &^= missing << (i & 7)
			seen |= missing
		}
	}
	if seen == 0 {
		return valid[:0]
	}
	return valid
}

// Gather sets dst[i] to src[rows[i]].
func Gather[T any](dst, src []T, rows []uint32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Flat returns v itself or, if it has the Codes layout, its values in scratch.
func (v *Vector) Flat(scratch *Vector) *Vector {
	if v.Layout != Codes {
		return v
	}
	scratch.Take(v.Dict, v.Codes)
	return scratch
}

// Span returns the row numbers from start up to end, in the memory of rows.
func Span(rows []uint32, start, end int) []uint32 {
	rows = Sized(rows[:0], end-start)
	for i := range rows {
		rows[i] = uint32(start + i)
	}
	return rows
}

// SameShape reports whether the rows of other can be appended to v as they are.
func (v *Vector) SameShape(other *Vector) bool {
	return v.Type == other.Type && v.Layout == other.Layout && v.Scale == other.Scale
}

// Append copies the rows of src, which is flat, to the end of v, which owns
// its Data. Where their shapes differ, v changes to one that holds both.
func (v *Vector) Append(src *Vector) {
	if v.Len() == 0 {
		v.Reset(src.Type, src.Layout, src.Scale)
	}
	if !v.SameShape(src) {
		src = v.reconcile(src)
	}
	start := v.Len()
	v.extend(src.Len())
	switch v.Layout {
	case Views:
		v.copyViews(v.Views[start:], src)
	case Ints:
		copy(v.Ints[start:], src.Ints)
	case Floats:
		copy(v.Floats[start:], src.Floats)
	case Numbers:
		for i := copy(v.Numbers[start:], src.Numbers); i < src.Len(); i++ {
			v.Numbers[start+i] = src.Number(i)
		}
	}
	src.EachMissing(func(i int) { v.SetMissing(start + i) })
}

func (v *Vector) copyViews(dst []View, src *Vector) {
	copy(dst, src.Views)
	var lengths uint32
	for _, view := range dst {
		lengths |= uint32(view.Head) + (15 - MaxInline)
	}
	if lengths <= 15 {
		return
	}
	v.long = LongRows(v.long, dst)
	at, size := len(v.owned), 0
	for _, row := range v.long {
		size += dst[row].Len()
	}
	// One copy of all the data beats many small ones, if it wastes little.
	if len(src.Data) <= size+size/2 {
		v.owned = Sized(v.owned, at+len(src.Data))
		copy(v.owned[at:], src.Data)
		for _, row := range v.long {
			dst[row] = dst[row].At(at + dst[row].Offset())
		}
	} else {
		v.owned = Sized(v.owned, at+size)
		for _, row := range v.long {
			view := dst[row]
			dst[row] = view.At(at)
			at += copy(v.owned[at:], src.Data[view.Offset():][:view.Len()])
		}
	}
	v.Data = v.owned
}

// reconcile reshapes v to hold the rows of src, and returns them fit to copy.
func (v *Vector) reconcile(src *Vector) *Vector {
	common := Common(v.Type, src.Type)
	if v.Layout == Views || src.Layout == Views || common == Text {
		if v.Layout != Views {
			*v = *v.Printed(new(Vector))
		}
		src = src.Printed(new(Vector))
	} else if v.Layout != src.Layout {
		v.Widen()
	} else if v.Scale != src.Scale {
		src = &Vector{Type: src.Type, Layout: Ints, Scale: src.Scale, Ints: slices.Clone(src.Ints), Valid: src.Valid}
		if scale := max(v.Scale, src.Scale); !v.raiseScale(scale) || !src.raiseScale(scale) {
			v.Widen()
		}
	}
	v.Type = common
	return src
}

// raiseScale brings Ints to a larger scale, unless one of them would overflow.
func (v *Vector) raiseScale(scale int) bool {
	if scale == v.Scale {
		return true
	}
	factor := exact.Pow10[scale-v.Scale]
	limit := math.MaxInt64 / factor
	if slices.ContainsFunc(v.Ints, func(n int64) bool { return n > limit || n < -limit }) {
		return false
	}
	for i := range v.Ints {
		v.Ints[i] *= factor
	}
	v.Scale = scale
	return true
}

// Resized returns n vectors, keeping the ones that columns has.
func Resized(columns []*Vector, n int) []*Vector {
	for columns = columns[:cap(columns)]; len(columns) < n; {
		columns = append(columns, nil)
	}
	for i, column := range columns[:n] {
		if column == nil {
			columns[i] = new(Vector)
		}
	}
	return columns[:n]
}

// TakeAll is Take for each column, into the vectors of dst.
func TakeAll(dst, src []*Vector, rows []uint32) []*Vector {
	dst = Resized(dst, len(src))
	for i, column := range src {
		dst[i].Take(column, rows)
	}
	return dst
}

// AppendAll is Append for each column, to the vectors of dst.
func AppendAll(dst, src []*Vector) []*Vector {
	dst = Resized(dst, len(src))
	for i, column := range src {
		dst[i].Append(column)
	}
	return dst
}
