package aggregate

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Exported state is saved in files that outlive the release, so the kinds of
// accumulator, their order in a Plan and their encodings are part of the format
// in docs/state.md.

// maxSavedCount leaves room to add up a thousand of the largest counts.
const maxSavedCount = 1 << 53

// Saved returns the accumulators whose state is saved. The others are fed only
// when the groups are finished.
func (p *Plan) Saved() (accumulators []int) {
	for i, slot := range p.slots {
		if slot.feed == Rows {
			accumulators = append(accumulators, i)
		}
	}
	return accumulators
}

// SavedNames says what each of the Saved accumulators holds.
func (p *Plan) SavedNames() (names []string) {
	for _, i := range p.Saved() {
		name := fmt.Sprint(p.slots[i].kind, p.slots[i].args)
		if within := p.slots[i].within; len(within) > 0 {
			name = fmt.Sprint(name, " within", within)
		}
		names = append(names, name)
	}
	return names
}

// CheckSaved refuses well-formed vectors from outside that no Set would have
// exported. What is encoded in their bytes is checked as it is merged.
func (p *Plan) CheckSaved(columns []*vector.Vector) error {
	for _, i := range p.Saved() {
		if !isStateOf(p.slots[i].kind, columns[i]) {
			return ErrState
		}
	}
	if slices.ContainsFunc(columns[0].Ints, func(rows int64) bool { return rows < 1 || rows > maxSavedCount }) {
		return ErrState
	}
	return p.CheckCounts(columns)
}

func isStateOf(kind string, v *vector.Vector) bool {
	switch kind {
	case "rows", "missing":
		return v.Layout == vector.Ints && v.Scale == 0 && !v.HasMissing()
	case "sum":
		return v.Layout == vector.Ints || v.Layout == vector.Views
	case "min", "max":
		for i := range v.Views {
			if !utf8.Valid(v.Bytes(i)) {
				return false
			}
		}
		return !slices.ContainsFunc(v.Floats, math.IsNaN)
	}
	return v.Layout == vector.Views
}

// CheckCounts refuses exported state from which more values were subtracted than it had.
func (p *Plan) CheckCounts(columns []*vector.Vector) error {
	for i, slot := range p.slots {
		if slot.kind != "missing" {
			continue
		}
		for row, missing := range columns[i].Ints {
			if missing < 0 || missing > columns[0].Ints[row] {
				return ErrNegativeCount
			}
		}
	}
	return nil
}

// Save turns what Export gave for some groups into the forms that files hold.
func (s *Set) Save(ids []uint32, exported []*vector.Vector) {
	for i, a := range s.accumulators {
		if sums, ok := a.(*summer); ok && exported[i].Layout == vector.Numbers {
			sums.lanes.export(ids, exported[i])
		}
	}
}
