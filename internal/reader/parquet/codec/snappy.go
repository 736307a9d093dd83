package codec

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

func (d *Decompressor) decodeSnappy(dst, src []byte) ([]byte, error) {
	size, n := binary.Uvarint(src)
	if n <= 0 || size != uint64(len(dst)) {
		return nil, errSize
	}
	if literal := soleLiteral(src[n:]); len(literal) == len(dst) {
		return literal, nil
	}
	if d.snappy.decode(dst, src[n:]) {
		return dst, nil
	}
	return s2.Decode(dst, src)
}

// soleLiteral returns the bytes of tags if they are one literal of 257 bytes to
// 64 KiB, as a page of bit-packed codes usually is.
func soleLiteral(tags []byte) []byte {
	const twoLengthBytes = 61 << 2
	if len(tags) < 3 || tags[0] != twoLengthBytes || int(binary.LittleEndian.Uint16(tags[1:]))+1 != len(tags)-3 {
		return nil
	}
	return tags[3:]
}
