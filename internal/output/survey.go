package output

import (
	"bytes"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A survey finds, of the types that a column could have, the first that holds all its values.
type survey struct {
	choices  []declared    // the last holds anything
	ruledOut atomic.Uint32 // a bit for each
}

// wider returns the type to try when d cannot hold a value.
func (d declared) wider() declared {
	switch {
	case d.storage == asInt64:
		d.storage = asDecimal
	case d.storage == asDecimal:
		d.storage = asFloat64
	case d.storage == asTimestamp && d.scale == nanoseconds:
		d.scale = microseconds // which reach further
	default:
		d.storage = asText
	}
	return d
}

func newSurvey(first declared) *survey {
	s := &survey{choices: []declared{first}}
	for d := first; d.storage != asText; {
		d = d.wider()
		s.choices = append(s.choices, d)
	}
	return s
}

// isText reports whether the column is text from the start. Unlike its settled
// type, workers may read that at any time.
func (s *survey) isText() bool { return len(s.choices) == 1 }

// see rules out the types that would change one of v's values. Workers call it at once.
func (s *survey) see(v *vector.Vector, scratch *stored) {
	if s.isText() || fitsAny(v, &s.choices[0]) {
		return
	}
	for i := range s.choices[:len(s.choices)-1] {
		if own := *v; s.ruledOut.Load()>>i&1 == 0 && scratch.set(&own, &s.choices[i]) != nil {
			s.ruledOut.Or(1 << i)
		}
	}
}

func (s *survey) result() declared { return s.choices[bits.TrailingZeros32(^s.ruledOut.Load())] }

// fitsAny is a quick test, which most columns pass, that v rules out neither d nor a wider type.
func fitsAny(v *vector.Vector, d *declared) bool {
	switch {
	case v.Layout == vector.Floats:
		return d.storage == asFloat32 || d.storage == asFloat64
	case d.storage == asBool, d.storage == asTime, d.storage == asTimestamp && d.scale == microseconds && v.Layout == vector.Views:
		return true
	case d.storage == asTimestamp || v.Type.IsFloat() && d.storage < asFloat32 || d.scale > exact.MaxDigits-floatDigits:
		return false
	case v.Layout == vector.Views:
		for i, view := range v.Views {
			if view.Len() > floatDigits || d.storage == asDecimal && bytes.ContainsAny(v.Bytes(i), "eIN") {
				return false
			}
		}
		return true
	}
	limit := exact.Pow10[floatDigits]
	return v.Layout == vector.Ints && (v.Scale <= d.scale || d.Rounded) &&
		!slices.ContainsFunc(v.Ints, func(n int64) bool { return uint64(n+limit) > uint64(2*limit) })
}
