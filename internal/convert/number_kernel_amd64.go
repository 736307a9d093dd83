//go:build !purego

package convert

import (
	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// readShortAVX2 is readShortPortable for a multiple of four views.
//
//go:noescape
func readShortAVX2(views []vector.View, mark byte, scale int, out []int64) bool

// readTinyAVX2 does the same in half the time, up to the first four views with a
// text of over eight bytes. Factors has what each number of decimals is
// multiplied by, or 0 for too many.
//
//go:noescape
func readTinyAVX2(views []vector.View, mark byte, factors *[8]uint32, out []int64) (rows int, all bool)

// readLongAVX2 is readLongPortable for texts of up to 32 bytes. It looks at the
// 33 bytes before a text's end, so two more views must lie before the first.
//
//go:noescape
func readLongAVX2(views []vector.View, data []byte, mark byte, out []exact.Number)

func readShort(views []vector.View, mark byte, scale int, out []int64) bool {
	if !cpu.X86.HasAVX2 {
		return readShortPortable(views, mark, scale, out)
	}
	done, n, all := 0, len(views)&^3, true
	if scale <= kernelDigits-8 {
		var factors [8]uint32
		for decimals := range min(scale+1, len(factors)) {
			factors[decimals] = uint32(exact.Pow10[scale-decimals])
		}
		done, all = readTinyAVX2(views[:n], mark, &factors, out[:n])
	}
	all = readShortAVX2(views[done:n], mark, scale, out[done:n]) && all
	return readShortPortable(views[n:], mark, scale, out[n:]) && all
}

func readLong(views []vector.View, data []byte, mark byte, out []exact.Number) {
	// Every processor with BMI2 also counts leading zeros.
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && len(views) > 2 {
		readLongAVX2(views[2:], data, mark, out[2:len(views)])
		views = views[:2]
	}
	readLongPortable(views, data, mark, out)
}
