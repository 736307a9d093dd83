package codec

import "github.com/klauspost/compress/s2"

func decodeSnappy(dst, src []byte) ([]byte, error) {
	size, err := s2.DecodedLen(src)
	if err := checkSize(size, len(dst), err); err != nil {
		return nil, err
	}
	return s2.Decode(dst, src)
}
