package scan

import (
	"encoding/json"

	"github.com/groupby-dev/groupby/internal/vector"
)

// SetFlaws makes v a Flaw column of so many rows. A fault travels as text, so
// that it can go wherever its row does; the other rows are missing.
func SetFlaws(v *vector.Vector, rows int, faults []Fault) {
	if len(faults) == 0 {
		v.Make(vector.Integer, vector.Ints, 0, rows) // half the size
	} else {
		v.Make(vector.Text, vector.Views, 0, rows)
	}
	clear(v.Memory())
	v.Valid = vector.Sized(v.Valid, (rows+7)/8)
	if clear(v.Valid); rows%8 != 0 {
		v.Valid[rows/8] = 0xff << (rows % 8)
	}
	for _, fault := range faults {
		text, _ := json.Marshal(fault) // it has only plain fields
		v.Views[fault.Row] = v.Keep(text)
		v.Valid[fault.Row/8] |= 1 << (fault.Row % 8)
	}
}

// FirstFlaw returns the fault of the first row that has one in any of the Flaw columns, or nil.
func FirstFlaw(flaws []*vector.Vector) (first *Fault) {
	for _, v := range flaws {
		for row := 0; v.Layout == vector.Views && row < v.Len() && (first == nil || row < first.Row); row++ {
			if !v.IsMissing(row) {
				first = new(Fault)
				_ = json.Unmarshal(v.Bytes(row), first) // SetFlaws wrote it
				first.Row = row
			}
		}
	}
	return first
}
