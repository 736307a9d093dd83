package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

func TestKernelsAgreeWithTheirPortableTwins(t *testing.T) {
	const groups, stride = 3, maxWidth + 1
	r := rand.New(rand.NewPCG(6, 6))
	edges := []int64{0, -1, math.MaxInt64, math.MinInt64, 0x7ff << 52, 1, 1 << 52}
	for range 3000 {
		window := r.IntN(33)
		ids, ints, floats := make([]uint32, r.IntN(12)), []int64{}, []float64{}
		for i := range ids {
			ids[i], ints = uint32(r.IntN(groups)), append(ints, int64(r.Uint64())>>r.IntN(64))
			exponent := uint64(max(window*floatWindow-windowShift+r.IntN(floatWindow+2)-1, 0))
			floats = append(floats, math.Float64frombits(r.Uint64()&^(0x7ff<<52)|min(exponent, 0x7ff)<<52))
			if r.IntN(8) == 0 {
				ints[i] = edges[r.IntN(len(edges))]
				floats[i] = math.Float64frombits(uint64(ints[i]))
			}
		}
		got := make([]uint64, groups*stride)
		for i := range got {
			got[i] = r.Uint64() | -uint64(r.IntN(2)) // all ones carry
		}
		want := slices.Clone(got)
		check := func(kernel string, a, b int) {
			if a != b || !slices.Equal(got, want) {
				t.Fatalf("%s differs (%d and %d) on %v, %v in window %d", kernel, a, b, ints, floats, window)
			}
		}
		addInts(got, stride, ids, ints)
		addIntsPortable(want, stride, ids, ints)
		addProducts(got, stride, ids, ints, vector.Cast[int64](floats))
		addProductsPortable(want, stride, ids, ints, vector.Cast[int64](floats))
		check("adding integers", 0, 0)
		check("addWindow", addWindow(got, got[maxWidth:], stride, window, ids, floats), addWindowPortable(want, want[maxWidth:], stride, window, ids, floats))
		check("addSquares", addSquares(got, stride, window, ids, floats), addSquaresPortable(want, stride, window, ids, floats))
		flip, negativeFlip := -int64(r.IntN(2)), int64(r.IntN(2))*math.MaxInt64
		check("lower", lower(got, stride, ids, ints, flip, negativeFlip), lowerPortable(want, stride, ids, ints, flip, negativeFlip))
	}
}

func TestReadPrintsAgreesWithItsPortableTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	var texts vector.Vector
	for range 100_001 {
		var text []byte
		for range r.IntN(r.IntN(14) + 1) {
			text = append(text, "0000111559999...--e/:\x00\xc3"[r.IntN(23)])
		}
		texts.AppendBytes(text)
	}
	got := make([]uint64, texts.Len())
	readPrints(got, texts.Views)
	for i, view := range texts.Views {
		if want := shortPrint(view); got[i] != want {
			t.Fatalf("%q reads as %x, want %x", texts.Bytes(i), got[i], want)
		}
	}
}
