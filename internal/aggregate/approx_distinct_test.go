package aggregate

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

func TestApproxDistinctIsExactThenClose(t *testing.T) {
	plan, only := planOf("approx_distinct"), []uint32{0}
	for _, n := range []int{1, 3, 4, 256, maxExact, maxExact + 1, 5000, 40_000, 300_000} {
		values := &vector.Vector{Type: vector.Integer, Layout: vector.Ints}
		for i := range n {
			values.Ints = append(values.Ints, int64(i*7))
		}
		low, high := values.Slice(0, n/50), values.Slice(n/100, n)
		merged := foldOneGroup(t, plan, &low)
		if err := merged.Fold(States, only, foldOneGroup(t, plan, &high).Export(only, nil)); err != nil {
			t.Fatal(err)
		}
		printed := results(t, foldOneGroup(t, plan, values), 0, 1)[0]
		if again := results(t, merged, 0, 1)[0]; again != printed {
			t.Errorf("%d values count as %s at once and as %s merged", n, printed, again)
		}
		if got, _ := strconv.Atoi(printed); n <= maxExact && got != n || math.Abs(float64(got)/float64(n)-1) > 0.03 {
			t.Errorf("%d values count as %d", n, got)
		}
	}
}

func TestValuesHashAlikeExactlyWhenTheyPrintAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var hasher ValueHasher
	byText, byHash := map[string]uint64{}, map[uint64]string{}
	check := func(v *vector.Vector) {
		text, hash := string(v.AppendPrinted(nil, 0)), hasher.Hash(v)[0]
		if known, ok := byText[text]; ok && known != hash {
			t.Fatalf("%q has two hashes; the second is of layout %d", text, v.Layout)
		}
		if known, ok := byHash[hash]; ok && known != text {
			t.Fatalf("%q and %q hash alike", known, text)
		}
		byText[text], byHash[hash] = hash, text
	}
	checkText := func(text []byte) {
		var v vector.Vector
		v.AppendBytes(text)
		check(&v)
	}
	for range 30000 {
		decimal := &vector.Vector{Type: vector.Decimal, Layout: vector.Ints, Scale: r.IntN(1 + r.IntN(19)), Ints: []int64{int64(r.Uint64()) >> r.IntN(64)}}
		for _, v := range []*vector.Vector{decimal, floatColumn(decimal.Number(0).Float64()), floatColumn(math.Copysign(0, -1))} {
			check(v)
			checkText(v.AppendPrinted(nil, 0))
			checkText(append(v.AppendPrinted(nil, 0), "0."[r.IntN(2)]))
		}
		var noise []byte
		for range r.IntN(11) {
			noise = append(noise, "000015.-e "[r.IntN(10)])
		}
		checkText(noise)
	}
}
