package key

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

func TestWholeNumbersAndTheirTextAreOneKey(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	ints := &vector.Vector{Type: vector.Integer, Layout: vector.Ints, Ints: []int64{1e12 - 1, 1e12, -1e11 + 1, -1e11, math.MinInt64, math.MaxInt64}}
	for range 5000 {
		ints.Ints = append(ints.Ints, int64(r.Uint64())>>r.IntN(32))
	}
	text, n := ints.Printed(new(vector.Vector)), ints.Len()
	others := []string{"9223372036854775808", "-9223372036854775809", "01234567890123", "-0123456789012", "1234567890123.5", "12345678901234567890", "1234567 90123456"}
	for _, other := range others {
		text.AppendBytes([]byte(other))
	}
	fromInts, fromText := new(Encoder).Encode([]*vector.Vector{ints}, n), new(Encoder).Encode([]*vector.Vector{text}, text.Len())
	for i := range text.Len() {
		if i < n && fromInts.Views[i] != fromText.Views[i] || String(fromText.Bytes(i)) != string(text.Bytes(i)) {
			t.Fatalf("%s has the key %q", text.Bytes(i), fromText.Bytes(i))
		}
	}
}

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
