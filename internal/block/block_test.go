package block

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func TestBlocksReadBackTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var encoder Encoder
	var decoder Decoder
	for range 500 {
		n, shift := 1+r.IntN(40), r.IntN(65)
		columns := []*vector.Vector{
			{}, {Type: vector.Decimal, Layout: vector.Ints, Scale: 2},
			{Type: vector.Float64, Layout: vector.Floats}, {Type: vector.Decimal, Layout: vector.Numbers},
		}
		var rows []uint32
		for range n {
			coef := int64(r.Uint64()) >> shift
			columns[0].AppendBytes([]byte(strings.Repeat("aé", r.IntN(1+1<<r.IntN(6)))))
			columns[1].Ints = append(columns[1].Ints, coef)
			columns[2].Floats = append(columns[2].Floats, r.NormFloat64())
			columns[3].Numbers = append(columns[3].Numbers, exact.Mul(exact.Decimal(coef, r.IntN(9)), exact.Decimal(coef, 0).Neg()))
			rows = append(rows, uint32(r.IntN(n)))
		}
		columns[r.IntN(4)].SetMissing(r.IntN(n))
		tag, decoded := decoder.Decode(encoder.Encode(-2, columns, rows))
		for c, want := range vector.TakeAll(nil, columns, rows) {
			for i := range n {
				got := decoded[c]
				if c == 0 && (got.Views[i].Head != want.Views[i].Head || want.Views[i].Len() <= vector.MaxInline && got.Views[i] != want.Views[i]) {
					t.Fatalf("row %d has the view %x, want %x", i, got.Views[i], want.Views[i])
				}
				if tag != -2 || !got.SameShape(want) || got.IsMissing(i) != want.IsMissing(i) || string(got.AppendPrinted(nil, i)) != string(want.AppendPrinted(nil, i)) {
					t.Fatalf("column %d, row %d is %s, want %s", c, i, got.AppendPrinted(nil, i), want.AppendPrinted(nil, i))
				}
			}
		}
	}
}
