package expr

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/vector"
)

// connective is and, for which 0 on either side decides the result, or or, for which 1 does.
type connective struct {
	decisive int64
	out      vector.Vector
}

func (k *connective) decides(v *vector.Vector, row int) bool {
	return v.Ints[row] == k.decisive && !v.IsMissing(row)
}

func (k *connective) needs(args []*vector.Vector, operand, row int) bool {
	return operand == 0 || !k.decides(args[0], row)
}

func (k *connective) apply(b *batch) *vector.Vector {
	x, y := b.args[0], b.args[1]
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	out, second, decisive := k.out.Ints[:len(x.Ints)], y.Ints[:len(x.Ints)], k.decisive
	for i, first := range x.Ints {
		out[i] = (first + second[i] + decisive) >> 1
	}
	for _, arg := range b.args {
		arg.EachMissing(func(i int) {
			if !k.decides(x, i) && !k.decides(y, i) {
				k.out.SetMissing(i)
			}
		})
	}
	return &k.out
}

// negation is not.
type negation struct{ out vector.Vector }

func (k *negation) apply(b *batch) *vector.Vector {
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	invert(k.out.Ints, b.args[0].Ints)
	return b.inheritMissing(&k.out)
}

func invert(out, in []int64) {
	out = out[:len(in)]
	for i, value := range in {
		out[i] = value ^ 1
	}
}

// nullTest is x is null.
type nullTest struct{ out vector.Vector }

func (k *nullTest) apply(b *batch) *vector.Vector {
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	clear(k.out.Ints)
	b.args[0].EachMissing(func(i int) { k.out.Ints[i] = 1 })
	return &k.out
}

// truth reads a column as a condition.
type truth struct {
	column       string
	printed, out vector.Vector
}

func (k *truth) apply(b *batch) *vector.Vector {
	if in := b.args[0]; in.Type == vector.Bool && in.Layout == vector.Ints {
		return in
	}
	in := b.args[0].Printed(&k.printed)
	k.out.Make(vector.Bool, vector.Ints, 0, b.rows)
	for i := range b.rows {
		var lower [len("false ")]byte
		text := bytes.TrimSpace(in.Bytes(i))
		size := copy(lower[:], text)
		for j, letter := range lower {
			lower[j] = letter | byte(bit(letter >= 'A'))<<5
		}
		switch string(lower[:size]) {
		case "true", "t", "yes", "y", "1":
			k.out.Ints[i] = 1
		case "false", "f", "no", "n", "0":
			k.out.Ints[i] = 0
		default:
			if k.out.SetMissing(i); len(text) > 0 && !convert.IsMarker(text) {
				b.blame(&k.out, in, i, k.column, "is neither true nor false", "")
			}
		}
	}
	return &k.out
}
