package encoding

import "encoding/binary"

// JoinStreams undoes BYTE_STREAM_SPLIT: data is one stream for each byte of a
// value of the given width, and dst gets whole values from number first on.
func JoinStreams(dst, data []byte, first, width int) {
	stride, n, stream := len(data)/width, len(dst)/width, 0
	for ; stream+4 <= width; stream += 4 {
		at := data[stream*stride+first:]
		a, b, c, d := at[:n], at[stride:][:n], at[2*stride:][:n], at[3*stride:][:n]
		for i := range a {
			binary.LittleEndian.PutUint32(dst[i*width+stream:], uint32(a[i])|uint32(b[i])<<8|uint32(c[i])<<16|uint32(d[i])<<24)
		}
	}
	for ; stream < width; stream++ {
		for i, b := range data[stream*stride+first:][:n] {
			dst[i*width+stream] = b
		}
	}
}
