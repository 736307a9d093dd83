//go:build !purego

package block

import (
	"bytes"

	"golang.org/x/sys/cpu"

	"github.com/groupby-dev/groupby/internal/vector"
)

// narrowings and widenings are, by width, the shuffles of a pair of words.
var narrowings, widenings [9][16]byte

// textMasks keep, by length, the bytes that a view takes from four before its text on.
var textMasks [vector.MaxInline + 2]vector.View

// The compiler would branch on a text's length, which a mix of long and short
// ones makes unpredictable, and it uses no vector instructions.
func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	const zero = 0x80
	for width := range narrowings {
		for i := range 16 {
			widenings[width][i] = zero
			if word, place := i/8, i%8; place < width {
				narrowings[width][word*width+place], widenings[width][i] = byte(i), byte(word*width+place)
			}
		}
	}
	ones := bytes.Repeat([]byte{0xff}, len(textMasks))
	for length := range textMasks {
		textMasks[length] = vector.PaddedView(ones, 0, length)
		textMasks[length].Head -= uint64(length)
	}
	copyTexts, viewTexts = copyTextsAVX2, viewTextsAVX2
	narrow = func(out []byte, values []int64, low int64, width int) {
		n := len(values) &^ 3
		narrowAVX2(out, values[:n], low, width)
		narrowPortable(out[n*width:], values[n:], low, width)
	}
	widen = func(values []int64, packed []byte, low int64, width int) {
		n := len(values) &^ 3
		widenAVX2(values[:n], packed[:n*width+padding], low, width)
		widenPortable(values[n:], packed[n*width:], low, width)
	}
	bounds = func(values []int64) (low, high int64) {
		if len(values) < 8 {
			return boundsPortable(values)
		}
		var lanes [16]int64
		boundsAVX2(&lanes, values)
		return boundsPortable(lanes[:])
	}
}

//go:noescape
func copyTextsAVX2(out []byte, lengths []int64, views []vector.View, data []byte) (done, size int)

//go:noescape
func viewTextsAVX2(views []vector.View, lengths []int64, data []byte)

//go:noescape
func narrowAVX2(out []byte, values []int64, low int64, width int)

//go:noescape
func widenAVX2(values []int64, packed []byte, low int64, width int)

// boundsAVX2 sets lanes to some of eight values or more, the least and the greatest among them.
//
//go:noescape
func boundsAVX2(lanes *[16]int64, values []int64)
