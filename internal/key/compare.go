package key

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Equal reports whether key i of a is key j of b.
func Equal(a *Batch, i uint32, b *Batch, j uint32) bool {
	x, y := a.Views[i], b.Views[j]
	if x.Len() <= vector.MaxInline {
		return x == y
	}
	return x.Head == y.Head && bytes.Equal(a.Data[x.Offset():][:x.Len()], b.Data[y.Offset():][:x.Len()])
}

// Compare orders key i of a and key j of b by their bytes.
func Compare(a *Batch, i uint32, b *Batch, j uint32) int {
	if Equal(a, i, b, j) {
		return 0
	}
	return bytes.Compare(a.Bytes(int(i)), b.Bytes(int(j)))
}

// IsMissing reports whether a key has one part, which is missing.
func IsMissing(view vector.View) bool { return view == missingView }
