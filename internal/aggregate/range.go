package aggregate

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

var valueRange = Function{
	Name: "range", Forms: oneNumber, field: arithmeticField,
	states: func(c Call) []state {
		return []state{extremeState(c.Args[0], lowest), extremeState(c.Args[0], highest)}
	},
	finalize: func(f *finisher, out *vector.Vector) error {
		out.Make(arithmeticField(f.args).Type, vector.Numbers, 0, len(f.ids))
		for i, id := range f.ids {
			low, high := f.states[0].(*extremes).best(id), f.states[1].(*extremes).best(id)
			if min(low.number.Scale, high.number.Scale) < exact.FloatScale {
				out.SetMissing(i)
			} else {
				out.Numbers[i] = exact.Add(high.number, low.number.Neg())
			}
		}
		return nil
	},
}
