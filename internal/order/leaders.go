package order

import (
	"bytes"
	"math"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxLeaders is the largest limit for which each worker keeps only its best rows.
const maxLeaders = 1 << 16

// leaders keeps the rows that may yet be within the limit, so that a top ten
// needs no full sort.
type leaders struct {
	kept, spare rows
	// cutoff is the sort key of a row already known to be beyond the limit.
	cutoff []byte
	// A row whose first term is outside low and high is beyond the cutoff too.
	low, high       float64
	bounded         bool
	chosen          []uint32
	screened, taken []*vector.Vector
}

func (l *leaders) offer(config *Config, keys *collate.Sorter, columns []*vector.Vector) {
	if l.bounded && l.screen(columns[config.Terms[0].Column]) {
		l.screened = vector.TakeAll(l.screened, columns, l.chosen)
		columns = l.screened
	}
	n := columns[0].Len()
	keys.Encode(config.Terms, columns, n)
	l.chosen = l.chosen[:0]
	for row := range n {
		if l.cutoff == nil || bytes.Compare(keys.Key(row), l.cutoff) < 0 {
			l.chosen = append(l.chosen, uint32(row))
		}
	}
	if len(l.chosen) == 0 {
		return
	}
	l.taken = vector.TakeAll(l.taken, columns, l.chosen)
	if l.kept.append(l.taken); l.kept.len() > 2*config.Limit+1024 {
		l.prune(config, keys)
	}
}

func (l *leaders) prune(config *Config, keys *collate.Sorter) {
	if l.kept.len() <= config.Limit {
		return
	}
	keys.Encode(config.Terms, l.kept, l.kept.len())
	sorted := keys.Sort()
	l.cutoff = append(l.cutoff[:0], keys.Key(int(sorted[config.Limit]))...)
	if len(config.Terms) > 0 {
		l.bound(&config.Terms[0], int(sorted[config.Limit]))
	}
	l.taken = vector.TakeAll(l.taken, l.kept, sorted[:config.Limit])
	l.spare.clear()
	l.spare.append(l.taken)
	l.kept, l.spare = l.spare, l.kept
}

// bound sets low and high from the row of the cutoff, if its first term is a number.
func (l *leaders) bound(term *collate.Term, row int) {
	v := l.kept[term.Column]
	if l.bounded = term.Type.IsNumber() && !term.ByBytes && v.Layout != vector.Views && !v.IsMissing(row); !l.bounded {
		return
	}
	value := v.Number(row).Float64()
	slack := math.Abs(value) * 1e-9 // far more than screen's rounding
	if l.low, l.high = math.Inf(-1), value+slack; term.Descending {
		l.low, l.high = value-slack, math.Inf(1)
	}
}

// screen chooses the rows that the bounds do not rule out, which spares nearly
// all a sort key. It reports false for a layout that it cannot judge.
func (l *leaders) screen(v *vector.Vector) bool {
	l.chosen = l.chosen[:0]
	for row, value := range v.Floats {
		l.choose(row, value)
	}
	for row, coef := range v.Ints {
		l.choose(row, float64(coef)/float64(exact.Pow10[v.Scale]))
	}
	return v.Layout == vector.Floats || v.Layout == vector.Ints
}

func (l *leaders) choose(row int, value float64) {
	if !(value < l.low || value > l.high) { // true of NaN
		l.chosen = append(l.chosen, uint32(row))
	}
}
