package aggregate

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/DataDog/sketches-go/ddsketch/mapping"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// approxQuantile is DDSketch: values are counted in bins that grow by a fixed
// ratio, so the counts depend on no order. The library places the bins; the
// counts lie in flat memory, as its stores cost several objects for each group.
func approxQuantile(name string, fraction exact.Number) *Function {
	return &Function{
		Name: name, Forms: oneNumber, field: floatField,
		states: func(c Call) []state {
			return []state{{kind: "bins", args: c.Args, make: func() accumulator { return new(histograms) }}}
		},
		finalize: func(f *finisher, out *vector.Vector) error {
			h := f.states[0].(*histograms)
			return f.floats(out, func(id uint32) (float64, bool) { return h.quantile(id, fraction) })
		},
	}
}

// binAccuracy leaves a tenth of the promised 1% for rounding the result to
// four digits, which keeps the last bits of a logarithm from showing.
const binAccuracy = 0.009

var binMapping = sync.OnceValue(func() *mapping.CubicallyInterpolatedMapping {
	m, _ := mapping.NewCubicallyInterpolatedMapping(binAccuracy) // fails only outside 0 to 1
	return m
})

// A cell is a bin above a count. Bins ascend with their values: zeroBin is 0,
// and one at a distance of infiniteBin is infinite.
const (
	countBits   = 44
	zeroBin     = 1 << 19
	infiniteBin = 1 << 18
	// The mapping stops short of the largest and smallest floats, so those are
	// scaled into its range and set apart by farBins.
	farScale = 0x1p500
	farBins  = 1 << 16
	unitBin  = 1 << 17
)

func binOf(m *mapping.CubicallyInterpolatedMapping, f float64) uint64 {
	var distance int
	switch size := math.Abs(f); {
	case size == 0:
	case size > math.MaxFloat64:
		distance = infiniteBin
	case size > farScale:
		distance = unitBin + farBins + m.Index(size/farScale)
	case size < 1/farScale:
		distance = unitBin - farBins + m.Index(size*farScale)
	default:
		distance = unitBin + m.Index(size)
	}
	if f < 0 {
		distance = -distance
	}
	return uint64(zeroBin + distance)
}

func binValue(bin uint64) float64 {
	distance := int(bin) - zeroBin
	var size float64
	switch index := max(distance, -distance) - unitBin; {
	case distance == 0:
	case index >= infiniteBin-unitBin:
		return math.Inf(distance)
	case index > farBins/2:
		size = min(binMapping().Value(index-farBins)*farScale, 1.797e308)
	case index < -farBins/2:
		size = binMapping().Value(index+farBins) / farScale
	default:
		size = binMapping().Value(index)
	}
	size, _ = strconv.ParseFloat(strconv.FormatFloat(size, 'e', 3, 64), 64) // its own print
	return math.Copysign(size, float64(distance))
}

// histograms keeps each group's cells in an open-addressed table.
type histograms struct {
	lists[uint64]
	sorted []uint64
}

func (h *histograms) size() int { return 16*len(h.spans) + 8*len(h.items) }

func (h *histograms) update(ids []uint32, args []*vector.Vector) {
	m, v := binMapping(), args[0]
	for row, id := range ids {
		if !v.IsMissing(row) {
			h.add(&h.spans[id], binOf(m, v.Number(row).Float64())<<countBits|1)
		}
	}
}

func (h *histograms) add(s *span, cell uint64) {
	if s.count >= 3<<s.class/4 {
		old := h.enlarge(s, max(s.class+1, 2))
		for _, kept := range old {
			if kept != 0 {
				addCell(h.room(s), kept)
			}
		}
	}
	s.count += addCell(h.room(s), cell)
}

// addCell returns 1 if the cell's bin is new to the table, else 0. Neighbouring
// bins take neighbouring slots, so the usual run of bins never collides.
func addCell(table []uint64, cell uint64) int32 {
	for slot := cell >> countBits; ; slot++ {
		held := &table[slot&uint64(len(table)-1)]
		if *held == 0 {
			*held = cell
			return 1
		}
		if (*held^cell)>>countBits == 0 {
			*held += cell & (1<<countBits - 1)
			return 0
		}
	}
}

func (h *histograms) export(ids []uint32, state *vector.Vector) {
	exportBytes(ids, state, func(dst []byte, id uint32) []byte {
		for _, cell := range h.room(&h.spans[id]) {
			if cell != 0 {
				dst = binary.LittleEndian.AppendUint64(dst, cell)
			}
		}
		return dst
	})
}

func (h *histograms) merge(ids []uint32, state *vector.Vector) error {
	return mergeBytes(ids, state, func(encoded []byte, id uint32) bool {
		for ; len(encoded) >= 8; encoded = encoded[8:] {
			h.add(&h.spans[id], binary.LittleEndian.Uint64(encoded))
		}
		return len(encoded) == 0
	})
}

// quantile returns the middle of the bin that holds the value at, or just
// below, that fraction of the way through the group.
func (h *histograms) quantile(id uint32, fraction exact.Number) (float64, bool) {
	h.sorted = append(h.sorted[:0], h.room(&h.spans[id])...)
	slices.Sort(h.sorted)
	var n int64
	for _, cell := range h.sorted {
		n += int64(cell & (1<<countBits - 1))
	}
	if n <= 0 {
		return 0, false
	}
	rank, _ := locate(fraction, n)
	for _, cell := range h.sorted {
		if rank -= int64(cell & (1<<countBits - 1)); rank < 0 {
			return binValue(cell >> countBits), true
		}
	}
	return 0, false
}
