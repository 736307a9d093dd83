package aggregate

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

var share = Function{
	Name: "share", Forms: oneNumber, Global: true, states: sumStates, field: floatField,
	finalize: func(f *finisher, out *vector.Vector) error {
		sums, total := &f.states[1].(*summer).lanes, &f.totals[1].(*summer).lanes
		_, infinite := total.infinity(0)
		return f.floats(out, func(id uint32) (float64, bool) {
			switch {
			case f.present(id) == 0:
				return 0, false
			case infinite:
				return f.over(sums, id, 1) / f.over(total, 0, 1), true
			case f.total(&f.right, total, 0).coef.Sign() == 0:
				return 0, false
			}
			return f.ratio(f.total(&f.left, sums, id), &f.right), true
		})
	},
}

var shareOfRows = Function{
	Name: "share", Global: true, states: countRows.states, field: floatField,
	finalize: func(f *finisher, out *vector.Vector) error {
		total := f.totals[0].(*counter).counts[0]
		return f.floats(out, func(id uint32) (float64, bool) {
			return exact.Int128From(f.rows[id]).Over(uint64(max(total, 1))), total > 0
		})
	},
}
