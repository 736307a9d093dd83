package vector

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/groupby-dev/groupby/internal/exact"
)

func TestWholeNumbersPrintAsStrconvDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	v := &Vector{Type: Integer, Layout: Ints}
	for i := range int64(20_000) {
		v.Ints = append(v.Ints, i, 10001*(i/2), r.Int64N(1e8)/exact.Pow10[r.IntN(8)])
		if i%50 == 0 {
			v.Ints = append(v.Ints, 1e8, 1<<32, int64(r.Uint64())>>r.IntN(64))
		}
	}
	printed := v.Printed(new(Vector))
	for i, n := range v.Ints {
		want := []byte(strconv.FormatInt(n, 10))
		if string(printed.Bytes(i)) != string(want) || len(want) <= MaxInline && printed.Views[i] != ViewOf(want, 0, len(want)) {
			t.Fatalf("%d prints as %q", n, printed.Bytes(i))
		}
	}
}

func TestColumnsPrintAsTheirRowsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for scale := range 19 {
		ints, floats := &Vector{Type: Decimal, Layout: Ints, Scale: scale}, &Vector{Type: Float64, Layout: Floats}
		for i := range 5000 {
			ints.Ints = append(ints.Ints, int64(r.Uint64())>>r.IntN(64)/exact.Pow10[i%4]*exact.Pow10[i%4])
			floats.Floats = append(floats.Floats, ints.Number(i).Float64())
		}
		ints.Ints, floats.Floats = append(ints.Ints, math.MinInt64), append(floats.Floats, math.NaN(), math.Inf(-1), math.Copysign(0, -1))
		for _, v := range []*Vector{ints, floats} {
			printed := v.Printed(new(Vector))
			for i, view := range printed.Views {
				if want := v.AppendPrinted(nil, i); string(printed.Bytes(i)) != string(want) || len(want) <= MaxInline && view != ViewOf(want, 0, len(want)) {
					t.Fatalf("%s prints as %q", want, printed.Bytes(i))
				}
			}
		}
	}
}

func TestTimesPrintInISO8601(t *testing.T) {
	for want, v := range map[string]Vector{
		"2024-02-29":               {Type: Date, Ints: []int64{19782 * 86400}},
		"+10000-01-01":             {Type: Date, Ints: []int64{253402300800}},
		"1969-12-31T23:59:59.75":   {Type: Timestamp, Scale: 3, Ints: []int64{-250}},
		"1970-01-01T00:00:01.001Z": {Type: Instant, Scale: 9, Ints: []int64{1_001_000_000}},
		"13:05:00":                 {Type: Time, Scale: 6, Ints: []int64{47100e6}},
	} {
		if v.Layout = Ints; string(v.AppendPrinted(nil, 0)) != want {
			t.Errorf("printed %s, want %s", v.AppendPrinted(nil, 0), want)
		}
	}
}

func TestArrowBatchesShareTheirVectors(t *testing.T) {
	text := &Vector{}
	text.AppendBytes([]byte("longer than a view holds"))
	text.AppendMissing()
	columns := []*Vector{
		text, {Layout: Codes, Dict: text, Codes: []uint32{0, 1}},
		{Type: Decimal, Layout: Ints, Scale: 2, Ints: []int64{150, -5}},
	}
	var wrapper Wrapper
	var unwrapper Unwrapper
	batch := wrapper.Wrap(columns, 2)
	for i, want := range []string{"longer than a view holds", "longer than a view holds", "1.5"} {
		if got := batch.Column(i).ValueStr(0); got != want {
			t.Errorf("Arrow reads column %d as %s, want %s", i, got, want)
		}
	}
	first := unwrapper.Unwrap(batch)
	dict := first[1].Dict
	if &first[2].Ints[0] != &columns[2].Ints[0] || first[2].Scale != 2 || !first[0].IsMissing(1) || !dict.IsMissing(1) {
		t.Errorf("the vectors came back changed or copied")
	}
	if unwrapper.Unwrap(wrapper.Wrap(columns, 2))[1].Dict != dict {
		t.Errorf("the same dictionary came back as another")
	}
}
