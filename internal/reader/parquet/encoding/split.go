package encoding

import (
	"encoding/binary"

	"github.com/groupby-dev/groupby/internal/vector"
)

// JoinStreams undoes BYTE_STREAM_SPLIT: data is one stream for each byte of a
// value of the given width, and dst gets whole values from number first on.
func JoinStreams(dst, data []byte, first, width int) {
	stride, n, done := len(data)/width, len(dst)/width, 0
	if width == 4 || width == 8 {
		for ; done+8 <= n; done += 8 {
			joinEight(dst[done*width:], data[first+done:], stride, width)
		}
	}
	for stream := 0; stream < width && done < n; stream++ {
		for i, b := range data[stream*stride+first:][done:n] {
			dst[(done+i)*width+stream] = b
		}
	}
}

// joinEight makes eight values of four or eight bytes by transposing words.
func joinEight(dst, data []byte, stride, width int) {
	a, b, c, d := transposeFour(data, stride)
	words := vector.Cast[uint64](dst)
	if width == 4 {
		words[0], words[2] = swapBlocks(a, b, 32, 0xffffffff)
		words[1], words[3] = swapBlocks(c, d, 32, 0xffffffff)
	} else {
		e, f, g, h := transposeFour(data[4*stride:], stride)
		words[0], words[4] = swapBlocks(a, e, 32, 0xffffffff)
		words[1], words[5] = swapBlocks(b, f, 32, 0xffffffff)
		words[2], words[6] = swapBlocks(c, g, 32, 0xffffffff)
		words[3], words[7] = swapBlocks(d, h, 32, 0xffffffff)
	}
}

// transposeFour joins eight bytes of four streams. Word i has values i and i+4.
func transposeFour(data []byte, stride int) (a, b, c, d uint64) {
	le := binary.LittleEndian
	a, b = swapBlocks(le.Uint64(data), le.Uint64(data[stride:]), 8, 0x00ff00ff00ff00ff)
	c, d = swapBlocks(le.Uint64(data[2*stride:]), le.Uint64(data[3*stride:]), 8, 0x00ff00ff00ff00ff)
	a, c = swapBlocks(a, c, 16, 0x0000ffff0000ffff)
	b, d = swapBlocks(b, d, 16, 0x0000ffff0000ffff)
	return a, b, c, d
}

// swapBlocks exchanges the odd blocks of x with the even blocks of y.
func swapBlocks(x, y uint64, bits uint, even uint64) (uint64, uint64) {
	differ := (x>>bits ^ y) & even
	return x ^ differ<<bits, y ^ differ
}
