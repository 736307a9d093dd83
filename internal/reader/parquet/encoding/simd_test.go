package encoding

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestUnpackAgreesWithBitByBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for width := range 33 {
		for range 30 {
			first, want := r.IntN(20), make([]uint32, 1+r.IntN(100))
			src := Buffer(nil, ((first+len(want))*width+7)/8)
			for i := range cap(src) {
				src[:cap(src)][i] = byte(r.Uint32())
			}
			for bit := range len(want) * width {
				at := first*width + bit
				want[bit/width] |= uint32(src[at/8]>>(at%8)&1) << (bit % width)
			}
			for _, decode := range []func([]uint32, []byte, int, int) uint32{unpack, unpackPortable} {
				got := make([]uint32, len(want))
				if largest := decode(got, src, first, width); !slices.Equal(got, want) || largest != slices.Max(want) {
					t.Fatalf("width %d from %d: got %v up to %d, want %v", width, first, got, largest, want)
				}
			}
		}
	}
}

func TestSpreadAndGatherAgreeWithRowByRow(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	entries := []uint64{r.Uint64(), r.Uint64(), r.Uint64(), r.Uint64(), 0}
	const null = 4
	for n := 1; n < 300; n++ {
		present, share := make([]uint64, (n+63)/64), []float64{0, 0.5, 0.99}[n%3]
		dense, want := make([]uint32, 0, n+SpreadSlack), slices.Repeat([]uint32{null}, n)
		for i := range want {
			if r.Float64() < share {
				want[i] = r.Uint32N(null)
				dense = append(dense, want[i])
				present[i/64] |= 1 << (i % 64)
			}
		}
		for _, spread := range []func(dst, src []uint32, present []uint64, null uint32){SpreadCodes, Spread[uint32]} {
			got := make([]uint32, n, n+SpreadSlack)
			if spread(got, dense, present, null); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
		values := make([]uint64, n)
		Gather(values, entries, want)
		for i, code := range want {
			if values[i] != entries[code] {
				t.Fatalf("row %d of %d is %d, want %d", i, n, values[i], entries[code])
			}
		}
	}
}

// FuzzRuns checks that codes come out the same in any batches, and as bits.
func FuzzRuns(f *testing.F) {
	f.Add([]byte("\x14\x01\x05\xa5\x5a\x00\x80\x01\x00"), uint8(1), uint8(90), uint8(13))
	f.Add([]byte("\x03abcdefghi\x20\x07\x01"), uint8(9), uint8(24), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, width, n, cut uint8) {
		data, width, cut = append(Buffer(nil, len(data))[:0], data...), width%33, min(cut, n)
		var whole Runs
		whole.Reset(data, int(width))
		pieces, bits := whole, whole
		want, got := make([]uint32, n), make([]uint32, n)
		largest, err := whole.Read(want)
		if err != nil {
			return
		}
		for _, piece := range [][]uint32{got[:cut], got[cut:]} {
			if _, err := pieces.Read(piece); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if width != 1 || largest > 1 {
			return
		}
		var gotBits, wantBits [5]uint64
		for i, bit := range want {
			wantBits[i/64] |= uint64(bit) << (i % 64)
		}
		if err := bits.ReadBits(gotBits[:], int(n)); err != nil || gotBits != wantBits {
			t.Fatalf("got %x, %v; want %x", gotBits, err, wantBits)
		}
	})
}
