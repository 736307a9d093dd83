package aggregate

import "github.com/groupby-dev/groupby/internal/vector"

var avg = Function{
	Name: "avg", Forms: oneNumber, states: sumStates, field: floatField,
	finalize: func(f *finisher, out *vector.Vector) error {
		sums := &f.states[1].(*summer).lanes
		return f.floats(out, func(id uint32) (float64, bool) {
			n := f.present(id)
			if n == 0 {
				return 0, false
			}
			return f.over(sums, id, n), true
		})
	},
}
