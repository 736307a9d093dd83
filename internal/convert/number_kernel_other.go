//go:build !amd64 || purego

package convert

import (
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

func readShort(views []vector.View, mark byte, scale int, out []int64) bool {
	return readShortPortable(views, mark, scale, out)
}

func readLong(views []vector.View, data []byte, mark byte, out []exact.Number) {
	readLongPortable(views, data, mark, out)
}
