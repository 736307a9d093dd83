package aggregate

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Observed is what a column has held so far. A column's type may differ from
// file to file, and a CSV column has none until it is read, so the type of a
// result is known only at the end. The zero Observed has seen nothing.
type Observed struct {
	Types uint16 // a bit for each vector.Type
	Scale int
	Wide  bool // some number may not have fitted an int64
}

// Observe takes note of a batch.
func (o *Observed) Observe(v *vector.Vector) {
	if v.Type <= vector.Marker && v.AllMissing() {
		return
	}
	o.Types |= 1 << v.Type
	o.Scale = max(o.Scale, v.Scale)
	for _, n := range v.Numbers {
		o.observeNumber(n)
	}
	if v.Layout != vector.Codes {
		return
	}
	if o.Scale = max(o.Scale, v.Dict.Scale); v.Dict.Layout == vector.Numbers {
		for _, code := range v.Codes {
			o.observeNumber(v.Dict.Numbers[code])
		}
	}
}

func (o *Observed) observeNumber(n exact.Number) {
	if o.Wide = true; n.IsFloat() {
		o.Types |= 1 << vector.Float64
	} else if o.has(vector.Integer) && !n.Coef.IsInt64() {
		o.Types |= 1 << vector.Decimal // an Integer is written as an int64
	}
	o.Scale = max(o.Scale, int(n.Scale))
}

// Merge adds what other has seen.
func (o *Observed) Merge(other Observed) {
	o.Types, o.Scale, o.Wide = o.Types|other.Types, max(o.Scale, other.Scale), o.Wide || other.Wide
}

// Field returns the type that holds all the values seen.
func (o Observed) Field() vector.Field {
	common := vector.Marker
	for t := vector.Text; t.IsValid(); t++ {
		if o.has(t) {
			common = vector.Common(common, t)
		}
	}
	if common == vector.Marker {
		common = vector.Text
	}
	return vector.Field{Type: common, Scale: o.Scale}
}

func (o Observed) has(t vector.Type) bool { return o.Types&(1<<t) != 0 }

// IsUneven reports whether the values are of several types, or may be very long.
func (o Observed) IsUneven() bool { return o.Wide || o.Types&(o.Types-1) != 0 }

// OnlyMarkers reports whether it is still open if the markers seen are values.
func (o Observed) OnlyMarkers() bool { return o.Types == 1<<vector.Marker }

// isText reports whether the column holds text other than missing markers.
func (o Observed) isText() bool { return o.has(vector.Text) }

// Clash returns two types seen that have no order between them, if there are any.
func (o Observed) Clash() (a, b vector.Type, found bool) {
	for b = vector.Bool; b.IsValid(); b++ {
		for a = vector.Text; a < b; a++ {
			if a != vector.Marker && o.has(a) && o.has(b) && vector.Common(a, b) == vector.Text {
				return a, b, true
			}
		}
	}
	return 0, 0, false
}
