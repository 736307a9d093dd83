//go:build !purego

package convert

import (
	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/vector"
)

// readShortAVX2 is readShortPortable for a multiple of four views.
//
//go:noescape
func readShortAVX2(views []vector.View, mark byte, scale int, out []int64) bool

func readShort(views []vector.View, mark byte, scale int, out []int64) bool {
	if !cpu.X86.HasAVX2 {
		return readShortPortable(views, mark, scale, out)
	}
	n := len(views) &^ 3
	all := readShortAVX2(views[:n], mark, scale, out[:n])
	return readShortPortable(views[n:], mark, scale, out[n:]) && all
}
