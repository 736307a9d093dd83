package vector

import (
	"unsafe"

	"github.com/groupby-dev/groupby/internal/exact"
)

// Plain lists the pointer-free types whose memory may be seen as one another.
// Every supported machine is little-endian, as Arrow and Parquet are.
type Plain interface {
	~uint8 | ~int8 | ~uint16 | ~int16 | ~uint32 | ~int32 | ~uint64 | ~int64 | ~float32 | ~float64 | ~struct{ Head, Tail uint64 } | exact.Number | exact.Int128
}

// Cast returns the memory of s as a slice of another type, without a copy.
func Cast[To, From Plain](s []From) []To {
	var from From
	var to To
	n := len(s) * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// ViewIn returns the two words of x as a View, for state that holds either.
func ViewIn(x *exact.Int128) *View { return (*View)(unsafe.Pointer(x)) }
