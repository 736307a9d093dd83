package key

import (
	"math/rand/v2"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

func TestKeysSplitIntoTheirParts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	dict := &vector.Vector{}
	for _, text := range []string{"", "a", "twelve bytes", "thirteen byte", "é and much more than a view holds"} {
		dict.AppendBytes([]byte(text))
	}
	dict.AppendMissing()
	var encoder Encoder
	var splitter Splitter
	for range 300 {
		n := 1 + r.IntN(20)
		var columns []*vector.Vector
		for range 1 + r.IntN(4) {
			coded, ints := &vector.Vector{Layout: vector.Codes, Dict: dict}, &vector.Vector{Type: vector.Integer, Layout: vector.Ints}
			for range n {
				coded.Codes, ints.Ints = append(coded.Codes, uint32(r.IntN(dict.Len()))), append(ints.Ints, int64(r.Uint64())>>r.IntN(64))
			}
			ints.SetMissing(r.IntN(n))
			columns = append(columns, []*vector.Vector{coded, coded.Flat(new(vector.Vector)), ints}[r.IntN(3)])
		}
		for c, got := range splitter.Split(&encoder.Encode(columns, n).Vector, len(columns)) {
			want := columns[c].Flat(new(vector.Vector))
			for i := range n {
				if got.IsMissing(i) != want.IsMissing(i) || !got.IsMissing(i) && string(got.Bytes(i)) != string(want.AppendPrinted(nil, i)) {
					t.Fatalf("part %d of key %d is %q, want %q", c, i, got.Bytes(i), want.AppendPrinted(nil, i))
				}
			}
		}
	}
}
